#define NAME dot
#define TWO_INPUTS 1
#include "reduce/per_type/segments_operator.h"

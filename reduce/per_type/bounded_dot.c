#define NAME dot
#define TWO_INPUTS 1
#include "reduce/per_type/bounded.h"

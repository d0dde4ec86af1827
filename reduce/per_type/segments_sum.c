#define NAME sum
#include "reduce/per_type/segments_operator.h"

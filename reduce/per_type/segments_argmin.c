#define NAME argmin
#define DESCENDING 0
#define FINDS_PLACE 1
#include "reduce/per_type/segments_operator.h"

#define NAME argmax
#define DESCENDING 1
#define FINDS_PLACE 1
#include "reduce/per_type/segments_operator.h"

#define NAME min
#define DESCENDING 0
#include "reduce/per_type/segments_operator.h"

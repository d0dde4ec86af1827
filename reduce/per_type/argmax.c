#define NAME argmax
#define DESCENDING 1
#include "reduce/per_type/extreme_place.h"

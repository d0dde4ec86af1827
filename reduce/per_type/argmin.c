#define NAME argmin
#define DESCENDING 0
#include "reduce/per_type/extreme_place.h"

#define NAME min
#define DESCENDING 0
#include "reduce/per_type/extreme.h"

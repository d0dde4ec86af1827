#define NAME sum
#define INPUT_COUNT 1
#include "reduce/per_type/exact.h"

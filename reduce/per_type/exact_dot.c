#define NAME dot
#define INPUT_COUNT 2
#include "reduce/per_type/exact.h"

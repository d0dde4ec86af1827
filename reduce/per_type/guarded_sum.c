#define NAME sum
#include "reduce/per_type/guarded.h"

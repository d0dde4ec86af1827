#define NAME sum
#include "reduce/per_type/bounded.h"

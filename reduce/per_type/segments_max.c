#define NAME max
#define DESCENDING 1
#include "reduce/per_type/segments_operator.h"

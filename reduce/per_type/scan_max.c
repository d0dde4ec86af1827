#define NAME max
#define DESCENDING 1
#include "reduce/per_type/scan_extreme.h"

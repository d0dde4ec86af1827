#define TYPE i64
#include "tests/support/depth_meter.h"

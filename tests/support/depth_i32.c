#define TYPE i32
#include "tests/support/depth_meter.h"

// Our arithmetic needs IEEE's defaults: rounding to nearest, subnormals, and no traps. A caller may
// have set others, as linking with -ffast-math does, and each thread has its own.
#pragma once

#include <fenv.h>

static inline femode_t sf_use_default_float_mode(void) {
    femode_t before;
    fegetmode(&before);
    fesetmode(FE_DFL_MODE);
    return before;
}

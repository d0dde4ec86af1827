// Our arithmetic needs IEEE's defaults: rounding to nearest, subnormals, and no traps. A caller may
// have set others, as linking with -ffast-math does, and each thread has its own.
#pragma once

#include <fenv.h>

// A sum may raise these on the way to a sound result. One that stayed raised would mislead the
// caller, and on x87 spring its trap at its own next instruction.
enum { SF_FLOAT_ALARMS = FE_ALL_EXCEPT & ~FE_INEXACT };

typedef struct {
    femode_t mode;
    int alarms;
} sf_float_mode;

static inline sf_float_mode sf_use_default_float_mode(void) {
    sf_float_mode before = {.alarms = fetestexcept(SF_FLOAT_ALARMS)};
    fegetmode(&before.mode);
    fesetmode(FE_DFL_MODE);
    return before;
}

// Saving and loading the whole environment would take longer than a short sum.
static inline void sf_restore_float_mode(const sf_float_mode *before) {
    int raised = fetestexcept(SF_FLOAT_ALARMS) & ~before->alarms;
    if (raised)
        feclearexcept(raised);
    fesetmode(&before->mode);
}

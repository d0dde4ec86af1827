// Our arithmetic needs IEEE's defaults: rounding to nearest, subnormals, and no traps. A caller may
// have set others, as linking with -ffast-math does, and each thread has its own.
#pragma once

#include <fenv.h>

// A sum may raise these on the way to a sound result. One that stayed raised would mislead the
// caller, and on x87 spring its trap at its own next instruction.
enum { SF_FLOAT_ALARMS = FE_ALL_EXCEPT & ~FE_INEXACT };

#ifdef __x86_64__

// The C library's functions take longer than a short sum. These only read, unless the mode differs.
typedef struct {
    unsigned sse;
    unsigned short x87_mode, x87_flags;
} sf_float_mode;

enum { SF_SSE_DEFAULT = 0x1f80, SF_SSE_FLAGS = 0x3f, SF_X87_DEFAULT = 0x37f };

static inline sf_float_mode sf_read_float_mode(void) {
    sf_float_mode now = {.sse = __builtin_ia32_stmxcsr()};
    __asm__ volatile("fnstcw %0; fnstsw %1" : "=m"(now.x87_mode), "=a"(now.x87_flags) : : "memory");
    return now;
}

static inline sf_float_mode sf_use_default_float_mode(void) {
    sf_float_mode before = sf_read_float_mode();
    if ((before.sse & ~SF_SSE_FLAGS) != SF_SSE_DEFAULT || before.x87_mode != SF_X87_DEFAULT)
        fesetmode(FE_DFL_MODE);
    return before;
}

static inline void sf_restore_float_mode(const sf_float_mode *before) {
    sf_float_mode now = sf_read_float_mode();
    int raised = now.x87_flags & ~before->x87_flags & SF_FLOAT_ALARMS;
    if (raised)
        feclearexcept(raised);
    if (now.x87_mode != before->x87_mode)
        __asm__ volatile("fldcw %0" : : "m"(before->x87_mode));
    unsigned wanted = before->sse | (now.sse & FE_INEXACT);
    if (raised || now.sse != wanted)
        __builtin_ia32_ldmxcsr(wanted);
}

#else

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

#endif

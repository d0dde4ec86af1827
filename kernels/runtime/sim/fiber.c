#include "kernels/runtime/sim/fiber.h"

#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { GUARD_BYTES = 64 << 10, LINE_BYTES = 64 };

bool sf_fiber_prepare(sf_fiber *fiber) {
    if (fiber->stack)
        return true;
    char *memory = mmap(NULL, GUARD_BYTES + SF_FIBER_BYTES, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    fiber->stack = memory + GUARD_BYTES;
    // Stacks that all began at the same place in their pages would evict each other from the cache.
    fiber->stagger = (uintptr_t)memory / GUARD_BYTES * 7 % 53 * LINE_BYTES;
    if (mprotect(fiber->stack, SF_FIBER_BYTES, PROT_READ | PROT_WRITE) != 0)
        sf_fiber_release(fiber);
    return fiber->stack;
}

void sf_fiber_release(sf_fiber *fiber) {
    if (fiber->stack)
        munmap(fiber->stack - GUARD_BYTES, GUARD_BYTES + SF_FIBER_BYTES);
    *fiber = (sf_fiber){0};
}

// The compiler's own jumps: swapcontext makes a system call, and sanitizers intercept longjmp.
#define SWITCHES_STACKS __attribute__((noinline, no_sanitize("address")))

SWITCHES_STACKS static void jump(void **target) { __builtin_longjmp(target, 1); }

SWITCHES_STACKS void sf_fiber_switch(sf_fiber *from, sf_fiber *to) {
    if (!__builtin_setjmp(from->resume))
        jump(to->resume);
}

// makecontext passes no pointers.
static _Thread_local struct {
    void (*body)(void *context);
    void *context;
} starting;

static void begin(void) { starting.body(starting.context); }

SWITCHES_STACKS static void start(sf_fiber *fiber) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = fiber->stack, .ss_size = SF_FIBER_BYTES - fiber->stagger};
    context.uc_link = NULL;
    makecontext(&context, begin, 0);
    setcontext(&context);
}

SWITCHES_STACKS void sf_fiber_enter(sf_fiber *from, sf_fiber *to, void (*body)(void *context),
                                    void *context) {
    if (__builtin_setjmp(from->resume))
        return;
    if (to->is_started)
        jump(to->resume);
    to->is_started = true;
    starting.body = body;
    starting.context = context;
    start(to);
}

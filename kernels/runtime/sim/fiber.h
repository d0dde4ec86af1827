// A fiber is a stack on which a function can be left and taken up again.
#pragma once

#include <stdbool.h>

enum { SF_FIBER_BYTES = 128 << 10 };

typedef struct {
    void *resume[5];
    char *stack;      // NULL until it is first needed
    unsigned stagger; // how far below the top of that it starts
    bool is_started;  // clear it to abandon the function where it stands
} sf_fiber;

// False if there is no memory for its stack.
bool sf_fiber_prepare(sf_fiber *fiber);
void sf_fiber_release(sf_fiber *fiber);

// Runs the fiber until it switches back to `from`. One that is not started calls `body`, which must
// never return.
void sf_fiber_enter(sf_fiber *from, sf_fiber *to, void (*body)(void *context), void *context);
void sf_fiber_switch(sf_fiber *from, sf_fiber *to);

static inline bool sf_fiber_holds(const sf_fiber *fiber, const char *address) {
    return (unsigned long)address - (unsigned long)fiber->stack < SF_FIBER_BYTES;
}

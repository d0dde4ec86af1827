// What a public function owes to the program that calls it.
#pragma once

#include "kernels/runtime/backend.h"
#include "kernels/runtime/float_mode.h"

typedef struct {
    const sf_backend *backend;
    void *context;
    sf_float_mode float_mode;
} sf_callers_state;

static inline sf_callers_state sf_save_callers_state(const sf_backend *backend) {
    return (sf_callers_state){backend, backend->current_context ? backend->current_context() : NULL,
                              sf_use_default_float_mode()};
}

static inline void sf_restore_callers_state(const sf_callers_state *state) {
    if (state->backend->make_current)
        state->backend->make_current(state->context);
    sf_restore_float_mode(&state->float_mode);
}

// The rest of the block runs in the default floating-point mode. At its end the caller's mode is
// back, and so is its current context on that back end.
#define SF_KEEP_CALLERS_STATE(backend)                                                             \
    __attribute__((cleanup(sf_restore_callers_state), unused)) sf_callers_state callers_state =    \
        sf_save_callers_state(backend)

// Makes sure that the device's next work sees what the caller has queued.
static inline sf_status sf_wait_for_caller(sf_device *device) {
    return device->backend->wait_for_caller ? device->backend->wait_for_caller(device) : SF_OK;
}

#include "kernels/runtime/caller.h"

sf_callers_state sf_save_callers_state(const sf_backend *backend) {
    return (sf_callers_state){backend, backend->current_context ? backend->current_context() : NULL,
                              sf_use_default_float_mode()};
}

void sf_restore_callers_state(const sf_callers_state *state) {
    if (state->backend->make_current)
        state->backend->make_current(state->context);
    sf_restore_float_mode(&state->float_mode);
}

sf_status sf_wait_for_caller(sf_device *device) {
    return device->backend->wait_for_caller ? device->backend->wait_for_caller(device) : SF_OK;
}

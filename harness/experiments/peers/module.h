// A peer is another library's sum, in a module of its own so that the command starts without it.
#pragma once

#include "kernels/runtime/device.h"
#include "sync/operator.h"

typedef struct {
    sf_native native;
    sf_type type;
    uint64_t count;
    void *input;  // a buffer's handle
    void *result; // for one accumulator of our sum: a handle, or host memory if the module says so
    void *state;
} peer_call;

// The functions that return text return NULL, or what went wrong.
typedef struct {
    const char *(*version)(void);
    bool result_on_host;
    const char *(*prepare)(peer_call *call); // may be NULL
    const char *(*run)(peer_call *call);
    void (*release)(peer_call *call); // may be NULL
} peer_module;

#ifdef __cplusplus
#define PEER_MODULE extern "C" const peer_module syncfold_peer
#else
#define PEER_MODULE const peer_module syncfold_peer
#endif

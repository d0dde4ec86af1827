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

typedef enum {
    PEER_RESULT_NEAR_HOST, // a buffer like that of our own variants
    PEER_RESULT_ON_HOST,
    PEER_RESULT_ON_DEVICE, // for atomics, as with ours; a copy brings it to the host
} peer_result;

// The functions that return text return NULL, or what went wrong.
typedef struct {
    const char *(*version)(void);
    peer_result result;
    const char *(*prepare)(peer_call *call); // may be NULL
    const char *(*run)(peer_call *call);
    void (*release)(peer_call *call); // may be NULL
} peer_module;

#ifdef __cplusplus
#define PEER_MODULE extern "C" const peer_module syncfold_peer
#else
#define PEER_MODULE const peer_module syncfold_peer
#endif

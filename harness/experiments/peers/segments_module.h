// Another library's sums of f32 segments, in a module of its own.
#pragma once

#include "kernels/runtime/device.h"

typedef struct {
    sf_native native;
    uint64_t segments;
    // Buffers' handles. There are `segments` + 1 offsets of 64 bits.
    void *elements, *offsets, *results;
    void *scratch; // the module's, like the next
    size_t scratch_bytes;
} segments_call;

// The functions that return text return NULL, or what went wrong.
typedef struct {
    const char *(*version)(void);
    const char *(*prepare)(segments_call *call);
    const char *(*queue)(segments_call *call);
    void (*release)(segments_call *call); // follows `prepare`, even one that failed
} segments_module;

// Another library's FFT, in a module of its own so that the command starts without it. `forward`
// takes n reals to n / 2 + 1 complex numbers. `inverse` gives back n times the reals, and may
// overwrite its input.
#pragma once

#include "kernels/runtime/device.h"

typedef enum { FFT_FORWARD, FFT_INVERSE } fft_direction;

typedef struct {
    sf_native native;
    uint64_t points;
    bool is_f64;      // on the host only, like the next
    unsigned threads; // at least 1
    // Buffers' handles. They may change between runs, but not their alignment.
    void *reals;
    void *spectrum;
    void *state;
} fft_call;

// The functions that return text return NULL, or what went wrong.
typedef struct {
    const char *(*version)(void);
    const char *(*prepare)(fft_call *call);
    // A device's work is only queued.
    const char *(*run)(fft_call *call, fft_direction direction);
    void (*release)(fft_call *call); // follows `prepare`, even one that failed
} fft_module;

#define FFT_MODULE const fft_module syncfold_fft

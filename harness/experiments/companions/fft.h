// Real FFTs by the library that suits a device: FFTW on the host, VkFFT on OpenCL, cuFFT on CUDA.
// A simulator runs our kernels only, so its buffers make a detour through FFTW.
#pragma once

#include "harness/experiments/peers/fft_module.h"

typedef struct {
    const char *name;
    const fft_module *module;
    fft_call call;
    sf_buffer detour[2]; // the reals and the spectrum, if the device is simulated
} fft;

// Plans for buffers like these two. SF_UNSUPPORTED if the library is missing or declines.
// `wanted` gives the points, and for the host the precision and the threads.
sf_status fft_open(fft *plan, sf_device *host, fft_call wanted, const sf_buffer *reals,
                   const sf_buffer *spectrum);
// Also after a failure, or for one that is all zeros.
void fft_close(fft *plan);

sf_status fft_run(fft *plan, fft_direction direction, const sf_buffer *reals,
                  const sf_buffer *spectrum);

// A bound on the root mean square error of one transform in f32, relative to that of its result.
double fft_error(uint64_t points);

// Takes `reals`, which hold the f32 `input`, there and back. SF_UNSUPPORTED if the library gets
// that wrong on this device, so that no kernel of ours is blamed for it.
sf_status fft_try_out(fft *plan, const float *input, const sf_buffer *reals,
                      const sf_buffer *spectrum);

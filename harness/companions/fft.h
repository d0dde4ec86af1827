// Real FFTs by the library that suits a device: FFTW on the host, VkFFT on OpenCL, cuFFT on CUDA.
// A simulator runs our kernels only, so its buffers make a detour through FFTW.
#pragma once

#include "harness/peers/fft_module.h"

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

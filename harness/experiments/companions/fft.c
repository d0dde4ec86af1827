#include "harness/experiments/companions/fft.h"

#include "harness/base/support.h"
#include "harness/experiments/peers/peers.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *backend;
    const char *name;
    const char *needs;
} libraries[] = {
    {"host", "fftw", "libfftw3-dev"},
    {"opencl", "vkfft", "libvkfft-dev"},
    {"cuda", "cufft", "the CUDA toolkit's cuFFT"},
};

static sf_status load(fft *plan, const char *backend) {
    for (size_t i = 0; i < SF_COUNT(libraries); i++) {
        if (strcmp(libraries[i].backend, backend) != 0)
            continue;
        plan->name = libraries[i].name;
        return load_module(plan->name, libraries[i].needs, "syncfold_fft",
                           (const void **)&plan->module);
    }
    return sf_fail(SF_UNSUPPORTED, "no FFT library is known for %s", backend);
}

sf_status fft_open(fft *plan, sf_device *host, fft_call wanted, const sf_buffer *reals,
                   const sf_buffer *spectrum) {
    *plan = (fft){.call = wanted};
    if (sf_device_describe(reals->device)->is_simulated) {
        SF_TRY(sf_buffer_allocate(host, reals->bytes, SF_MEMORY_DEVICE, &plan->detour[0]));
        SF_TRY(sf_buffer_allocate(host, spectrum->bytes, SF_MEMORY_DEVICE, &plan->detour[1]));
        reals = &plan->detour[0];
        spectrum = &plan->detour[1];
    }
    SF_TRY(load(plan, sf_device_describe(reals->device)->backend));
    plan->call.native = sf_device_native(reals->device);
    plan->call.reals = reals->handle;
    plan->call.spectrum = spectrum->handle;
    const char *failure = plan->module->prepare(&plan->call);
    return failure ? sf_fail(SF_UNSUPPORTED, "%s: %s", plan->name, failure) : SF_OK;
}

void fft_close(fft *plan) {
    if (plan->module)
        plan->module->release(&plan->call);
    sf_buffer_free(&plan->detour[0]);
    sf_buffer_free(&plan->detour[1]);
}

static sf_status call_library(fft *plan, fft_direction direction) {
    const char *failure = plan->module->run(&plan->call, direction);
    return failure ? sf_fail(SF_DEVICE_ERROR, "%s: %s", plan->name, failure) : SF_OK;
}

sf_status fft_run(fft *plan, fft_direction direction, const sf_buffer *reals,
                  const sf_buffer *spectrum) {
    if (!plan->detour[0].handle) {
        plan->call.reals = reals->handle;
        plan->call.spectrum = spectrum->handle;
        return call_library(plan, direction);
    }
    const sf_buffer *buffers[] = {reals, spectrum};
    uint64_t bytes[] = {plan->call.points * sizeof(float),
                        (plan->call.points / 2 + 1) * 2 * sizeof(float)};
    size_t from = direction == FFT_INVERSE;
    size_t to = !from;
    SF_TRY(sf_buffer_read(buffers[from], plan->detour[from].handle, bytes[from]));
    SF_TRY(call_library(plan, direction));
    return sf_buffer_write(buffers[to], plan->detour[to].handle, bytes[to]);
}

// Higham's bound for radix 2 is 6.7 roundoffs a level. Other lengths may be padded up to fourfold.
double fft_error(uint64_t points) { return 7 * (FLT_EPSILON / 2) * log2(4 * (double)points); }

sf_status fft_try_out(fft *plan, const float *input, const sf_buffer *reals,
                      const sf_buffer *spectrum) {
    uint64_t points = plan->call.points;
    SF_TRY(fft_run(plan, FFT_FORWARD, reals, spectrum));
    SF_TRY(fft_run(plan, FFT_INVERSE, reals, spectrum));
    float *output = allocate(points, sizeof *output);
    sf_status status = sf_buffer_read(reals, output, points * sizeof *output);
    double errors = 0, squares = 0;
    for (uint64_t i = 0; i < points; i++) {
        errors += pow(output[i] / (double)points - input[i], 2);
        squares += pow(input[i], 2);
    }
    free(output);
    if (status != SF_OK || sqrt(errors / squares) <= 2 * fft_error(points))
        return status;
    return sf_fail(SF_UNSUPPORTED, "%s computes a wrong transform of this length here", plan->name);
}

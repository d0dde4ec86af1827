// cuFFT works in the calling thread's context, which the back end has made current.
#include "harness/experiments/peers/fft_module.h"

#include <cufft.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    cufftHandle by_direction[2];
    int made;
} plans;

static const char *version(void) {
    static char text[32];
    int major = 0, minor = 0, patch = 0;
    cufftGetProperty(MAJOR_VERSION, &major);
    cufftGetProperty(MINOR_VERSION, &minor);
    cufftGetProperty(PATCH_LEVEL, &patch);
    snprintf(text, sizeof text, "cuFFT %d.%d.%d", major, minor, patch);
    return text;
}

static const char *failure(cufftResult result) {
    static char text[32];
    snprintf(text, sizeof text, "it gave error %d", result);
    return result == CUFFT_SUCCESS ? NULL : text;
}

static const char *prepare(fft_call *call) {
    if (call->points > INT_MAX)
        return "it takes fewer than 2^31 points";
    plans *own = call->state = calloc(1, sizeof *own);
    if (!own)
        return "out of host memory";
    cufftResult result = CUFFT_SUCCESS;
    for (int i = FFT_FORWARD; i <= FFT_INVERSE && result == CUFFT_SUCCESS; i++) {
        result = cufftPlan1d(&own->by_direction[i], (int)call->points,
                             i == FFT_FORWARD ? CUFFT_R2C : CUFFT_C2R, 1);
        if (result == CUFFT_SUCCESS)
            result = cufftSetStream(own->by_direction[own->made++], call->native.queue);
    }
    return failure(result);
}

static const char *run(fft_call *call, fft_direction direction) {
    cufftHandle plan = ((const plans *)call->state)->by_direction[direction];
    return failure(direction == FFT_FORWARD ? cufftExecR2C(plan, call->reals, call->spectrum)
                                            : cufftExecC2R(plan, call->spectrum, call->reals));
}

static void release(fft_call *call) {
    plans *own = call->state;
    for (int i = 0; own && i < own->made; i++)
        cufftDestroy(own->by_direction[i]);
    free(own);
}

FFT_MODULE = {version, prepare, run, release};

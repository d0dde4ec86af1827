#include "harness/experiments/peers/fft_module.h"

#include <fftw3.h>
#include <limits.h>
#include <stdlib.h>

static const char *version(void) { return fftwf_version; }

// FFTW_ESTIMATE, as a measured plan takes far longer to find than all the runs that use it.
#define PLAN(prefix, call, plans)                                                                  \
    do {                                                                                           \
        prefix##_init_threads();                                                                   \
        prefix##_plan_with_nthreads((int)(call)->threads);                                         \
        (plans)[FFT_FORWARD] = prefix##_plan_dft_r2c_1d((int)(call)->points, (call)->reals,        \
                                                        (call)->spectrum, FFTW_ESTIMATE);          \
        (plans)[FFT_INVERSE] = prefix##_plan_dft_c2r_1d((int)(call)->points, (call)->spectrum,     \
                                                        (call)->reals, FFTW_ESTIMATE);             \
    } while (0)

static const char *prepare(fft_call *call) {
    if (call->points > INT_MAX)
        return "it takes fewer than 2^31 points";
    void **plans = call->state = calloc(2, sizeof *plans);
    if (!plans)
        return "out of host memory";
    if (call->is_f64)
        PLAN(fftw, call, plans);
    else
        PLAN(fftwf, call, plans);
    return plans[FFT_FORWARD] && plans[FFT_INVERSE] ? NULL : "it found no plan";
}

static const char *run(fft_call *call, fft_direction direction) {
    void *plan = ((void **)call->state)[direction];
    if (direction == FFT_FORWARD)
        (call->is_f64 ? fftw_execute_dft_r2c(plan, call->reals, call->spectrum)
                      : fftwf_execute_dft_r2c(plan, call->reals, call->spectrum));
    else
        (call->is_f64 ? fftw_execute_dft_c2r(plan, call->spectrum, call->reals)
                      : fftwf_execute_dft_c2r(plan, call->spectrum, call->reals));
    return NULL;
}

static void release(fft_call *call) {
    void **plans = call->state;
    for (int i = FFT_FORWARD; plans && i <= FFT_INVERSE; i++)
        call->is_f64 ? fftw_destroy_plan(plans[i]) : fftwf_destroy_plan(plans[i]);
    free(plans);
}

FFT_MODULE = {version, prepare, run, release};

// The caller's floating-point mode changes no result, and is left as it was found.
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#ifdef __SSE__
#include <pmmintrin.h>
#endif

// Long enough to reach other threads.
enum { COUNT = 150000 };

typedef struct {
    sf_value largest, tiny_sum, planned_sum, dot;
    double ranks[3];
} results;

// As linking with -ffast-math does, and more.
static void enter_strange_mode(void) {
    fesetround(FE_UPWARD);
#ifdef __SSE__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
}

static bool is_in_strange_mode(void) {
    volatile double one = 1;
    bool flushes = true;
#ifdef __SSE__
    flushes = _MM_GET_FLUSH_ZERO_MODE() && _MM_GET_DENORMALS_ZERO_MODE();
#endif
    return flushes && fegetround() == FE_UPWARD && one + 0x1p-60 > 1;
}

static void work_out(const bench *stand, const double *tiny, const float *rounding, uint64_t count,
                     results *found) {
    sf_device *device = stand->device;
    sf_plan *plan;
    sf_buffer buffer;
    assert_ok(sf_reduce(device, SF_MAX, SF_F32, (float[]){1e-40F, 2e-40F}, 2, &found->largest));
    assert_ok(sf_reduce(device, SF_SUM, SF_F64, tiny, count, &found->tiny_sum));
    assert_ok(sf_dot(device, SF_F32, rounding, rounding, count, &found->dot));
    assert_ok(sf_buffer_share(device, (void *)rounding, count * sizeof *rounding, &buffer));
    assert_ok(sf_plan_create(device, SF_SUM, SF_F32, NULL, count, &plan));
    assert_ok(sf_plan_run(plan, &(sf_input){buffer.handle, 0}, count, &found->planned_sum));
    sf_plan_destroy(plan);
    sf_buffer_free(&buffer);
    if (stand->info->features & SF_FEATURE_F64)
        assert_ok(sf_rank_weighted(device, (int32_t[]){1, 2, -1}, SF_F64, (double[]){1, 5e-324, 0},
                                   3, found->ranks));
}

TEST_EACH("device", results_ignore_the_callers_floating_point_mode, 2) {
    static double tiny[COUNT];
    static float rounding[COUNT];
    for (int i = 0; i < COUNT; i++) {
        tiny[i] = 5e-324;
        rounding[i] = 1.0F / (float)(i + 1);
    }
    results strange = {0};
    results usual = {0};
    // Before the device opens, and in OpenMP's threads too.
#pragma omp parallel
    enter_strange_mode();
    bench stand = open_bench(_i ? "host" : NULL);
    uint64_t count = stand.is_oclgrind ? 100 : COUNT;
    work_out(&stand, tiny, rounding, count, &strange);
    bool kept = true;
#pragma omp parallel reduction(&& : kept)
    {
        kept = is_in_strange_mode();
        fesetenv(FE_DFL_ENV);
    }
    ck_assert(kept);
    work_out(&stand, tiny, rounding, count, &usual);
    ck_assert(strange.largest.real == 2e-40F);
    ck_assert(strange.tiny_sum.real == (double)count * 5e-324);
    ck_assert(strange.planned_sum.real == usual.planned_sum.real);
    ck_assert(strange.dot.real == usual.dot.real);
    if (stand.info->features & SF_FEATURE_F64)
        ck_assert(strange.ranks[0] == 1 && strange.ranks[1] == 5e-324);
    close_bench(&stand);
}

// As Fortran's -ffpe-trap does. The cycle sends the weights through the reference's long doubles.
TEST("reduce", what_overflows_on_the_way_neither_springs_the_callers_traps_nor_shows_in_its_flags) {
    enum { TRAPS = FE_OVERFLOW | FE_INVALID };
    bench stand = open_bench("host");
    sf_value sum;
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_DIVBYZERO);
    feenableexcept(TRAPS);
    assert_ok(sf_reduce(stand.device, SF_SUM, SF_F64, (double[]){1e308, 1e308, -1e308}, 3, &sum));
    assert_fails(sf_rank_weighted(stand.device, (int32_t[]){-1, 0, 1, 4, 3}, SF_F64,
                                  (double[]){0, INFINITY, -INFINITY, 1, 1}, 5, (double[5]){0}),
                 SF_INVALID, "cycle");
    volatile long double next_step = sum.real;
    ck_assert(next_step / 2 == 5e307);
    ck_assert_int_eq(fetestexcept(TRAPS | FE_DIVBYZERO), FE_DIVBYZERO);
    fedisableexcept(TRAPS);
    close_bench(&stand);
}

// Kinds of fault that reduction libraries have shipped, on the host and on the device under test.
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

static const char *const variants[] = {"serial", "threads",   "barrier", "simd",
                                       "hybrid", "multipass", "auto"};
enum { VARIANTS = SF_COUNT(variants), HOST_VARIANTS = 2 };

static bench stand;
static sf_request request;

static void choose(int variant) {
    stand = open_bench(variant < HOST_VARIANTS ? "host" : NULL);
    request = (sf_request){.name = variants[variant]};
}

static sf_value reduced(const char *op, sf_type type, const void *elements, uint64_t count) {
    sf_value value;
    assert_ok(reduce_elements(&stand, operator_named(op, type), &request, elements, count, &value));
    return value;
}

#define SUM(type, c_type, ...)                                                                     \
    reduced("sum", type, (c_type[]){__VA_ARGS__}, SF_COUNT(((c_type[]){__VA_ARGS__})))
#define ARGMIN(...)                                                                                \
    reduced("argmin", SF_F32, (float[]){__VA_ARGS__}, SF_COUNT(((float[]){__VA_ARGS__}))).integer

TEST_EACH("device", float_sums_keep_special_values, VARIANTS) {
    choose(_i);
    ck_assert_double_eq(SUM(SF_F32, float, 1.5F, 2.25F).real, 3.75);
    ck_assert_double_eq(reduced("sum", SF_F32, NULL, 0).real, 0);
    ck_assert_double_nan(SUM(SF_F32, float, 4, NAN, -2).real);
    ck_assert_double_nan(SUM(SF_F32, float, INFINITY, -INFINITY).real);
    ck_assert_double_eq(SUM(SF_F32, float, 1, -INFINITY).real, -INFINITY);
    if (stand.info->features & SF_FEATURE_F32_SUBNORMALS)
        ck_assert_double_eq(SUM(SF_F32, float, 0x1p-149F, 0x1p-148F).real, 0x3p-149);
    close_bench(&stand);
}

TEST_EACH("device", integer_sums_widen_and_never_wrap, VARIANTS) {
    choose(_i);
    ck_assert_int_eq(SUM(SF_I32, int32_t, 2000000000, 2000000000, 2000000000).integer, 6000000000);
    ck_assert_int_eq(SUM(SF_I64, int64_t, INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN, 7).integer,
                     5);
    ck_assert_int_eq(SUM(SF_I64, int64_t, INT64_MIN + 1, -1).integer, INT64_MIN);
    static const int64_t too_large[][2] = {{INT64_MAX, 1}, {INT64_MIN, -1}, {INT64_MIN, INT64_MIN}};
    for (size_t i = 0; i < SF_COUNT(too_large); i++) {
        sf_value value;
        assert_fails(reduce_elements(&stand, operator_named("sum", SF_I64), &request, too_large[i],
                                     2, &value),
                     SF_INVALID, "does not fit");
    }
    close_bench(&stand);
}

TEST_EACH("device", argmin_finds_the_first_nan_or_the_first_of_equals, VARIANTS) {
    choose(_i);
    ck_assert_int_eq(ARGMIN(INFINITY, INFINITY, INFINITY), 0);
    ck_assert_int_eq(ARGMIN(4, NAN, -2, NAN), 1);
    ck_assert_int_eq(ARGMIN(-INFINITY, NAN), 1);
    ck_assert_int_eq(ARGMIN(3, 1, 2, 1), 1);
    ck_assert_int_eq(ARGMIN(5, 0.0F, -0.0F), 1);
    sf_value value;
    assert_fails(
        reduce_elements(&stand, operator_named("argmin", SF_F32), &request, NULL, 0, &value),
        SF_INVALID, "empty");
    close_bench(&stand);
}

TEST_EACH("device", auto_does_not_stall_on_f32_ones, 2) {
    enum { COUNT = 1 << 25 };
    stand = open_bench(_i ? "host" : NULL);
    request = (sf_request){.name = "auto"};
    if (stand.is_oclgrind) {
        skip_test("2^25 elements take Oclgrind too long");
    } else {
        sf_buffer ones;
        assert_ok(sf_buffer_allocate(stand.host, COUNT * sizeof(float), SF_MEMORY_DEVICE, &ones));
        assert_ok(sf_generate(&(sf_recipe){SF_F32, SF_ONES, .count = COUNT}, &ones));
        ck_assert_double_eq(reduced("sum", SF_F32, ones.handle, COUNT).real, 33554432);
        sf_buffer_free(&ones);
    }
    close_bench(&stand);
}

TEST("device", a_plan_keeps_no_state_between_runs) {
    stand = open_bench(NULL);
    int launches = stand.is_oclgrind ? 3 : 1000;
    uint64_t count = 65536;
    const sf_operator *op = operator_named("sum", SF_I32);
    sf_plan *plan;
    sf_buffer inputs[2];
    assert_ok(sf_plan_create(stand.device, op, &(sf_request){.name = "auto"}, count, &plan));
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(sf_buffer_allocate(stand.device, count * sizeof i, SF_MEMORY_DEVICE, &inputs[i]));
        assert_ok(sf_buffer_fill(&inputs[i], i + 1));
    }
    for (int launch = 0; launch < launches; launch++) {
        sf_accumulator total;
        sf_value value;
        assert_ok(sf_plan_run(plan, &inputs[launch % 2], &total));
        assert_ok(op->finish(&total, &value));
        ck_assert_int_eq(value.integer, count * (1 + launch % 2));
    }
    sf_plan_destroy(plan);
    sf_buffer_free(&inputs[0]);
    sf_buffer_free(&inputs[1]);
    close_bench(&stand);
}

// Kinds of fault that reduction libraries have shipped, on the host and on the device under test.
#include "harness/base/numbers.h"
#include "tests/support/bench.h"
#include "tests/support/pairings.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

// Where the device has no such atomics, the last declines. A full run adds one around each stage.
static const char *const variants[] = {"serial", "threads", "auto", "hybrid", "one+atomic+atomic"};
enum { HOST_VARIANTS = 2 };

static size_t variant_count(void) {
    return SF_COUNT(variants) + (is_full_run() ? stage_count() : 0);
}

static bench stand;
static pairing chosen;
static sf_request request;
static unsigned checked;

static void choose(size_t variant) {
    stand = open_bench(variant < HOST_VARIANTS ? "host" : NULL);
    checked = 0;
    if (variant < SF_COUNT(variants)) {
        request = (sf_request){variants[variant], .group_size = variant > HOST_VARIANTS ? 64 : 0};
    } else {
        chosen = pairing_around(stand.info, variant - SF_COUNT(variants));
        request = pairing_request(stand.info, &chosen);
    }
}

static void finish(void) {
    if (!checked)
        skip_as_expected(sf_last_error());
    close_bench(&stand);
}

// `expected` is the result as the command prints it, or a part of the error.
static void expect(const char *op_name, sf_type type, const void *elements, uint64_t count,
                   const char *expected) {
    const sf_operator *op = operator_named(op_name, type);
    sf_value value;
    if (!variant_runs(stand.info, op, &request))
        return;
    checked++;
    if (reduce_elements(&stand, op, &request, elements, count / op->inputs, &value) != SF_OK)
        ck_assert_msg(strchr(expected, ' ') && strstr(sf_last_error(), expected), "%s, %s: %s",
                      request.name, op_name, sf_last_error());
    else
        ck_assert_msg(strcmp(value_text(value).text, expected) == 0, "%s, %s: %s, not %s",
                      request.name, op_name, value_text(value).text, expected);
}

#define OF(type, c_type, op, expected, ...)                                                        \
    expect(op, type, (c_type[]){__VA_ARGS__}, SF_COUNT(((c_type[]){__VA_ARGS__})), expected)
#define F32(...) OF(SF_F32, float, __VA_ARGS__)
#define F64(...) OF(SF_F64, double, __VA_ARGS__)
#define I32(...) OF(SF_I32, int32_t, __VA_ARGS__)
#define I64(...) OF(SF_I64, int64_t, __VA_ARGS__)

static const float *from_one_to(size_t last) {
    static float numbers[512];
    for (size_t i = 0; i < last; i++)
        numbers[i] = (float)(i + 1);
    return numbers;
}

TEST_EACH("device", float_sums_keep_special_values, variant_count()) {
    choose(_i);
    F32("sum", "7", 7);
    F32("sum", "3.75", 1.5F, 2.25F);
    expect("sum", SF_F32, NULL, 0, "0");
    expect("sum", SF_F32, from_one_to(64), 64, "2080");
    F32("sum", "nan", 4, NAN, -2);
    F32("sum", "nan", INFINITY, -INFINITY);
    F32("sum", "-inf", 1, -INFINITY);
    if (stand.info->features & SF_FEATURE_F32_SUBNORMALS) {
        F32("sum", "4e-45", 0x1p-149F, 0x1p-148F);
        // Here only the difference of two groups' totals is subnormal.
        expect("sum", SF_F32, (float[300]){0x1.000002p-126F, [299] = -0x1p-126F}, 300, "1e-45");
    }
    finish();
}

TEST_EACH("device", integer_sums_widen_and_never_wrap, variant_count()) {
    choose(_i);
    I32("sum", "6000000000", 2000000000, 2000000000, 2000000000);
    I64("sum", "5", INT64_MAX, INT64_MAX, INT64_MIN, INT64_MIN, 7);
    I64("sum", "-9223372036854775808", INT64_MIN + 1, -1);
    I64("sum", "does not fit", INT64_MAX, 1);
    I64("sum", "does not fit", INT64_MIN, -1);
    I64("sum", "does not fit", INT64_MIN, INT64_MIN);
    finish();
}

// The second half of the numbers is the second input.
TEST_EACH("device", integer_dot_products_never_wrap, variant_count()) {
    choose(_i);
    I32("dot", "4611686018427387904", INT32_MIN, INT32_MIN);
    I32("dot", "does not fit", INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN);
    I64("dot", "-6", INT64_MAX, INT64_MAX, 2, INT64_MAX, -INT64_MAX, -3);
    I64("dot", "9223372036854775807", INT64_MIN, INT64_MAX, 1, INT64_MIN, INT64_MIN, -1);
    I64("dot", "does not fit", INT64_MIN, -1);
    I64("dot", "does not fit", INT64_C(1) << 32, INT64_C(1) << 32);
    I64("dot", "does not fit", INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN,
        INT64_MIN, INT64_MIN);
    finish();
}

TEST_EACH("device", extremes_order_every_value, variant_count()) {
    choose(_i);
    expect("min", SF_F32, from_one_to(257), 257, "1");
    expect("min", SF_F32, NULL, 0, "an empty input");
    F32("min", "inf", INFINITY, INFINITY, INFINITY);
    F32("min", "nan", 4, NAN, -2, NAN);
    F32("min", "nan", -INFINITY, -NAN);
    F32("min", "-0", 0.0F, -0.0F);
    F32("min", "1e-45", 0x1p-148F, 0x1p-149F);
    F64("max", "0", -0.0, 0.0);
    F64("max", "0", 0.0, -0.0);
    F64("max", "-inf", -INFINITY, -INFINITY);
    F64("max", "-1", -3, -1, -2);
    F64("max", "nan", INFINITY, NAN);
    F64("max", "nan", -NAN, INFINITY);
    finish();
}

TEST_EACH("device", a_place_is_the_first_nan_or_the_first_of_equals, variant_count()) {
    choose(_i);
    F32("argmin", "0", INFINITY, INFINITY, INFINITY);
    F32("argmin", "1", 4, NAN, -2, NAN);
    F32("argmin", "1", -INFINITY, -NAN, NAN);
    F32("argmin", "1", 3, 1, 2, 1);
    F32("argmin", "1", 5, 0.0F, -0.0F);
    expect("argmin", SF_F32, (float[3000]){[1700] = NAN, -INFINITY, [2900] = -NAN}, 3000, "1700");
    expect("argmin", SF_F32, NULL, 0, "an empty input");
    F64("argmax", "1", -5, -0.0, 0.0);
    F64("argmax", "1", INFINITY, NAN, -NAN);
    F64("argmax", "0", -INFINITY, -INFINITY);
    finish();
}

TEST_EACH("device", a_group_that_is_no_power_of_two_is_refused_with_the_reason, 2) {
    stand = open_bench(NULL);
    request = (sf_request){_i ? "auto" : "barrier", .group_size = _i ? 12 : 100};
    assert_fails(reduce_elements(&stand, operator_named("sum", SF_F32), &request, from_one_to(100),
                                 100, &(sf_value){0}),
                 SF_UNSUPPORTED, "no power of two");
    close_bench(&stand);
}

TEST_EACH("device", an_unaligned_part_of_a_buffer_is_all_that_is_read, 2) {
    stand = open_bench(NULL);
    const sf_operator *op = operator_named(_i ? "argmax" : "sum", SF_F32);
    sf_buffer whole;
    sf_piece_plan *plan;
    sf_accumulator total;
    sf_value value;
    assert_ok(sf_buffer_allocate(stand.device, 12 * sizeof(float), SF_MEMORY_DEVICE, &whole));
    assert_ok(sf_buffer_write(&whole, from_one_to(12), whole.bytes));
    sf_buffer part = sf_buffer_slice(&whole, sizeof(float), 10 * sizeof(float));
    assert_ok(sf_piece_plan_create(stand.device, op, &(sf_request){.name = "auto"}, 10, &plan));
    assert_ok(sf_piece_plan_run(plan, &part, &total));
    assert_ok(op->finish(&total, &value));
    ck_assert_str_eq(value_text(value).text, _i ? "9" : "65");
    sf_piece_plan_destroy(plan);
    sf_buffer_free(&whole);
    close_bench(&stand);
}

TEST_EACH("device", auto_does_not_stall_on_f32_ones, 2) {
    enum { COUNT = 1 << 25 };
    stand = open_bench(_i ? "host" : NULL);
    request = (sf_request){.name = "auto"};
    if (stand.info->is_simulated) {
        skip_as_expected("2^25 elements take a simulator too long");
    } else {
        sf_buffer ones;
        assert_ok(sf_buffer_allocate(stand.host, COUNT * sizeof(float), SF_MEMORY_DEVICE, &ones));
        assert_ok(sf_generate(&(sf_recipe){SF_F32, SF_ONES, .count = COUNT}, &ones));
        expect("sum", SF_F32, ones.handle, COUNT, "33554432");
        sf_buffer_free(&ones);
    }
    close_bench(&stand);
}

// The grid stages with more than plain launches: counters, a cleared total or a recording.
static const sf_stage *stateful_at(size_t position) {
    const sf_stage *stage;
    for (size_t i = 0; (stage = sf_stage_at(i)); i++)
        if (stage->kind == SF_GRID && (stage->needs || stage->uses_atomics) && position-- == 0)
            break;
    return stage;
}

static size_t stateful_count(void) {
    size_t count = 0;
    while (stateful_at(count))
        count++;
    return count;
}

TEST_EACH("device", a_plan_keeps_no_state_between_runs, 1 + stateful_count()) {
    stand = open_bench(NULL);
    int launches = stand.info->is_simulated ? 3 : 1000;
    uint64_t count = stand.is_oclgrind ? 16384 : 65536;
    const sf_operator *op = operator_named("sum", SF_I32);
    sf_piece_plan *plan = NULL;
    sf_buffer inputs[2];
    request = _i ? (sf_request){"chunk+leader+host", 8, .replacement = stateful_at(_i - 1)}
                 : (sf_request){.name = "auto"};
    if (needs_variant(stand.info, op, &request))
        assert_ok(sf_piece_plan_create(stand.device, op, &request, count, &plan));
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(sf_buffer_allocate(stand.device, count * sizeof i, SF_MEMORY_DEVICE, &inputs[i]));
        assert_ok(sf_buffer_fill(&inputs[i], i + 1));
    }
    for (int launch = 0; plan && launch < launches; launch++) {
        sf_accumulator total;
        sf_value value;
        assert_ok(sf_piece_plan_run(plan, &inputs[launch % 2], &total));
        assert_ok(op->finish(&total, &value));
        ck_assert_int_eq(value.integer, count * (1 + launch % 2));
    }
    sf_piece_plan_destroy(plan);
    sf_buffer_free(&inputs[0]);
    sf_buffer_free(&inputs[1]);
    close_bench(&stand);
}

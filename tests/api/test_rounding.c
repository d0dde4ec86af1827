// Sums and dot products of floats against MPFR: correctly rounded from one call, and never
// overflowing on the way in a default plan.
#include "reduce/reference.h"
#include "reduce/sums.h"
#include "reduce/whole.h"
#include "tests/reduce/mpfr_oracle.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// Each test repeats for both types and both operators, on the device and on the host.
enum { CASES = 4 };

static const sf_operator *operator_for(int repeat) {
    return operator_named(repeat / 2 % 2 ? "dot" : "sum", repeat % 2);
}

static double in_one_call(const bench *stand, const sf_operator *op, pair data) {
    sf_value value;
    uint64_t count = data.left.count;
    assert_ok(op->inputs == 1
                  ? sf_reduce(stand->device, SF_SUM, op->type, data.left.elements, count, &value)
                  : sf_dot(stand->device, op->type, data.left.elements, data.right.elements, count,
                           &value));
    ck_assert_int_eq(value.type, op->type);
    return value.real;
}

static double by_variant(const bench *stand, const sf_operator *op, const sf_request *request,
                         pair data) {
    size_t bytes = data.left.count * op->element_bytes;
    char *both = calloc(2 * bytes + 1, 1);
    memcpy(both, data.left.elements, bytes);
    memcpy(both + bytes, data.right.elements, bytes);
    sf_value value;
    assert_ok(reduce_elements(stand, op, request, both, data.left.count, &value));
    free(both);
    return value.real;
}

static uint64_t seeded_length(const bench *stand, int trial, uint64_t *state) {
    if (trial == 0)
        return stand->is_oclgrind ? 1500 : 70001;
    return 1 + below(trial % 8 ? 12 : 300, state);
}

static int trials_on(const bench *stand) {
    return stand->is_oclgrind ? 6 : !stand->info->prelude ? 3000 : 120;
}

static void check_one_call(const char *id, int repeat) {
    bench stand = open_bench(id);
    const sf_operator *op = operator_for(repeat);
    uint64_t state = 13 + repeat;
    for (int trial = 0; trial < trials_on(&stand); trial++) {
        enum { PIECE_BYTES = 2048 };
        uint64_t length = seeded_length(&stand, trial, &state);
        if (trial >= trials_on(&stand) * 3 / 4) {
            ((sf_device_info *)stand.info)->max_buffer_bytes = PIECE_BYTES;
            length += PIECE_BYTES / op->element_bytes;
        }
        pair data = hard_pair(op, length, &state);
        double expected = rounded_by_mpfr(data);
        assert_same_bits(in_one_call(&stand, op, data), expected);
        assert_same_bits(
            sf_reference_of(op, data.left.elements, data.right.elements, data.left.count).rounded,
            expected);
        free_pair(data);
    }
    close_bench(&stand);
}

TEST_EACH("reduce", one_call_rounds_like_mpfr_on_the_host, CASES) { check_one_call("host", _i); }
TEST_EACH("device", one_call_rounds_like_mpfr, CASES) { check_one_call(NULL, _i); }

static pair pair_of(sf_type type, size_t count, const double *left, const double *right) {
    pair data = {new_input(type, count), new_input(type, count)};
    for (size_t i = 0; i < count; i++) {
        set_element(data.left, i, left[i]);
        set_element(data.right, i, right ? right[i] : 1);
    }
    return data;
}

static const struct {
    sf_type type;
    bool is_dot;
    double left[3], right[3], expected;
    bool is_a_plans_too;
} known[] = {
    {SF_F64, false, {1e16, 1, -1e16}, .expected = 1},
    {SF_F64, false, {1e308, 1e308, -1e308}, .expected = 1e308, true},
    {SF_F64, false, {1e308, 1e308, 0}, .expected = INFINITY, true},
    {SF_F64, false, {DBL_MAX, 0x1p970, -1}, .expected = DBL_MAX, true},
    {SF_F64, false, {-1e308, -1e308, INFINITY}, .expected = INFINITY, true},
    {SF_F64, false, {-0.0, -0.0, -0.0}, .expected = -0.0},
    {SF_F32, false, {0x1p127, 0x1p127, -0x1p127}, .expected = 0x1p127, true},
    {SF_F32, false, {1, 0x1p-24, 0x1p-100}, .expected = 1 + 0x1p-23},
    {SF_F64, true, {1e16, 1, -1e16}, {1, 1, 1}, .expected = 1},
    {SF_F64, true, {1 + 0x1p-30, -1}, {1 - 0x1p-30, 1}, .expected = -0x1p-60},
    {SF_F64, true, {1e300, -1e300, 2}, {1e300, 1e300, 4}, 8, true},
    {SF_F64, true, {1, 0x1p-53, 1e-300}, {1, 1, 1e-300}, .expected = 1 + 0x1p-52},
    {SF_F64, true, {-1e-300, 0, 0}, {1e-300, 0, 0}, .expected = -0.0},
    {SF_F64, true, {INFINITY, 1e300, 1}, {-1e-300, 1e300, 1}, -INFINITY, true},
    {SF_F64, true, {INFINITY, 1, 1}, {0, 1, 1}, NAN, true},
    {SF_F32, true, {3e30, -3e30, 2}, {1e10, 1e10, 4}, 8, true},
    {SF_F32, true, {3e30, 3e30, 2}, {1e10, 1e10, 4}, INFINITY, true},
};

TEST_EACH("device", cancellation_and_overflow_on_the_way_lose_nothing, 2) {
    bench stand = open_bench(_i ? "host" : NULL);
    for (size_t i = 0; i < SF_COUNT(known); i++) {
        const sf_operator *op = operator_named(known[i].is_dot ? "dot" : "sum", known[i].type);
        pair data = pair_of(op->type, 3, known[i].left, known[i].is_dot ? known[i].right : NULL);
        assert_same_bits(in_one_call(&stand, op, data), known[i].expected);
        assert_same_bits(by_variant(&stand, op, &(sf_request){.name = "exact"}, data),
                         known[i].expected);
        if (known[i].is_a_plans_too && has_features(stand.info, features_of_type(op->type)))
            assert_same_bits(by_variant(&stand, op, &(sf_request){.name = "auto"}, data),
                             known[i].expected);
        free_pair(data);
    }
    close_bench(&stand);
}

// A CPU device runs those in groups above 256.
TEST_EACH("device", exact_dot_products_round_like_mpfr_in_the_kernels_for_gpus, 2) {
    bench stand = open_bench(NULL);
    const sf_operator *op = operator_named("dot", _i);
    sf_request request = {"exact", .group_size = stand.info->is_cpu ? 257 : 18};
    if (request.group_size > stand.info->max_group_size)
        request.group_size = 18;
    uint64_t state = 14;
    for (int trial = 0; trial < (stand.is_oclgrind ? 1 : 30); trial++) {
        pair data = hard_pair(op, seeded_length(&stand, trial, &state), &state);
        assert_same_bits(by_variant(&stand, op, &request, data), rounded_by_mpfr(data));
        free_pair(data);
    }
    close_bench(&stand);
}

// Otherwise each call would read its input twice.
TEST_EACH("reduce", the_bound_settles_ordinary_inputs, CASES) {
    enum { COUNT = 1 << 20 };
    bench stand = open_bench("host");
    const sf_operator *op = operator_for(_i);
    const sf_bounded_sum *bounded = sf_bounded_form(op);
    uint64_t state = 15;
    pair data = {new_input(op->type, COUNT), new_input(op->type, COUNT)};
    for (int spread = 1; spread < 100; spread += 49) {
        for (uint64_t i = 0; i < COUNT; i++) {
            set_element(data.left, i,
                        ldexp((double)(int64_t)next_random(&state), -(int)below(spread, &state)));
            set_element(data.right, i, ldexp((double)(int64_t)next_random(&state), -64));
        }
        sf_running total = {.op = &bounded->op};
        double rounded;
        assert_ok(sf_reduce_pieces(stand.host, "auto",
                                   (const void *[]){data.left.elements, data.right.elements}, COUNT,
                                   &total));
        ck_assert(bounded->settle(&total.combined, COUNT, &rounded));
        assert_same_bits(rounded, by_variant(&stand, op, &(sf_request){.name = "exact"}, data));
    }
    free_pair(data);
    close_bench(&stand);
}

// Moves the terms to the top of their range, where partial sums overflow.
static void raise_to_the_top(input data) {
    int highest = range_of(data.type).lowest;
    for (uint64_t i = 0; i < data.count; i++)
        if (element_at(data, i) != 0 && ilogb(element_at(data, i)) > highest)
            highest = ilogb(element_at(data, i));
    int top = (data.type == SF_F32 ? FLT_MAX_EXP : DBL_MAX_EXP) - 1;
    for (uint64_t i = 0; i < data.count; i++)
        set_element(data, i, ldexp(element_at(data, i), top - highest));
}

static void check_default_plan(const bench *stand, const sf_operator *op, const sf_request *request,
                               int trials) {
    uint64_t state = 16;
    for (int trial = 0; trial < trials; trial++) {
        pair data = hard_pair(op, seeded_length(stand, trial, &state), &state);
        raise_to_the_top(data.left);
        sf_piece_plan *plan;
        assert_ok(sf_piece_plan_create(stand->device, op, request, data.left.count, &plan));
        uint64_t depth = sf_piece_plan_describe(plan)->depth;
        sf_piece_plan_destroy(plan);
        sf_reference reference =
            sf_reference_of(op, data.left.elements, data.right.elements, data.left.count);
        sf_value value = {op->type, .real = by_variant(stand, op, request, data)};
        bool flushes = op->type == SF_F32 && !(stand->info->features & SF_FEATURE_F32_SUBNORMALS);
        ck_assert(!isnan(value.real));
        if (isfinite(rounded_by_mpfr(data)))
            ck_assert_msg(flushes ? isfinite(value.real)
                                  : sf_reference_judge(&reference, value, depth + 1).right,
                          "trial %d: got %a, expected %a", trial, value.real, reference.rounded);
        free_pair(data);
    }
}

TEST_EACH("device", a_default_plan_is_finite_where_the_true_result_is, 2 * CASES) {
    bench stand = open_bench(_i < CASES ? NULL : "host");
    if (needs_type(stand.info, operator_for(_i)->type))
        check_default_plan(&stand, operator_for(_i), &(sf_request){.name = "auto"},
                           stand.is_oclgrind ? 4 : 100);
    close_bench(&stand);
}

// A tuning may give `auto` any of them.
TEST("device", a_default_plan_recovers_in_every_load_stage) {
    bench stand = open_bench(NULL);
    sf_request request = {"auto", stand.info->is_cpu ? 8 : 64, .least_items = 16};
    for (size_t i = 0; (request.replacement = sf_stage_at(i)); i++) {
        const sf_stage *stage = request.replacement;
        bool compiles_for_minutes = stand.info->most_rounds && strcmp(stage->name, "chunk") == 0;
        if (stage->kind == SF_LOAD && !sf_load_is_fixed(stage) && !compiles_for_minutes)
            check_default_plan(&stand, operator_named("dot", SF_F32), &request,
                               stand.is_oclgrind ? 2 : 20);
    }
    close_bench(&stand);
}

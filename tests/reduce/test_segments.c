// Segments and axes of host memory.
#include "harness/base/numbers.h"
#include "harness/base/support.h"
#include "reduce/generate.h"
#include "reduce/operators.h"
#include "tests/reduce/mpfr_oracle.h"
#include "tests/support/segments.h"
#include "tests/support/suite.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>

enum { OPERATORS = SF_DOT + 1 };

static sf_device *host(void) {
    static sf_device *opened;
    if (!opened)
        assert_ok(sf_device_open("host", &opened));
    return opened;
}

static sf_status reduce(sf_op op, sf_type type, const cuts *cut, const void *left,
                        const void *right, void *results) {
    if (op == SF_DOT && cut->offsets)
        return sf_dot_segments(host(), type, left, right, cut->count, cut->offsets, cut->segments,
                               results);
    if (op == SF_DOT)
        return sf_dot_axis(host(), type, left, right, cut->shape, 3, -2, results);
    return cut->offsets ? sf_reduce_segments(host(), op, type, left, cut->count, cut->offsets,
                                             cut->segments, results)
                        : sf_reduce_axis(host(), op, type, left, cut->shape, 3, 1, results);
}

static void check(sf_op op, sf_type type, const cuts *cut, const void *left, const void *right) {
    void *results = allocate(cut->segments + 1, sizeof(int64_t));
    memset(results, 0xa5, cut->segments * sizeof(int64_t));
    assert_ok(reduce(op, type, cut, left, right, results));
    assert_segments_right(sf_operator_at(op, type), cut, left, right, results);
    free(results);
}

// The inputs end where their memory does, so that ASan sees any read beyond.
static void check_generated(sf_op op, sf_type type, cuts cut, uint64_t seed) {
    void *inputs[] = {malloc(cut.count * sf_type_bytes(type)),
                      malloc(cut.count * sf_type_bytes(type))};
    bool repeats_values = sf_operator_at(op, type)->move_index && seed % 2;
    sf_generate_on_host(&(sf_recipe){type, repeats_values ? SF_SMALL_INTEGERS : SF_UNIFORM, seed,
                                     .count = cut.count},
                        inputs[0]);
    sf_generate_on_host(&(sf_recipe){type, sf_type_is_float(type) ? SF_UNIFORM : SF_SMALL_INTEGERS,
                                     seed + 1, .count = cut.count},
                        inputs[1]);
    check(op, type, &cut, inputs[0], inputs[1]);
    free(inputs[0]);
    free(inputs[1]);
    free(cut.offsets);
}

TEST_EACH("reduce", every_operator_gets_every_segment_right, OPERATORS *SF_TYPE_COUNT) {
    static const uint64_t shapes[][3] = {{1, 1, 1},    {70, 1, 1},   {333, 4, 1},   {65, 17, 1},
                                         {33, 150, 1}, {3, 5000, 1}, {1, 1, 77},    {1, 4, 2100},
                                         {40, 3, 5},   {2, 700, 3},  {1, 37, 300},  {1, 45001, 3},
                                         {0, 5, 3},    {3, 5, 0},    {1, 3, 30000}, {1, 140001, 1}};
    sf_op op = _i / SF_TYPE_COUNT;
    sf_type type = _i % SF_TYPE_COUNT;
    uint64_t state = _i;
    for (size_t i = 0; i < SF_COUNT(shapes); i++)
        check_generated(op, type, cuts_of_shape(shapes[i][0], shapes[i][1], shapes[i][2]), i);
    uint64_t shortest = sf_operator_at(op, type)->needs_elements;
    for (uint64_t longest = 2; longest < 10000; longest *= 8)
        check_generated(op, type, uneven_cuts(4 * longest + 500, shortest, longest, &state), state);
    // A segment that all threads share, between others.
    cuts cut = {150000, 4, .offsets = allocate(5, sizeof(uint64_t))};
    memcpy(cut.offsets, (uint64_t[]){0, 3, 140000, 140007, 149999}, 5 * sizeof(uint64_t));
    check_generated(op, type, cut, state);
}

static cuts some_cuts(uint64_t kind, uint64_t *state) {
    uint64_t length = 1 + below(UINT64_C(2) << below(8, state), state);
    uint64_t segments = 1 + below(70, state);
    if (kind % 3 == 0)
        return uneven_cuts(length * 8, 0, length, state);
    return kind % 3 == 1 ? cuts_of_shape(segments, length, 1) : cuts_of_shape(1, length, segments);
}

// Few bits at few scales make ties, and a tiny term now and then just breaks one.
static void fill_with_ties(input data, uint64_t *state) {
    int digits = range_of(data.type).digits;
    int scales[] = {0, 0, 1, -digits, -digits, 1 - digits, below(2, state) ? -2 * digits - 10 : -1};
    for (uint64_t i = 0; i < data.count; i++)
        set_element(data, i, ldexp((double)below(5, state) - 2, scales[below(7, state)]));
}

static void add_special_values(input data, uint64_t *state) {
    static const double specials[] = {-0.0, -0.0, -0.0, 0.0, INFINITY, -INFINITY, NAN, -NAN};
    uint64_t kinds = 3 + below(6, state);
    for (uint64_t i = 0, count = below(2 * data.count, state); i < count; i++)
        set_element(data, below(data.count, state), specials[below(kinds, state)]);
}

TEST_EACH("reduce", each_sum_of_floats_has_the_bits_that_sf_reduce_gives, 4) {
    sf_op kind = _i / 2 ? SF_DOT : SF_SUM;
    const sf_operator *op = sf_operator_at(kind, _i % 2);
    for (uint64_t round = 0, state = _i; round < 120; round++) {
        cuts cut = some_cuts(round, &state);
        pair data = hard_pair(op, cut.count, &state);
        if (round % 4 < 2) {
            fill_with_ties(data.left, &state);
            fill_with_ties(data.right, &state);
        }
        if (round % 5 == 0)
            add_special_values(data.left, &state);
        input sums = new_input(op->type, cut.segments);
        pair part = {new_input(op->type, cut.count), new_input(op->type, cut.count)};
        fesetround(round % 2 ? FE_UPWARD : FE_TONEAREST);
        assert_ok(
            reduce(kind, op->type, &cut, data.left.elements, data.right.elements, sums.elements));
        fesetround(FE_TONEAREST);
        for (uint64_t i = 0; i < cut.segments; i++) {
            void *left = part.left.elements, *right = part.right.elements;
            uint64_t length = gather_segment(&cut, i, data.left.elements, op->element_bytes, left);
            gather_segment(&cut, i, data.right.elements, op->element_bytes, right);
            sf_value whole;
            sf_status status = kind == SF_DOT
                                   ? sf_dot(host(), op->type, left, right, length, &whole)
                                   : sf_reduce(host(), kind, op->type, left, length, &whole);
            double found = element_at(sums, i);
            if (status != SF_OK ||
                (any_element){.f64 = found}.i64 != (any_element){.f64 = whole.real}.i64)
                ck_abort_msg("round %lu, segment %lu: %a, not %a", round, i, found, whole.real);
        }
        free_pair(data);
        free_pair(part);
        free(sums.elements);
        free(cut.offsets);
    }
}

TEST_EACH("reduce", extremes_of_segments_treat_nan_and_zeros_as_sf_reduce_does, 8) {
    sf_op op = SF_MIN + _i / 2;
    for (uint64_t round = 0, state = _i; round < 20; round++) {
        cuts cut = some_cuts(1 + round % 2, &state);
        input data = hard_input(_i % 2, cut.count, &state);
        add_special_values(data, &state);
        check(op, data.type, &cut, data.elements, NULL);
        free(data.elements);
    }
}

TEST("reduce", empty_segments_sum_to_zero_and_need_no_input) {
    double sums[6] = {1, 1, 1, 1, 1, 1};
    assert_ok(sf_reduce_segments(host(), SF_SUM, SF_F64, NULL, 0, (uint64_t[]){0, 0, 0}, 2, sums));
    assert_ok(sf_reduce_axis(host(), SF_SUM, SF_F64, NULL, (uint64_t[]){0, 3}, 2, 0, sums + 2));
    for (int i = 0; i < 6; i++)
        assert_same_bits(sums[i], i == 5);
    assert_ok(sf_reduce_segments(host(), SF_MIN, SF_F64, NULL, 0, (uint64_t[]){0}, 0, NULL));
}

TEST("reduce", a_fault_in_segments_is_named_and_leaves_the_results) {
    static const struct {
        sf_op op;
        uint64_t offsets[4];
        const char *cause;
    } cases[] = {
        {SF_SUM, {1, 2, 3, 4}, "offset 0 is 1, but offsets start at 0"},
        {SF_SUM, {0, 3, 2, 4}, "offset 2 falls from 3 to 2"},
        {SF_SUM, {0, 1, 2, 7}, "offset 3 is 7, past the end of the 6 elements"},
        {SF_SUM, {0, UINT64_MAX, 2, 4}, "offset 1 is 18446744073709551615, past"},
        {SF_MIN, {0, 0, 3, 2}, "offset 3 falls"},
        {SF_MIN, {0, 2, 2, 4}, "segment 1 is empty, and so has no min"},
        {SF_ARGMAX, {0, 1, 2, 2}, "segment 2 is empty, and so has no argmax"},
        {SF_SUM, {0, 1, 4, 6}, "the sum of segment 2 does not fit in 64 bits"},
        {SF_DOT, {0, 1, 4, 6}, "the dot product of segment 1 does not fit"},
    };
    const int64_t elements[] = {5, INT64_MAX, 1, -1, INT64_MIN, -1};
    int64_t results[] = {7, 7, 7};
    for (size_t i = 0; i < SF_COUNT(cases); i++) {
        cuts cut = {6, 3, .offsets = (uint64_t *)cases[i].offsets};
        assert_fails(reduce(cases[i].op, SF_I64, &cut, elements, elements, results), SF_INVALID,
                     cases[i].cause);
    }
    const uint64_t shape[] = {2, 3}, empty[] = {2, 0}, huge[] = {1ULL << 40, 1ULL << 40};
    assert_fails(sf_reduce_axis(host(), SF_SUM, SF_I64, elements, shape, 2, 1, results), SF_INVALID,
                 "the sum of row 0 does not fit");
    assert_fails(sf_dot_axis(host(), SF_I64, elements, elements, shape, 2, 0, results), SF_INVALID,
                 "the dot product of column 1 does not fit");
    assert_fails(sf_reduce_axis(host(), SF_MAX, SF_I64, elements, empty, 2, 1, results), SF_INVALID,
                 "row 0 is empty");
    assert_fails(sf_reduce_axis(host(), SF_SUM, SF_I64, elements, shape, 2, -3, results),
                 SF_INVALID, "axis -3 is out of range for an array of 2 axes");
    assert_fails(sf_reduce_axis(host(), SF_SUM, SF_I64, elements, huge, 2, 0, results), SF_INVALID,
                 "beyond any memory");
    assert_fails(sf_reduce_axis(host(), SF_SUM, SF_I64, NULL, shape, 2, 0, results), SF_INVALID,
                 "`elements` is NULL");
    assert_fails(sf_reduce_axis(host(), SF_DOT, SF_I64, elements, shape, 2, 0, results), SF_INVALID,
                 "sf_dot_axis");
    ck_assert(results[0] == 7 && results[1] == 7 && results[2] == 7);
}

TEST("reduce", the_first_sum_that_does_not_fit_is_named_whichever_thread_has_it) {
    enum { COUNT = 400000 };
    int64_t *elements = allocate(COUNT, sizeof *elements);
    int64_t *sums = allocate(COUNT, sizeof *sums);
    for (int i = 3 * COUNT / 8; i < COUNT; i++)
        elements[i] = INT64_MAX;
    assert_fails(
        sf_reduce_axis(host(), SF_SUM, SF_I64, elements, (uint64_t[]){COUNT / 2, 2}, 2, 1, sums),
        SF_INVALID, "row 75000 does");
    assert_fails(sf_reduce_segments(host(), SF_SUM, SF_I64, elements, COUNT,
                                    (uint64_t[]){0, 5, COUNT - 5, COUNT}, 3, sums),
                 SF_INVALID, "segment 1 does");
    free(elements);
    free(sums);
}

#include "reduce/reference.h"
#include "reduce/reference_sum.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

enum { MOST_TERMS = 40 };

static double sum_by_mpfr(sf_type type, const double *terms, size_t count) {
    mpfr_t sum;
    mpfr_init2(sum, 2200);
    mpfr_set_d(sum, terms[0], MPFR_RNDN);
    for (size_t i = 1; i < count; i++)
        ck_assert_int_eq(mpfr_add_d(sum, sum, terms[i], MPFR_RNDN), 0);
    double rounded = type == SF_F32 ? mpfr_get_flt(sum, MPFR_RNDN) : mpfr_get_d(sum, MPFR_RNDN);
    mpfr_clear(sum);
    return rounded;
}

static void assert_same_as_mpfr(sf_type type, const double *terms, size_t count) {
    float narrow[MOST_TERMS];
    for (size_t i = 0; type == SF_F32 && i < count; i++)
        narrow[i] = (float)terms[i];
    sf_reference sum = sf_reference_of(operator_named("sum", type),
                                       type == SF_F32 ? (const void *)narrow : terms, NULL, count);
    double expected = sum_by_mpfr(type, terms, count);
    if (isnan(expected) ? !isnan(sum.rounded)
                        : sum.rounded != expected || !signbit(sum.rounded) != !signbit(expected))
        ck_abort_msg("%zu terms from %a: got %a, expected %a", count, terms[0], sum.rounded,
                     expected);
}

// Short significands close together make ties and cancellation common, at either end of the range.
TEST_EACH("reduce", the_references_sum_agrees_with_mpfr, 2) {
    sf_type type = _i ? SF_F32 : SF_F64;
    int digits = _i ? FLT_MANT_DIG : DBL_MANT_DIG;
    int lowest = (_i ? FLT_MIN_EXP : DBL_MIN_EXP) - digits;
    int highest = (_i ? FLT_MAX_EXP : DBL_MAX_EXP) - digits;
    uint64_t state = 2026;
    for (int trial = 0; trial < 3000; trial++) {
        int spread = 1 + (int)(next_random(&state) % (trial % 2 ? 70 : highest - lowest));
        int bases[] = {lowest, highest + 1 - spread, -spread / 2};
        size_t count = 1 + next_random(&state) % MOST_TERMS;
        double terms[MOST_TERMS];
        for (size_t i = 0; i < count; i++) {
            uint64_t significand =
                next_random(&state) >> (64 - (next_random(&state) % 2 ? digits : 2));
            int exponent = bases[trial % 3] + (int)(next_random(&state) % spread);
            terms[i] = ldexp((double)significand, exponent < highest ? exponent : highest);
            terms[i] *= next_random(&state) % 2 ? 1 : -1;
            if (i && next_random(&state) % 3 == 0)
                terms[i] = -terms[next_random(&state) % i];
        }
        assert_same_as_mpfr(type, terms, count);
    }
}

TEST("reduce", the_references_sum_keeps_special_values_and_ties) {
    static const double inputs[][3] = {{1e16, 1, -1e16},         {DBL_MAX, DBL_MAX, -DBL_MAX},
                                       {1, 0x1p-53, 0},          {1, 0x1p-53, 0x1p-1074},
                                       {DBL_MAX, 0x1p970, 0},    {-0.0, -0.0, -0.0},
                                       {-0.0, 0.0, -0.0},        {INFINITY, -DBL_MAX, -DBL_MAX},
                                       {INFINITY, -INFINITY, 1}, {1, NAN, 2}};
    for (size_t i = 0; i < SF_COUNT(inputs); i++)
        assert_same_as_mpfr(SF_F64, inputs[i], 3);
}

static sf_reference reference_for(float element, size_t count) {
    float *elements = calloc(count, sizeof *elements);
    for (size_t i = 0; i < count; i++)
        elements[i] = element;
    sf_reference reference = sf_reference_of(operator_named("sum", SF_F32), elements, NULL, count);
    free(elements);
    return reference;
}

static bool passes(const sf_reference *reference, double result, uint64_t depth) {
    return sf_reference_judge(reference, (sf_value){SF_F32, .real = result}, depth).right;
}

TEST("reduce", the_bound_admits_a_tree_of_tenths) {
    sf_reference reference = reference_for(0.1F, 1000000);
    ck_assert(passes(&reference, 100000.0, 20));
    ck_assert(passes(&reference, 100000.0, 0) && !passes(&reference, nextafterf(100000, 0), 0));
    ck_assert(!passes(&reference, 100001.0, 20));
}

TEST("reduce", the_bound_rejects_zero_nan_and_a_skipped_element_however_small) {
    sf_reference reference = reference_for(0x1p-30F, 1024);
    ck_assert(passes(&reference, 0x1p-20, 10));
    ck_assert(!passes(&reference, 0, 10));
    ck_assert(!passes(&reference, NAN, 10));
    ck_assert(!passes(&reference, INFINITY, UINT32_MAX));
    ck_assert(!passes(&reference, 1023 * 0x1p-30, 10));
}

TEST("reduce", the_reference_does_not_stall) {
    ck_assert_double_eq(reference_for(1, 1 << 25).value.real, 33554432);
}

TEST("reduce", the_reference_of_a_dot_product_keeps_what_the_products_round_away) {
    const double left[] = {1 + 0x1p-30, -1};
    const double right[] = {1 - 0x1p-30, 1};
    sf_reference reference = sf_reference_of(operator_named("dot", SF_F64), left, right, 2);
    ck_assert_double_eq(reference.value.real, -0x1p-60);
}

TEST("reduce", the_reference_of_a_maximum_tells_the_zeros_apart) {
    const float zeros[] = {-0.0F, 0.0F};
    sf_reference reference = sf_reference_of(operator_named("max", SF_F32), zeros, NULL, 2);
    ck_assert(passes(&reference, 0.0, 1) && !passes(&reference, -0.0, 1));
}

#include "tests/reduce/mpfr_oracle.h"

#include "tests/support/suite.h"

#include <float.h>
#include <math.h>

enum { MPFR_BITS = 2300 };

void add_to_mpfr(mpfr_t sum, input data) {
    mpfr_t term;
    mpfr_init2(term, DBL_MANT_DIG);
    int inexact = 0;
    for (uint64_t index = 0; index < data.count; index++) {
        inexact |= mpfr_set_d(term, element_at(data, index), MPFR_RNDN);
        inexact |= mpfr_add(sum, sum, term, MPFR_RNDN);
    }
    mpfr_clear(term);
    ck_assert_int_eq(inexact, 0);
}

void start_mpfr(mpfr_t sum, input data) {
    mpfr_init2(sum, MPFR_BITS);
    mpfr_set_zero(sum, data.count ? -1 : 1);
    add_to_mpfr(sum, data);
}

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void assert_rounds_to(const sf_exact *sum, sf_type type, double expected) {
    double rounded = sf_exact_round(sum, type);
    ck_assert_msg(bits_of(rounded) == bits_of(isnan(expected) ? NAN : expected),
                  "as %s: got %a, expected %a", sf_type_name(type), rounded, expected);
}

void assert_same_number(sf_exact sum, mpfr_t expected) {
    ck_assert_int_eq(sf_exact_all_finite(&sum), mpfr_number_p(expected) != 0);
    for (;;) {
        double rounded = mpfr_get_d(expected, MPFR_RNDN);
        assert_rounds_to(&sum, SF_F64, rounded);
        assert_rounds_to(&sum, SF_F32, mpfr_get_flt(expected, MPFR_RNDN));
        if (!mpfr_regular_p(expected))
            break;
        double opposite = isinf(rounded) ? copysign(DBL_MAX, -rounded) : -rounded;
        sf_exact part = {0};
        add_on_host(&part, (input){SF_F64, 1, &opposite});
        long doublings = mpfr_get_exp(expected) - DBL_MAX_EXP - 1;
        mpfr_t taken;
        mpfr_init_set_d(taken, opposite, MPFR_RNDN);
        for (; doublings > 0; doublings--) {
            sf_exact_merge(&part, &part);
            mpfr_mul_2ui(taken, taken, 1, MPFR_RNDN);
        }
        sf_exact_merge(&sum, &part);
        mpfr_add(expected, expected, taken, MPFR_RNDN);
        mpfr_clear(taken);
    }
    mpfr_clear(expected);
}

double rounded_by_mpfr(pair data) {
    mpfr_t sum;
    mpfr_t product;
    mpfr_init2(sum, 2 * MPFR_BITS);
    mpfr_init2(product, 2 * DBL_MANT_DIG);
    mpfr_set_zero(sum, -1);
    int inexact = 0;
    for (uint64_t index = 0; index < data.left.count; index++) {
        inexact |= mpfr_set_d(product, element_at(data.left, index), MPFR_RNDN);
        inexact |= mpfr_mul_d(product, product, element_at(data.right, index), MPFR_RNDN);
        inexact |= mpfr_add(sum, sum, product, MPFR_RNDN);
    }
    ck_assert_int_eq(inexact, 0);
    double rounded =
        data.left.type == SF_F32 ? mpfr_get_flt(sum, MPFR_RNDN) : mpfr_get_d(sum, MPFR_RNDN);
    mpfr_clears(sum, product, NULL);
    return rounded;
}

void assert_same_bits(double found, double expected) {
    ck_assert_msg(isnan(expected) ? isnan(found) : bits_of(found) == bits_of(expected),
                  "got %a, expected %a", found, expected);
}

void add_on_host(sf_exact *sum, input data) {
    static sf_device *host;
    if (!host)
        assert_ok(sf_device_open("host", &host));
    assert_ok(sf_sum_exact(host, data.type, data.elements, data.count, sum));
}

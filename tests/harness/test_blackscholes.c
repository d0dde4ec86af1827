#include "harness/experiments/companions/option_book.h"
#include "kernels/templates/prelude/host.h"
#include "tests/support/companions.h"
#include "tests/support/suite.h"

#include "kernels/templates/type/f32.cl"

#include "kernels/templates/companion/normal.cl"

#include "kernels/templates/companion/blackscholes.cl"

static double price_by_template(option_terms terms) {
    f32 fields[] = {(f32)terms.spot, (f32)terms.strike, (f32)terms.rate, (f32)terms.volatility,
                    (f32)terms.years};
    return put_price(fields, 1, 0);
}

TEST("harness", the_textbooks_call_and_put_come_out) {
    option_terms put = {42, 40, 0.1, 0.2, 0.5};
    // A call is the right to sell the discounted strike for the share.
    option_terms call = {40 * exp(-0.1 * 0.5), 42, 0, 0.2, 0.5};
    const double last_digit = 0.5e-6;
    ck_assert_double_eq_tol(reference_put(put).price, 0.808599, last_digit);
    ck_assert_double_eq_tol(reference_put(call).price, 4.759422, last_digit);
    ck_assert_double_eq_tol(price_by_template(put), 0.808599, reference_put(put).bound);
    ck_assert_double_eq_tol(price_by_template(call), 4.759422, reference_put(call).bound);
    ck_assert_double_lt(reference_put(call).bound, 1e-3);
}

TEST_EACH("harness", options_are_right_on_each_runtime, RUNTIMES) {
    assert_all_right(_i,
                     _i == POCL ? "blackscholes --sizes 0,1,16411" : "blackscholes --sizes 263");
}

// The bound on the published portfolio's total is wider than one of this many prices.
TEST("harness", one_option_without_a_price_is_caught) {
    assert_fault_is_caught("blackscholes --sizes 16411 --variants kernel,fused,price-then-sum",
                           "companion/blackscholes.cl", "return strike",
                           "return index == 9000 ? 0 : strike");
}

TEST("harness", a_portfolio_that_reads_one_rate_for_all_is_caught) {
    assert_fault_is_caught("blackscholes --sizes 999 --variants fused", "companion/blackscholes.cl",
                           "RATE * count + index", "RATE * count");
}

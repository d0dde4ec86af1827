// Exact sums by MPFR, to hold ours against.
#pragma once

#include "tests/reduce/hard_inputs.h"

#include <mpfr.h>

// Adds without rounding.
void add_to_mpfr(mpfr_t sum, input data);
void start_mpfr(mpfr_t sum, input data);
void assert_rounds_to(const sf_exact *sum, sf_type type, double expected);
// One rounding would hide an error in the lower bits. So the rounded value is taken off both sums,
// again and again, until nothing is left. Clears `expected`.
void assert_same_number(sf_exact sum, mpfr_t expected);

double rounded_by_mpfr(pair data);
// Any two NaNs count as the same.
void assert_same_bits(double found, double expected);

// Adds by the library's exact sum on the host.
void add_on_host(sf_exact *sum, input data);

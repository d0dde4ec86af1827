// A built-in operator's total over any number of pieces, in their order. Joining them loses
// nothing: integers get 192 bits, and the results of floating-point pieces are added exactly.
#pragma once

#include "reduce/piece_plan.h"

// It starts as zeros, with `op` set.
typedef struct {
    const sf_operator *op;
    uint64_t count;
    sf_accumulator combined; // where the operator's own `combine` loses nothing
    sf_big_integer integer;
    sf_long_sum real;
} sf_running;

// `exact` is the piece's sum before it was rounded, or NULL.
void sf_running_add(sf_running *running, const sf_accumulator *piece, const sf_long_sum *exact,
                    uint64_t count);

// Runs the plan on the next piece, and adds that.
sf_status sf_running_run(sf_running *running, sf_piece_plan *plan, const sf_buffer *inputs,
                         uint64_t count);

sf_status sf_running_finish(const sf_running *running, sf_value *value);

// A dot product on a device, for a cell that shares a `workload`: whole, and in timed parts.
#pragma once

#include "harness/experiments/companions/multiply.h"
#include "reduce/piece_plan.h"

typedef struct {
    bool is_fused;
    bool uploads;
    const sf_operator *op; // the dot product if it is fused, or else the sum
    sf_piece_plan *reduction;
    multiplier multiply;
    const sf_buffer *input; // on the host if it uploads
    sf_buffer uploaded;
    sf_buffer products;
    sf_accumulator total;
    double real_answer; // NaN before the first
} dot_product;

// `extra_text`, if not NULL, goes into each kernel's source. Destroy it even if this fails.
sf_status dot_create(cell *self, const char *extra_text, dot_product *dot);
void dot_destroy(dot_product *dot);

// Also poisons all that a run writes.
sf_status dot_put_input(cell *self, dot_product *dot, input_kind kind);
sf_status dot_compute(cell *self, dot_product *dot);

// These record parts of the cell's time. Compiling is timed once for each device and variant.
sf_status dot_compute_in_parts(cell *self, dot_product *dot);
sf_status dot_record_compile_time(cell *self);

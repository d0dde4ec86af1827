// What the jobs share that reduce an array to one value.
#pragma once

#include "harness/bench/job.h"
#include "reduce/reference.h"

#define ALL_OPS NAMES("sum", "min", "max", "argmin", "argmax", "dot")
#define ALL_TYPES NAMES("f32", "f64", "i32", "i64")

// The job's state.
typedef struct {
    bool is_aligned; // to a cache line, as a device's buffers are
    sf_op which;
    const sf_operator *op;
    sf_reference reference;
} reduction_case;

// The output is one f64 or i64.
sf_status open_reduction_case(bench_case *input);
void store_value(const bench_case *input, sf_value value);

// Ours must be correctly rounded, and the others near enough for any usual order of additions.
bool verify_rounded(bench_turn *self);
bool verify_bounded(bench_turn *self);

// Whether the operator and the type have any use for that kind of data.
bool data_matters(const bench_case *input);

extern const bench_runner numpy_runner, xsum_runner, openmp_runner, tbb_runner;

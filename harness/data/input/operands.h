// The inputs of a reduction, in batches and in step: one or two files, or generated ones.
#pragma once

#include "harness/data/input/number_reader.h"
#include "reduce/generate.h"

typedef struct {
    uint64_t leading; // missing values before the first that is there
    bool has_value;
    any_element latest; // of those that were there
    double latest_as_f64;
} gap_filler;

typedef struct {
    unsigned inputs;
    number_reader *readers[SF_MAX_INPUTS]; // or else the recipe makes what is left of it
    sf_recipe recipe;
    sf_device *host;
    number_batch batches[SF_MAX_INPUTS];
    byte_source shared;
    bool keeps_indices; // so missing values are filled in, not dropped
    bool keeps_gaps;    // set after opening: they stay, and are marked in the batches
    gap_filler gaps;
    bool was_split[SF_MAX_INPUTS];
    uint64_t total_count; // so far, less what is missing

    // The latest batch. Text of integers may yet turn out to be f64, so until its end there are
    // both readings.
    uint64_t count;
    bool is_last;
    sf_type type;
    const void *elements[SF_MAX_INPUTS];
    bool may_turn_f64;
    const void *as_f64[SF_MAX_INPUTS];
    // What f64 cannot hold of an integer, times its partner: more pairs for the reading as f64.
    uint64_t remainder_count;
    double *remainders[SF_MAX_INPUTS];
} operands;

// `operands_close` follows either, even if it fails. Two requests may have one path.
sf_status operands_open(operands *source, const input_request *requests, unsigned inputs,
                        bool keeps_indices);
// A second input gets the next seed.
sf_status operands_generate(operands *source, sf_device *host, sf_recipe recipe, unsigned inputs);
void operands_close(operands *source);

sf_status operands_next(operands *source);

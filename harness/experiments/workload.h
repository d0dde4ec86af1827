// The input of a reduction, with its answers. To keep memory low it holds one kind at a time.
#pragma once

#include "harness/experiments/arrays.h"
#include "reduce/generate.h"
#include "reduce/reference.h"

typedef struct {
    const sf_operator *op;
    uint64_t count;
    uint64_t input_pitch; // in bytes, from one input to the next
    uint64_t seed;
    sf_recipe recipes[INPUT_KINDS][SF_MAX_INPUTS];
    sf_reference references[INPUT_KINDS];
    uint32_t checksums[INPUT_KINDS]; // the wrapping sum of the 32-bit words
    shared_array array; // the operator's inputs, one after the other, with poison between
} workload;

// With a `condition` other than 0, the real input is a sum of about that condition number.
// Close it even if this fails.
sf_status workload_open(workload *input, sf_device *host, const sf_operator *op, uint64_t count,
                        uint64_t seed, double condition);
void workload_close(workload *input);

// Makes the real input anew, from other patterns.
sf_status workload_use_patterns(workload *input, const sf_pattern patterns[SF_MAX_INPUTS]);

sf_status workload_on_host(workload *input, input_kind kind, const sf_buffer **buffer);
sf_status workload_on(workload *input, sf_device *device, input_kind kind,
                      const sf_buffer **buffer);

// The operator's inputs within a copy.
void workload_split(const workload *input, const sf_buffer *copy, sf_buffer inputs[SF_MAX_INPUTS]);

// The known input of a search is a plateau, for the needles of needle.h.
bool is_search(const sf_operator *op);
sf_pattern plateau_for(const sf_operator *op);

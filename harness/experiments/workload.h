// The input that the cells of one size share. To keep memory low there is one copy per memory,
// which is generated anew when a cell asks for the other kind.
#pragma once

#include "harness/measure/cell.h"
#include "reduce/generate.h"
#include "reduce/reference.h"

// Poisoned, after the last element.
enum { GUARD_BYTES = 512 };

typedef struct {
    sf_buffer buffer; // the operator's inputs, one after the other, and the guard
    input_kind holds; // INPUT_KINDS while it holds neither
} workload_copy;

typedef struct {
    const sf_operator *op;
    uint64_t count;
    uint64_t bytes;       // up to the guard
    uint64_t input_pitch; // in bytes, from one input to the next
    uint64_t seed;
    sf_recipe recipes[INPUT_KINDS][SF_MAX_INPUTS];
    sf_reference references[INPUT_KINDS];
    uint32_t checksums[INPUT_KINDS]; // the wrapping sum of the 32-bit words
    workload_copy on_host;
    workload_copy on_devices[MOST_DEVICES];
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

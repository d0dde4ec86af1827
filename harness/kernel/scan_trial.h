// One run of a user's scan, or of one of ours on the simulated GPU, against the reference.
#pragma once

#include "harness/base/numbers.h"
#include "harness/kernel/passes.h"
#include "sync/variant.h"

typedef struct {
    uint64_t first_wrong; // the length if there is none
    short_text expected, actual;
    const char *cause; // NULL if it is right
    unsigned group_size;
} scan_trial;

// Sums of the elements must be exact in any order.
sf_status try_user_scan(const user_program *program, const void *elements, uint64_t length,
                        pass_options options, scan_trial *trial);

sf_status try_scan_variant(sf_device *sim, const sf_request *variant, const sf_operator *op,
                           bool is_exclusive, uint64_t length, uint32_t seed, scan_trial *trial);

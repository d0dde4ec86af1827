// A variant's total over an input that arrives in batches, with the reference's beside it.
#pragma once

#include "harness/measure/variant.h"
#include "reduce/reference.h"
#include "reduce/running.h"

typedef struct {
    variant_instance instance; // for the length of the latest piece
    bool is_prepared;
    what_ran ran; // for the first piece
    uint64_t pieces;
    uint64_t depth;
    sf_running running;
    sf_running_reference reference;
    bool wrong; // after checked_total_finish
} checked_total;

checked_total *checked_total_create(const reduction_variant *who, sf_device *device,
                                    const sf_operator *op);
void checked_total_destroy(checked_total *total); // NULL is ignored

sf_status checked_total_add(checked_total *total, const void *const inputs[SF_MAX_INPUTS],
                            uint64_t count);

// Fails if the value does not exist, does not fit, or disagrees with the reference.
sf_status checked_total_finish(checked_total *total, sf_value *value);

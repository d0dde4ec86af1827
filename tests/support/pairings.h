// Which of the many pairings and operators a test runs.
#pragma once

#include "sync/variant.h"

// Under `make test-full`.
bool is_full_run(void);

// Each built-in operator of each type, and then the product of matrices.
size_t operator_count(void);
const sf_operator *operator_at(size_t position);

typedef struct {
    char name[SF_STAGES_NAME_BYTES];
    const sf_stage *stages[SF_STAGE_KINDS];
    const sf_operator *op; // NULL if the device runs it for none; sf_last_error then says why
    unsigned group_size;   // small, so that short inputs take many groups
} pairing;

size_t pairing_count(void);
pairing pairing_at(const sf_device_info *device, size_t position);

// One for each stage, which has partners that the device runs.
size_t stage_count(void);
pairing pairing_around(const sf_device_info *device, size_t stage);

// All pairings in a full run, or else one around each stage and a seeded sample of the rest.
size_t tested_pairing_count(void);
pairing tested_pairing_at(const sf_device_info *device, size_t position);

// With the device's own lanes, even emulated ones. It points into the pairing.
sf_request pairing_request(const sf_device_info *device, const pairing *chosen);

// What `auto` runs where no tuning says otherwise.
#pragma once

#include "sync/variant.h"

// Zero leaves a parameter to the stages. They are those of an sf_request.
typedef struct {
    char stages[SF_STAGES_NAME_BYTES];
    unsigned group_size;
    uint64_t least_items;
    uint64_t wave;
} sf_choice;

// How many groups keep a GPU's memory busy. More would only have more totals to combine.
enum { SF_BUSY_THREADS_PER_UNIT = 1024 };
uint64_t sf_busy_groups(const sf_device_info *device, unsigned group_size);

sf_choice sf_choose_auto(const sf_device_info *device, const sf_operator *op);

// It points into the choice.
sf_request sf_choice_request(const sf_choice *choice);

// SF_UNSUPPORTED if the device cannot run the choice, and SF_INVALID if it breaks a promise of
// `auto`.
sf_status sf_choice_check(const sf_device_info *device, const sf_operator *op,
                          const sf_choice *choice);

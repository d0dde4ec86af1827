// What `auto` runs.
#pragma once

#include "sync/variant.h"

typedef struct {
    char stages[SF_STAGES_NAME_BYTES];
    unsigned group_size;  // 0 for the stages' own default
    uint64_t least_items; // likewise
} sf_choice;

sf_choice sf_choose_auto(const sf_device_info *device, const sf_operator *op);

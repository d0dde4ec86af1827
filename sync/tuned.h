// What `auto` runs.
#pragma once

#include "kernels/runtime/device.h"
#include "sync/operator.h"

typedef struct {
    const char *stages;
    unsigned group_size;  // 0 for the stages' own default
    uint64_t least_items; // likewise
} sf_choice;

sf_choice sf_choose_auto(const sf_device_info *device, const sf_operator *op);

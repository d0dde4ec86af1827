// What a stage needs of a device and of an operator.
#pragma once

#include "sync/catalogue.h"
#include "sync/operator.h"

// SF_UNSUPPORTED with the reason, unless the stage can run there with these lanes.
sf_status sf_stage_check(const sf_stage *stage, const sf_device_info *device, const sf_operator *op,
                         sf_lanes lanes);

// SF_UNSUPPORTED with the reason, unless the device has room for a group of `size` threads, which
// takes that many work-items and bytes of local memory.
sf_status sf_group_check(const sf_device_info *device, unsigned size, unsigned work_items,
                         uint64_t local_bytes);

// In words: one SF_FEATURE_ flag, and what a stage can carry.
const char *sf_feature_text(unsigned feature);
const char *sf_accumulator_kinds_text(sf_accumulator_kinds kinds);

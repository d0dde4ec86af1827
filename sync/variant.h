// From a variant's name to the stages and parameters that a device will run, or the reason why not.
#pragma once

#include "sync/catalogue.h"
#include "sync/operator.h"

// Zero leaves a choice to the library. Whatever is asked for is either used or refused.
typedef struct {
    const char *name; // a short name or LOAD+GROUP+GRID
    unsigned group_size;
    sf_lanes lanes;
    const sf_stage *replacement; // takes the place of the named variant's stage of that kind
    // These size the grid of a load stage that folds many items. A thread gets `least_items` before
    // the grid grows, and it grows to `wave` groups; by default, to those that run at once.
    uint64_t least_items;
    uint64_t wave;
    const char *preamble; // text that comes first in a variant's source; may be NULL
    bool finishes;        // the source also has what leaves a finished result on the device
} sf_request;

typedef struct {
    const sf_stage *stages[SF_STAGE_KINDS];
    sf_lanes lanes;      // SF_LANES_DEFAULT if the group stage uses none
    unsigned warp_width; // 0 likewise
    unsigned group_size; // in threads
    unsigned work_items; // fewer than the threads where one work-item holds a warp
    unsigned slots;      // accumulators of local storage
    uint64_t least_items;
    uint64_t most_items;      // for one thread: the load stage's limit, or the driver's
    uint64_t wave;            // 0 for the groups that run at once
    unsigned groups_per_unit; // that the wave needs at once, if the compiler should know; else 0
    const char *preamble;
    bool finishes;
} sf_variant;

// SF_INVALID unless `name` is a short name or a pairing of stages.
sf_status sf_variant_check_name(const char *name);

// SF_UNSUPPORTED, with the reason, if the device or the operator rules the variant out.
sf_status sf_variant_resolve(const sf_device_info *device, const sf_operator *op,
                             const sf_request *request, sf_variant *variant);

bool sf_variant_bits_repeat(const sf_variant *variant, const sf_operator *op);

sf_status sf_stages_parse(const char *name, const sf_stage *stages[SF_STAGE_KINDS]);

enum { SF_STAGES_NAME_BYTES = 96 };
void sf_stages_name(const sf_stage *const stages[SF_STAGE_KINDS], char name[SF_STAGES_NAME_BYTES]);

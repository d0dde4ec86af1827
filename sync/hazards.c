#include "sync/hazards.h"

#include "sync/schedule.h"

#include <string.h>

#define NO_LOCK_STEP                                                                               \
    "CPU runtimes, and NVIDIA GPUs from Volta on, whose threads need not run in lock-step"
// A volatile struct cannot be copied in CUDA, and the exhibits leave out what keeps the order.
#define EXHIBIT .is_hazard = true, .carries = SF_CARRIES_ONE_WORD, .reorders = true
#define PUBLISHED "common/words.cl", "common/published.cl"

static const sf_hazard hazards[] = {
    {{SF_UNSAFE "volatile-simd", "a warp's tree with volatile instead of a warp sync",
      .on_gpu = "one+simd+recursive"},
     NO_LOCK_STEP,
     .stage = {SF_GROUP, "volatile-simd", EXHIBIT, .warps = SF_ONE_WARP}},
    {{SF_UNSAFE "volatile-hybrid", "the last warp with volatile instead of a warp sync",
      "one+hybrid+recursive", .group_size = 128},
     NO_LOCK_STEP,
     .stage = {SF_GROUP, "volatile-hybrid", EXHIBIT, .warps = SF_WHOLE_WARPS}},
    {{SF_UNSAFE "missing-barrier", "a tree with no barrier between its steps",
      "one+barrier+recursive", .group_size = 128},
     "any device, once a group is more than one warp",
     .stage = {SF_GROUP, "missing-barrier", EXHIBIT}},
    {{SF_UNSAFE "divergent-barrier", "a barrier that only the working threads reach",
      "one+barrier+recursive", .group_size = 128},
     "any device: it is undefined, and may hang, give a wrong sum or seem to work",
     .stage = {SF_GROUP, "divergent-barrier", EXHIBIT},
     .may_hang = true},
    {{SF_UNSAFE "odd-tree", "a halving tree in a group of 100", "one+barrier+recursive",
      .group_size = 100},
     "every device, every time; it is no race",
     .stage = {SF_GROUP, "odd-tree", EXHIBIT, .takes_any_size = true}},
    {{SF_UNSAFE "unfenced-last", "the last group finishes, with no fence", "one+barrier+last",
      .group_size = 128},
     "GPUs and ARM, whose writes can become visible out of order; not x86",
     .stage = {SF_GRID, "unfenced-last", EXHIBIT, .helpers = {PUBLISHED},
               .schedule = &sf_schedule_last}},
    {{SF_UNSAFE "crowded-barrier", "a grid barrier among more groups than run at once",
      "one+barrier+spin", .group_size = 128},
     "every device, once the groups outnumber those that run at once",
     .stage = {SF_GRID, "crowded-barrier", EXHIBIT,
               .helpers = {PUBLISHED, "common/waiting.cl", "common/grid_barrier.cl"},
               .needs = SF_FEATURE_DEVICE_FENCE, .schedule = &sf_schedule_crowded}},
    {{SF_UNSAFE "unpaired-jump", "jumps in place, with the link and the value in two words",
      .on_gpu = "wyllie-async"},
     .breaks_on = "any device that runs two threads at once, now and then"},
};

const sf_hazard *sf_hazard_at(size_t position) {
    return position < SF_COUNT(hazards) ? &hazards[position] : NULL;
}

const sf_hazard *sf_hazard_find(const char *name) {
    for (size_t i = 0; i < SF_COUNT(hazards); i++)
        if (strcmp(hazards[i].variant.name, name) == 0)
            return &hazards[i];
    return NULL;
}

bool sf_is_unsafe(const char *variant) {
    return strncmp(variant, SF_UNSAFE, strlen(SF_UNSAFE)) == 0;
}

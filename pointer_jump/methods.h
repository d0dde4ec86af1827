// The host's half of each algorithm: which steps run, on which buffers. Each fills the job's
// results. SF_INVALID means that the input is at fault; the caller finds out where.
#pragma once

#include "pointer_jump/engine.h"

typedef sf_status sf_jump_method(sf_engine *engine, sf_job job);

sf_jump_method sf_wyllie, sf_wyllie_in_place, sf_wyllie_unpaired, sf_wyllie_in_one_launch,
    sf_wyllie_tiles_first;
sf_jump_method sf_random_mate;

// SF_UNSUPPORTED for a forest.
sf_jump_method sf_sublists;

// For ranks and roots, where sf_can_claim says so.
sf_jump_method sf_claims;
bool sf_can_claim(const sf_device_info *device, sf_type type);

// For any task, on a device that lets loops run. It finds an i64 rank that does not fit by itself.
sf_jump_method sf_splitters;

// These leave their last passes in the plan, and the counters to tell of a fault. They wait only if
// the engine has no capacity. The last sets the job's `round` to its last.
sf_jump_method sf_add_claims, sf_add_splitters;
sf_status sf_add_all_rounds(sf_engine *engine, sf_job *job);

// What suits the device and the task, whatever the input's shape. The facts say which method.
sf_jump_method sf_jump_auto;
sf_status sf_add_auto(sf_engine *engine, sf_job *job);

// Adds the step that finds such a rank, if the engine's are i64.
sf_status sf_add_overflow_check(sf_engine *engine, const sf_job *job);

// Subtree sums. The last only adds passes, like sf_add_auto.
sf_jump_method sf_euler_tour, sf_rake_and_compress, sf_atomic_counters;
sf_status sf_add_euler_tour(sf_engine *engine, sf_job *job);

// Starts each total at its node's weight, and counts in `marks`. SF_UNSUPPORTED if a sum might
// overflow on the way.
sf_status sf_count_children(sf_engine *engine, sf_job *job);

// Copies the input into the job's `nodes`. The next read of the counters tells of stray links.
sf_status sf_load_nodes(sf_engine *engine, sf_job *job);

#define sf_fail_on_cycle() sf_fail(SF_INVALID, "the links form a cycle")

static inline sf_status sf_count_faults(sf_engine *engine) {
    SF_TRY(sf_engine_count(engine));
    return engine->moved[STUCK]
               ? sf_fail(SF_INVALID, "the links form a cycle, or a result does not fit")
               : SF_OK;
}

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

// These two only add passes, and leave the counters to tell of a fault. The second sets the job's
// `round` to its last.
sf_jump_method sf_add_claims;
sf_status sf_add_all_rounds(sf_engine *engine, sf_job *job);

// Chooses among the others by the input's shape, and says which in the facts.
sf_jump_method sf_jump_auto;

// Copies the input into the job's `nodes`. The next read of the counters tells of stray links.
sf_status sf_load_nodes(sf_engine *engine, sf_job *job);

#define sf_fail_on_cycle() sf_fail(SF_INVALID, "the links form a cycle")

// sf_sublists in two parts, between which `auto` may turn away. The survey sets the job's `head`
// if there is a single list.
sf_status sf_survey(sf_engine *engine, sf_job *job, u32 *tails);
sf_status sf_walk_sublists(sf_engine *engine, sf_job job, u32 tails);

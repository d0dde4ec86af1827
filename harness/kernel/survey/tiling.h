// How a kernel shares out its input, from what it reads in a few probes.
#pragma once

#include "harness/kernel/survey/probe.h"

typedef struct {
    launch_shape shape; // of whole tiles in a few groups
    footprint seen;     // in that launch, on numbers
    bool is_idle;       // it reads nothing that could be an input
    bool is_for_one;    // all threads read the same, and have no means to work together
    bool loops;         // a group alone reads to the end of any length
    bool overreaches;   // it reads to a multiple of its length
    bool has_holes, overlaps;
    bool stops_short; // a group reads a dense run, of fewer elements than it has threads
} tiling;

// At the program's group size. The roles of its numbers are set, with at most one ROLE_LENGTH,
// which may turn out to be something else. It fills in the contract's inputs, tile and rules.
sf_status find_tiling(user_program *program, bool are_roles_pinned, tiling *found);

// Only the last step of that, for a contract whose tile is set.
sf_status confirm_tiling(const user_program *program, tiling *found);

bool tiling_is_dense(const tiling *found);
// Whether its reads and its local memory suit the group size. Its results play no part.
bool tiling_fits(const tiling *found);

// The fair serial baseline for a forest: the best plain loop that we know, on one core. It trusts
// its input, and writes straight into its results.
#pragma once

#include "pointer_jump/jump.h"

// For ranks and roots it walks from each node up to one whose result is known, and stores the
// results on the way back. For subtree sums it counts each node's children, and climbs from each
// leaf for as long as it is the last child to arrive. `path` has room for `count` nodes.
void walk_forest(sf_jump_task task, const int32_t *next, const void *weights, int32_t count,
                 void *results, int32_t *path);

// A check of results that follows no path, so it is quick on any shape. A rank is proved by its
// successor's, and a subtree's sum by its children's.
#pragma once

#include "pointer_jump/jump.h"

// For one node or more. False does not mean wrong: the sums may be near the end of their range.
bool sf_jump_is_proved(sf_device *host, sf_jump_task task, const int32_t *next, const void *weights,
                       uint64_t count, const void *results);

// Like sf_jump_compare, which it calls only where the proof does not go through.
sf_status sf_jump_prove(sf_device *host, sf_jump_task task, const int32_t *next,
                        const void *weights, uint64_t count, const void *results,
                        uint64_t *first_wrong);

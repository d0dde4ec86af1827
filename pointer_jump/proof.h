// A check of results that follows no path, so it is quick on any shape. A rank is proved by its
// successor's, and a subtree's sum by its children's.
#pragma once

#include "pointer_jump/jump.h"

// Like sf_jump_compare, which it calls only where the proof does not go through.
sf_status sf_jump_prove(sf_device *host, sf_jump_task task, const int32_t *next,
                        const void *weights, uint64_t count, const void *results,
                        uint64_t *first_wrong);

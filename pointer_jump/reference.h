// The serial solution, which shares no code with the templates. It is the variant `serial`, the
// reference for the others, and what finds the node to name when an input is at fault.
#pragma once

#include "pointer_jump/jump.h"

// `results` may be the weights themselves.
sf_status sf_jump_reference(sf_jump_task task, const int32_t *next, const void *weights,
                            uint64_t count, void *results);

// Gives the first node whose result is wrong, or `count`. With f64 weights a result may be off by
// what the roundings along its path, or in its subtree, allow.
sf_status sf_jump_compare(sf_jump_task task, const int32_t *next, const void *weights,
                          uint64_t count, const void *results, uint64_t *first_wrong);

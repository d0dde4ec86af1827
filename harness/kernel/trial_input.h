// Seeded inputs on which every order of operations gives the same bits, and any slip shows.
#pragma once

#include "harness/kernel/user_program.h"

// For min and max, one element wins: the last with seed 1, the one before it with seed 2, and so
// on. The caller frees the elements.
void *trial_input(const sf_operator *op, uint64_t count, uint32_t seed);
// Likewise, but within what the types of this kernel's input and output can both hold.
void *trial_input_for(const user_program *program, uint64_t count, uint32_t seed);

uint64_t trial_draw(uint32_t seed, uint64_t index);

// The plan that takes a user's kernel from an input of one length down to one value.
#pragma once

#include "harness/kernel/user_program.h"

// A pass at least halves the length.
enum { MOST_PASSES = 32 };

typedef struct {
    const user_program *program;
    uint64_t guard; // elements of poison after each buffer
    unsigned count;
    // Level 0 is the kernel's own copy of the input, if it has one. Pass i writes level i + 1.
    uint64_t lengths[MOST_PASSES + 1];
    sf_plan_buffer levels[MOST_PASSES + 1];
    sf_buffer input;
    sf_device_plan plan;
} user_passes;

// Allocates nothing yet. With no guard, buffers end where their data does, as Oclgrind needs.
sf_status user_passes_plan(const user_program *program, uint64_t length, uint64_t guard,
                           user_passes *passes);
// Frees the buffers, which come back when they are needed.
void user_passes_free(user_passes *passes);

// Gives the kernel its own copy of the input, from the host's memory.
sf_status user_passes_load(user_passes *passes, const void *elements);
sf_status user_passes_poison(user_passes *passes);
// On `input`, or if that is NULL on the copy.
sf_status user_passes_run(user_passes *passes, const sf_buffer *input, sf_accumulator *total);

// What a run did to the poison in its outputs.
typedef struct {
    bool skipped_a_slot;
    bool wrote_past_the_end;
} output_faults;

sf_status user_passes_inspect(const user_passes *passes, output_faults *faults);

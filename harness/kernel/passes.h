// The plan that takes a user's kernel from an input of one length down to one value. The host
// combines what the last pass leaves.
#pragma once

#include "harness/kernel/user_program.h"

// A pass at least halves the length.
enum { MOST_PASSES = 32 };

typedef struct {
    uint64_t guard;       // elements of poison after each buffer; Oclgrind needs there to be none
    uint64_t most_groups; // of a kernel that strides; 0 for one per tile
    bool repeats;         // on its own results until one is left, if they are like its input
} pass_options;

typedef struct {
    const user_program *program;
    uint64_t guard;
    unsigned count;
    launch_shape shapes[MOST_PASSES];
    // Level 0 is the kernel's own copy of the input, if it has one. Pass i writes level i + 1,
    // unless it works in place.
    sf_plan_buffer levels[MOST_PASSES + 1];
    sf_plan_buffer others[SF_MAX_PLAIN_PARAMETERS]; // the factor, and those of zeros
    sf_buffer input;
    sf_device_plan plan;
} user_passes;

// Allocates nothing yet.
sf_status user_passes_plan(const user_program *program, uint64_t length, pass_options options,
                           user_passes *passes);
// Frees the buffers, which come back when they are needed.
void user_passes_free(user_passes *passes);

// Gives the kernel its own copy of the input, from the host's memory. A dot product gets two
// inputs, whose products are these elements.
sf_status user_passes_load(user_passes *passes, const void *elements);
sf_status user_passes_poison(user_passes *passes);
// On `input`, or if that is NULL on the copy.
sf_status user_passes_run(user_passes *passes, const sf_buffer *input, sf_accumulator *total);

// What a run did to the poison in its outputs.
typedef struct {
    bool skipped_a_slot;
    bool wrote_past_the_end;
} output_faults;

// Loads, poisons, runs and looks at the poison.
sf_status user_passes_try(const user_program *program, const void *elements, uint64_t length,
                          pass_options options, sf_value *result, output_faults *faults);
// Likewise for a scan, whose results get the type that those of sf_scan have.
sf_status user_passes_scan(const user_program *program, const void *elements, uint64_t length,
                           pass_options options, void *results, output_faults *faults);

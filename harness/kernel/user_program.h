// A user's kernel, compiled for one device, with a role for each of its parameters.
#pragma once

#include "harness/kernel/kernel_file.h"
#include "kernels/runtime/plain_kernel.h"
#include "sync/operator.h"
#include "sync/plan.h"

typedef enum { ROLE_INPUT, ROLE_OUTPUT, ROLE_LENGTH, ROLE_SCRATCH, ROLES } parameter_role;

enum { NO_PARAMETER = -1 };

typedef struct {
    sf_plain_kernel plain;
    bool is_rejected; // by the compiler, whose log is then the message
    const sf_operator *op;
    unsigned group_size;
    unsigned items;
    int positions[ROLES];
} user_program;

sf_status user_program_check(const kernel_file *file, const sf_device_info *device,
                             const sf_operator *op);

// T is the operator's type. A kernel that writes out another is refused, unless `follows_pointer`
// lets it decide. Release the program even if this fails.
sf_status user_program_build(const kernel_file *file, sf_device *device, const sf_operator *op,
                             bool follows_pointer, user_program *program);
void user_program_release(user_program *program);

// The elements of one group.
uint64_t user_program_tile(const user_program *program);

// One pass, which leaves a result per group.
sf_status user_program_add_pass(const user_program *program, sf_device_plan *plan,
                                const sf_buffer *input, uint64_t count, const sf_buffer *output);

// A user's kernel, compiled for one device, with its contract.
#pragma once

#include "harness/kernel/kernel_file.h"
#include "harness/kernel/source/kernel_text.h"
#include "sync/plan.h"

typedef struct {
    const kernel_file *file;
    sf_device *device;
    kernel_contract contract;
    sf_plain_kernel plain;
    const char *all_names; // of the file's kernels, parted by semicolons; NULL if not known
    const char *source;    // interned: all that `plain` was made from
    bool is_rejected;      // by the compiler, whose log is then the message
    bool takes_group_size; // when it is compiled
    bool is_template;
    bool has_rows;         // of threads, perhaps
    unsigned most_threads; // that it declares; 0 if it does not
    stated_launch launched;
    const sf_operator *op; // a dot product or a scan counts as a sum
} user_program;

sf_status user_program_check(const kernel_file *file, const sf_device_info *device,
                             const sf_operator *op);

// These are the steps of a build, for a survey. Set the first three fields, and compile again
// after a change to the contract. Settling fills what is open in it from the declarations.
sf_status user_program_compile(user_program *program);
sf_status user_program_settle(user_program *program);
// Whether the parameters are few enough, and suit their roles if those are set.
sf_status user_program_check_roles(const user_program *program);

// Release the program even if this fails.
sf_status user_program_build(const kernel_file *file, const kernel_contract *contract,
                             sf_device *device, user_program *program);
void user_program_release(user_program *program);

// For ROLE_OUTPUT, that is the input if it works in place.
const sf_parameter *user_program_parameter(const user_program *program, parameter_role role);
bool user_program_mixes_types(const user_program *program); // of its input and output

// `buffers` has one for each global pointer, by its position.
sf_status user_program_add_pass(const user_program *program, sf_device_plan *plan,
                                launch_shape shape, const sf_buffer *const *buffers);

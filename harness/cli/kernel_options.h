// The options that go with a user's kernel.
#pragma once

#include "harness/cli/options.h"
#include "harness/kernel/kernel_file.h"

// And --group-size, which variants take too.
#define KERNEL_OPTIONS                                                                             \
    OPTION_KERNEL, OPTION_DEFINE, OPTION_INCLUDE, OPTION_ITEMS, OPTION_GROUPS, OPTION_LENGTHS,     \
        OPTION_RESULT, OPTION_PARAMETERS

// The name of one of those that is given; or NULL.
const char *any_kernel_option(const command_line *line);

// The first sets up the file and reads nothing. Release the file even if the second fails.
sf_status option_kernel_pins(const command_line *line, kernel_file *file);
sf_status read_kernel_file(const char *path, kernel_file *file);

// Both. With no path it leaves the file empty, and refuses those options.
sf_status option_kernel_file(const command_line *line, const char *path, kernel_file *file);

// --device, or else the first device that speaks the file's language. NULL if there is neither.
const char *option_device_for(const command_line *line, const kernel_file *file);

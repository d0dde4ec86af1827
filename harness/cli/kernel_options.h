// The options that go with a user's kernel: --kernel, --items and --group-size.
#pragma once

#include "harness/cli/options.h"
#include "harness/kernel/kernel_file.h"

// With no path it leaves the file empty, and refuses --kernel and --items. Release the file even if
// this fails.
sf_status option_kernel_file(const command_line *line, const char *path, kernel_file *file);

// --device, or else the first device that speaks the file's language. NULL if there is neither.
const char *option_device_for(const command_line *line, const kernel_file *file);

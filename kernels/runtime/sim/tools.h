// The programs that the simulated GPU needs: g++, and addr2line, which comes with it.
#pragma once

#include "kernels/runtime/disk_cache.h"
#include "kernels/runtime/status.h"

// SYNCFOLD_CXX, or else g++.
const char *sf_sim_compiler(void);

// Finds a program on the path. `path` may be NULL.
bool sf_sim_find_tool(const char *program, char *path);

// The names under which a tool finds the two files that are given to it, and the one that it makes.
#define SF_SIM_FIRST_FILE "/proc/self/fd/0"
#define SF_SIM_SECOND_FILE "/proc/self/fd/3"
#define SF_SIM_MADE_FILE "/proc/self/fd/4"

// Runs a tool to its end. `made` gets its standard output, or the file that it made, with a zero
// after it. If the tool fails, this gives SF_DEVICE_ERROR, and `made` has its messages instead.
sf_status sf_sim_run_tool(const char *const *arguments, sf_image first, sf_image second,
                          sf_image *made);

// A file in memory; negative if there is no room for one.
int sf_sim_memory_file(sf_image content);

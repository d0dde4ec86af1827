// The limits on this process's memory: those of its control groups and their ancestors, version 1
// or 2, and `ulimit -v` and `ulimit -d`.
#pragma once

#include <stdint.h>

// UINT64_MAX where there is no limit.
typedef struct {
    uint64_t limit; // the lowest
    uint64_t left;  // what can still be allocated under all of them, just now
} sf_memory_room;

sf_memory_room sf_memory_limits(void);

// The control groups alone. `memberships` is a file like /proc/self/cgroup, and `root` is where
// they are mounted.
sf_memory_room sf_control_group_limits(const char *memberships, const char *root);

// The number that follows `label` at the start of a line, as the kernel's files have them; else
// `otherwise`.
uint64_t sf_labelled_number(const char *folder, const char *name, const char *label,
                            uint64_t otherwise);

// A runtime that lacks disk or memory rarely says so: it crashes, offers no device, or rejects a
// right kernel. These look for such a cause. Their texts last until the next call.
#pragma once

#include <stdbool.h>

// Which of the folders that runtimes compile in has no room; NULL if all have.
const char *disk_shortage(void);

// The ulimit under which allocations fail; NULL if there is none. It allocates nothing.
const char *memory_ulimit(void);

// Whether there is such a ulimit, and after `bytes` more a runtime's compiler might run into it.
bool is_near_memory_ulimit(double bytes);

// Prints a runtime's failure, with either of those if it applies.
void note_runtime_failure(const char *message);

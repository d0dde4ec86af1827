// What the command does about the descriptors that it is given, and the signals that end it.
#pragma once

#include "kernels/runtime/status.h"

// First of all. Afterwards no file can take the number of a closed standard descriptor, a write
// past `ulimit -f` fails like one to a full disk, and a signal that ends the command leaves neither
// a process nor a draft.
void guard_process(void);

// Ends our processes and removes the open draft. Safe in the handler of a signal.
void leave_nothing_behind(void);

// One more thing for it to do, which must be as safe. NULL for none.
void set_clean_up(void (*function)(void));

// The message goes to standard error if a signal ends the command. NULL for none.
void set_farewell(const char *message);

// For a command whose work is its files: a reader that has left is then no reason to stop.
void outlive_readers(void);

// Fails if standard output was not written, unless nobody reads it and the command outlives that.
sf_status check_standard_output(void);

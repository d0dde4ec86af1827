// The state of the machine when a sample starts.
#pragma once

#include "kernels/runtime/device.h"

// Asks PoCL, through the environment, to pin its threads. Left alone, they often wake on the same
// core, which costs every OpenCL cell tens of microseconds.
void ask_runtimes_to_pin(void);

// Returns once this process's other threads sleep. OpenMP's spin for a while after their work, and
// would take a core from the next variant.
void wait_for_quiet(void);

// Left alone, they spin for milliseconds, and the caches are cold when that wait is over.
void dismiss_host_threads(void);

// Whether an upload finds used pages or has to fault in fresh ones, at several times the cost,
// would otherwise depend on what the previous cell left in the heap.
void return_free_memory(void);

// Pushes the input out of the device's caches. `ballast` starts out zeroed, and is the caller's to
// free.
sf_status evict_caches(sf_device *device, sf_buffer *ballast);

// Gives a GPU some 100 us of other work. Its clock then sees the next launches back to back,
// without the host's time to make them. `word` is like the ballast.
sf_status delay_queue(sf_device *device, sf_buffer *word);

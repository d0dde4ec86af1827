// The stand-in driver: NVIDIA's driver API, on top of the simulated GPU. Its exports take their
// names and types from the toolkit's cuda.h. It serves one thread, and has one device.
//
// It is as strict as the documentation: work waits until something synchronizes, the host cannot
// touch device memory, fresh memory is poisoned, and a failed kernel ruins the context. Like a GPU,
// it says nothing about a race.
//
// Settings, from the environment:
//   SIMULATOR_VERSION       of CUDA, such as 12040; that of the toolkit
//   SIMULATOR_ARCHITECTURE  90
//   SIMULATOR_MEMORY_MIB    1024, of which a quarter is in use by others
//   SIMULATOR_NVRTC_FAILS   if it is set, nothing compiles
//   SIMULATOR_LOG           a file that the log is added to
//   SIMULATOR_WATCHDOG      if it is set, the GPU says that it drives a display
#pragma once

#include "kernels/runtime/backend.h"
#include "kernels/runtime/sim/module.h"

#include <cuda.h>

enum {
    MAX_BLOCK = 1024,
    MULTIPROCESSORS = 2,
    THREADS_PER_MULTIPROCESSOR = 2048,
    MOST_BLOCKS_PER_MULTIPROCESSOR = SF_SIM_RESIDENT_BLOCKS / MULTIPROCESSORS,
    MAX_CLUSTER = 8,
};

#define TRY(call)                                                                                  \
    do {                                                                                           \
        CUresult tried = (call);                                                                   \
        if (tried != CUDA_SUCCESS)                                                                 \
            return tried;                                                                          \
    } while (0)

extern sf_device *simulated_gpu; // from cuInit on

// Fails unless the context is current and unharmed.
CUresult check_context(void);
void ruin_context(CUresult error);
// Prints why the simulated GPU failed, which a CUresult cannot say, and returns `error`.
CUresult explain(CUresult error);

// The log has a letter for each call that costs time.
enum {
    LOG_ALLOCATION = 'A',
    LOG_LAUNCH = 'L',
    LOG_REPLAY = 'G',
    LOG_WAIT = 'W', // for a stream or a context
    LOG_UPLOAD = 'U',
    LOG_PINNED_UPLOAD = 'P',
    LOG_DOWNLOAD = 'D',
    LOG_CLOCK = 'E', // an event with a time
};
void log_call(char letter);
// Returns it, and starts a new one.
const char *simulator_take_log(void);

// With pinned memory on the host's side, a copy waits in the queue like any work.
CUresult queue_copy(void *target, const void *source, size_t bytes, bool is_pinned,
                    CUstream stream);

// Runs the work that has been queued.
CUresult drain_queue(void);
CUresult check_stream(CUstream stream);

// Device memory is open only for a kernel or a copy.
void open_memory(void);
void close_memory(void);
bool is_allocated(CUdeviceptr address, size_t bytes);

struct CUfunc_st {
    sf_kernel kernel; // with the launch bounds as its largest group
    const syncfold_kernel *described;
};

// A stand-in for NVIDIA's driver that runs kernels on the CPU. Its exports take their names and
// types from the toolkit's cuda.h. It serves one thread, and has one device.
//
// It is as strict as the documentation: work waits until something synchronizes, the host cannot
// touch device memory, fresh memory is poisoned, and a failed kernel ruins the context.
//
// Settings, from the environment:
//   SIMULATOR_SEED          of the order in which blocks and threads run; 1
//   SIMULATOR_VERSION       of CUDA, such as 12040; that of the toolkit
//   SIMULATOR_ARCHITECTURE  90
//   SIMULATOR_MEMORY_MIB    1024, of which a quarter is in use by others
#pragma once

#include "tests/cuda/simulator/kernel_abi.h"

#include <cuda.h>
#include <stdbool.h>

enum {
    WARP = 32,
    MAX_BLOCK = 1024,
    MULTIPROCESSORS = 3,
    THREADS_PER_MULTIPROCESSOR = 2048,
    MOST_BLOCKS_PER_MULTIPROCESSOR = 32,
    MAX_CLUSTER = 8,
    MAX_DYNAMIC_SHARED_BYTES = 48 << 10,
    POISON_BYTE = 0xfd
};

#define TRY(call)                                                                                  \
    do {                                                                                           \
        CUresult tried = (call);                                                                   \
        if (tried != CUDA_SUCCESS)                                                                 \
            return tried;                                                                          \
    } while (0)

long setting(const char *name, long usual);

// Fails unless the context is current and unharmed.
CUresult check_context(void);
CUresult ruin_context(CUresult error);

// Runs the work that has been queued.
CUresult drain_queue(void);
CUresult check_stream(CUstream stream);

// Opens device memory for a kernel or a copy. Closing it fails if something wrote past an end.
void open_memory(void);
CUresult close_memory(void);
bool is_allocated(CUdeviceptr address, size_t bytes);

struct CUfunc_st {
    const simulated_kernel *kernel;
    char *const *shared_memory_bounds;
    struct CUfunc_st *next;
    bool has_dynamic_shared; // somewhere in its module
};

extern simulated_machine the_machine;

typedef struct {
    simulated_dim grid, block;
    bool cooperative;
    unsigned cluster_size; // 0 for none
} launch_shape;

CUresult run_grid(CUfunction function, launch_shape shape, void **arguments);

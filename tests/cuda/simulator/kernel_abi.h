// Between the simulated driver and a kernel that was compiled for the CPU. No header is included
// here, as the kernels' own source has none.
#pragma once

typedef struct {
    unsigned x, y, z;
} simulated_dim;

// The driver fills one in for each module.
typedef struct {
    simulated_dim thread, block, block_size, grid_size;
    void (*block_barrier)(void);
    void (*warp_barrier)(unsigned mask);
    unsigned (*read_lane)(unsigned mask, unsigned word, unsigned lane);
    void (*give_way)(void); // lets any other thread run
    void (*misaligned)(void);
    void (*grid_barrier)(void);
    void (*cluster_barrier)(void);
    void *(*in_cluster_member)(const void *shared, unsigned member);
} simulated_machine;

enum { SIMULATED_MAX_ARGUMENTS = 16, SIMULATED_ARGUMENT_BYTES = 64 };

// A module exports one for each kernel, as `described_NAME`.
typedef struct {
    void (*call)(void **arguments);
    unsigned max_threads; // from its launch bounds
    unsigned argument_count;
    unsigned argument_bytes[SIMULATED_MAX_ARGUMENTS];
} simulated_kernel;

// What the simulated NVRTC hands out as a cubin: this, then a shared library.
typedef struct {
    char magic[8];
    int architecture;
    int is_ptx;
    unsigned long library_bytes;
} simulated_image;

#define SIMULATED_MAGIC "simcuda"

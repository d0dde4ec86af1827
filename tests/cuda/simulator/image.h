// What the stand-in NVRTC hands out as a cubin. The driver compiles its text for the simulated GPU.
#pragma once

#include <stdbool.h>

#define IMAGE_MAGIC "stand-in"

enum { MOST_KERNELS = 32 };

typedef struct {
    char magic[sizeof IMAGE_MAGIC];
    int architecture;
    bool is_ptx;
    struct {
        char name[64];
        unsigned max_threads; // from its launch bounds
    } kernels[MOST_KERNELS];
    char text[];
} module_image;

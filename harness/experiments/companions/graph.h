// The inputs of `paths`, and their shortest distances by other means than Floyd-Warshall.
#pragma once

#include "harness/experiments/arrays.h"

// The matrices are `pitch` by `pitch`. The nodes that pad them have no edges.
typedef struct {
    uint32_t nodes;
    uint32_t pitch;
    int32_t no_path;
    shared_array weights;
    shared_array distances;
    int64_t total; // of the distances, less the padding
} graph;

// Set the first three fields before either. Close it even if this fails.
sf_status graph_open_published(graph *self, sf_device *host);
sf_status graph_open_random(graph *self, sf_device *host, uint64_t seed);
void graph_close(graph *self);

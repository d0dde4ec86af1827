// A search forgives the loss of any element but its winner. So its known input is a plateau, and
// each run gets one element that beats it, at another place.
#pragma once

#include "harness/experiments/workload.h"

// The ends and the middle, and then seeded places.
enum { NEEDLE_CHECKS = 8 };

typedef struct {
    sf_buffer places[2];
    int64_t covered[2];
    unsigned planted;
    unsigned runs;
    sf_reference answer;
} needle;

// `copy` holds the known input, and does so again once the needle is pulled.
sf_status needle_plant(needle *self, const workload *input, const sf_buffer *copy);
sf_status needle_pull(needle *self);

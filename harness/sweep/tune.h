// The search for the fastest safe variant of one operator, type and size.
#pragma once

#include "sync/auto.h"

typedef struct {
    sf_choice winner;
    double winner_ns;
    double untuned_ns; // in the same turns
    size_t candidates;
    size_t wrong; // among them; each has had a note
} search_result;

sf_status search_fastest(sf_device *device, sf_device *host, const sf_operator *op, uint64_t count,
                         search_result *result);

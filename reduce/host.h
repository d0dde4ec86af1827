// The variants that run on the host with no kernel.
#pragma once

#include "sync/operator.h"

typedef struct {
    uint64_t tasks;
    uint64_t task_elements;
    uint64_t depth;
} sf_host_layout;

typedef struct {
    const char *name;
    const char *lesson;
    sf_host_layout (*lay_out)(const sf_operator *op, uint64_t count);
    // `totals` has an accumulator per task, and the result comes back in the first.
    void (*run)(const sf_operator *op, const sf_host_layout *layout, const void *const *inputs,
                uint64_t count, void *totals);
} sf_host_variant;

// NULL past the last, or for an unknown name.
const sf_host_variant *sf_host_variant_at(size_t position);
const sf_host_variant *sf_host_variant_find(const char *name);

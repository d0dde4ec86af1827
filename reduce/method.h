// What a variant's name comes to on one device.
#pragma once

#include "reduce/host.h"
#include "reduce/sums.h"
#include "sync/auto.h"

// Variants that are a way to sum floats more accurately, on any device.
typedef struct {
    const char *name;
    const char *lesson;
} sf_accurate_sum;

// NULL past the last, or for an unknown name.
const sf_accurate_sum *sf_accurate_sum_at(size_t position);
const sf_accurate_sum *sf_accurate_sum_find(const char *name);

// It points into itself, so it must not be copied.
typedef struct {
    enum { SF_BY_KERNELS, SF_ON_HOST, SF_EXACTLY } kind;
    const sf_operator *op;        // the one asked for, or that of `parts`
    const sf_sum_in_parts *parts; // may be NULL
    bool is_compensated;
    const sf_host_variant *host;
    sf_request request;
    sf_choice winner;
    bool is_tuned;
} sf_method;

// SF_UNSUPPORTED, with the reason, if the device or the operator rules it out. `count` may be 0.
sf_status sf_method_choose(const sf_device_info *device, const sf_operator *op,
                           const sf_request *request, uint64_t count, sf_method *method);

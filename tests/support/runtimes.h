// What each runtime must support, and so which variants must run on it. The rules here are stated
// apart from the library's, so that a variant which declines by mistake fails its tests.
#pragma once

#include "sync/variant.h"

typedef struct {
    const char *pattern; // of "DRIVER; DEVICE"
    unsigned features;   // a newer version may have more
    sf_lanes lanes;      // SF_LANES_DEFAULT if any will do
    bool may_be_faulty;
} runtime;

// NULL past the last, or for a device that has no row.
const runtime *runtime_at(size_t position);
const runtime *runtime_of(const sf_device_info *device);

// Fails if the device lacks one that its runtime must have.
bool has_features(const sf_device_info *device, unsigned features);

static inline unsigned features_of_type(sf_type type) {
    return type == SF_F64 ? SF_FEATURE_F64 : 0;
}

// Whether the stage takes the operator on some device, and what that device must have.
bool stage_takes(const sf_stage *stage, const sf_operator *op);
unsigned features_of_stage(const sf_stage *stage, const sf_operator *op);

// Returns whether a check gave SF_OK, and fails unless it did so exactly where it should have.
bool is_accepted(const sf_device_info *device, sf_status status, bool should_be, const char *what);

// Likewise, for a reduction. If it is declined, sf_last_error says why.
bool variant_runs(const sf_device_info *device, const sf_operator *op, const sf_request *request);

// These two also skip the test, as expected, if they return false.
bool needs_variant(const sf_device_info *device, const sf_operator *op, const sf_request *request);
bool needs_type(const sf_device_info *device, sf_type type);

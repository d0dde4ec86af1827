// What a variant's name comes to on one device.
#pragma once

#include "reduce/sums.h"
#include "sync/auto.h"

typedef struct sf_builder sf_builder;

// A variant that is no pairing of stages: a loop of the host's, or a more accurate way to sum.
typedef struct {
    const char *name;
    const char *lesson;
    const sf_builder *on_host;
    const sf_builder *on_device; // NULL if it runs on the host alone
    // For floats, in place of the operator that was asked for. May be NULL.
    const sf_sum_in_parts *(*parts_for)(const sf_operator *op);
    // If not NULL, the only operators that it serves. It leaves their integers to `auto`.
    const char *operators[2];
} sf_algorithm;

// NULL past the last, or for an unknown name.
const sf_algorithm *sf_algorithm_at(size_t position);
const sf_algorithm *sf_algorithm_find(const char *name);

// If it is tuned, its request points at its own winner.
typedef struct {
    const sf_builder *builder;
    const sf_operator *op;        // the one asked for, or that of `parts`
    const sf_sum_in_parts *parts; // may be NULL
    sf_request request;
    sf_choice winner;
    bool is_tuned;
    bool may_replay; // a pairing of stages runs as it is named, so that pairings compare
} sf_method;

// SF_UNSUPPORTED, with the reason, if the device or the operator rules it out. `count` may be 0.
sf_status sf_method_choose(const sf_device_info *device, const sf_operator *op,
                           const sf_request *request, uint64_t count, sf_method *method);

// The chain of plain roundings that is as accurate as `depth` of the method's own additions.
static inline uint64_t sf_depth_of(const sf_method *method, uint64_t depth) {
    return method->parts && method->parts->depth_of ? method->parts->depth_of(depth) : depth;
}

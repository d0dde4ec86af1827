// Whatever can be a column of a reduction table: one of our variants, a peer, or a guest.
#pragma once

#include "reduce/piece_plan.h"

#include <jansson.h>

typedef struct contender contender;

// A contender set up for one device, operator and length.
typedef struct {
    const contender *who;
    sf_device *device;
    const sf_operator *op;
    uint64_t count;
    void *state;
    uint64_t depth;
    bool bits_repeat;
    const sf_long_sum *exact_sum; // of the latest run, if it keeps one
} entrant;

typedef struct {
    sf_status (*check)(const contender *who, const sf_device_info *device, const sf_operator *op);
    // Says in `ran` what will really run. `release` follows even if it fails.
    sf_status (*prepare)(entrant *self, json_t *ran);
    sf_status (*poison)(entrant *self);
    sf_status (*run)(entrant *self, const sf_buffer *inputs, sf_accumulator *total);
    void (*free_scratch)(entrant *self); // may be NULL
    void (*release)(entrant *self);
    // May be NULL. It comes untimed before a run on inputs that the run must leave as they are.
    sf_status (*copy_inputs)(entrant *self, const sf_buffer *inputs);
} contender_functions;

struct contender {
    const char *name;
    const char *lesson;
    const contender_functions *functions;
    const char *backend; // the only one that it runs on; NULL for any
    bool is_peer;
    sf_request request; // for our variants
    const void *detail; // for the others
};

extern const contender_functions plan_functions;

// `name` must outlive the result.
sf_status contender_find(const char *name, contender *found);
bool contender_runs_on_host(const contender *who);

// The names of all of them, for listing.
json_t *contender_names(void);

// Adds a contender that is not part of the product. It must outlive its use.
void contender_add_guest(const contender *guest);

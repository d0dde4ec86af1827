// An experiment lists its cells, and says how each is run. The supervisor calls the first four
// functions and opens no device; a worker calls the rest.
#pragma once

#include "harness/measure/cell.h"

// What the user narrowed a sweep to. NULL leaves it to the experiment.
typedef struct {
    json_t *sizes; // ascending
    json_t *variants;
    json_t *types;
    json_t *timings;
    json_t *shapes;
    json_t *ops;
    const char *load;
    const char *cache;
    const char *user_kernel; // the user's kernel, a column beside the usual variants
    bool is_full;            // no time budget, so the default grid may be larger
    bool is_named;           // the user named the experiments
} sweep_grid;

typedef struct companion companion;

typedef struct {
    const char *name;
    const char *summary;
    double share_seconds; // of the default sweep's 15 minutes
    uint64_t largest_size;
    unsigned usual_repeat;    // unless the user gives one; 0 to sample until the median is settled
    bool has_many_cells;      // in a batch, so that each is sampled for less time
    bool needs_fresh_workers; // one for each batch, and not only one for the experiment

    bool (*knows_variant)(const char *name);
    // Appends keys, with the cells that share an input next to each other. `device` is as
    // device_json gives it.
    void (*list_cells)(const sweep_grid *grid, const json_t *device, json_t *keys);
    // A required cell runs even if the experiment's share of time is spent. NULL if all are.
    bool (*is_required)(const json_t *key);
    // NULL, like the next two, if the cells have no input.
    double (*host_bytes_needed)(const json_t *key, const json_t *device);

    // `close_batch` follows even if `open_batch` fails.
    sf_status (*open_batch)(const json_t *key, sf_device *host, uint64_t seed, void **shared);
    void (*close_batch)(const json_t *key, void *shared);
    const cell_functions *(*functions_for)(const json_t *key);

    const companion *companion; // NULL for those of the default sweep
} experiment;

// NULL past the last, or for an unknown name.
const experiment *experiment_at(size_t position);
const experiment *experiment_find(const char *name);

bool experiment_knows_variant(const experiment *study, const char *name);
// The chosen device is the first of `devices`, and only a companion looks at the others.
void experiment_list_cells(const experiment *study, const sweep_grid *grid, const json_t *devices,
                           json_t *keys);

// A peer or a hazard that is wrong or fails is a finding, and so is what the race detector says.
// It is no failure of ours.
bool cell_may_fail(const json_t *key);
bool cell_is_required(const json_t *key);

// For list_cells. A batch is a key without its variant and device.
#define ROOF_VARIANT "roof"
#define CONDITION_PARAMETER "log10_condition"
// A new array of one for each combination of `lists`, which holds timings, ops, types and sizes.
json_t *list_batches(const char *name, const sweep_grid *grid, const json_t *lists);
void add_key(const json_t *batch, const char *variant, const char *device, json_t *keys);
// A CPU device shares the host's roof.
void add_roof_keys(const json_t *batch, const json_t *device, json_t *keys);
// A new reference to one of them. Takes `usual` over.
json_t *given_or(json_t *given, json_t *usual);
// Whether the name is in the list, or there is no list.
bool list_admits(const json_t *list, const char *name);

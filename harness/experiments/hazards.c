// `hazards`: each hazard and its safe twin on the device, and under the race detector. The
// detector's rows have the device "host".
#include "sync/hazards.h"
#include "harness/base/support.h"
#include "harness/experiments/detector_cell.h"
#include "harness/experiments/reductions.h"
#include "pointer_jump/jump.h"

static const experiment *owner_of(const json_t *key) {
    return experiment_find(field_is(key, "op", "rank") ? "rank" : "sync");
}

static void add_batch(const sweep_grid *grid, json_t *size, bool jumps, const json_t *device,
                      json_t *keys) {
    json_t *batch =
        json_pack("{s:s, s:s, s:s, s:O, s:s, s:s, s:o}", "experiment", "hazards", "op",
                  jumps ? "rank" : "sum", "type", "i32", "n", size, "timing", "resident", "cache",
                  "warm", "params", jumps ? json_pack("{s:s}", "shape", "random") : json_object());
    json_t *names = json_object();
    const sf_hazard *hazard;
    for (size_t i = 0; (hazard = sf_hazard_at(i)); i++) {
        if (jumps == !hazard->stage.name && list_admits(grid->variants, hazard->variant.name)) {
            json_object_set_new(names, hazard->variant.name, json_null());
            json_object_set_new(names, hazard->variant.on_gpu, json_null());
        }
    }
    for (void *name = json_object_iter(names); name; name = json_object_iter_next(names, name)) {
        add_key(batch, json_object_iter_key(name), text_field(device, "id"), keys);
        add_key(batch, json_object_iter_key(name), "host", keys);
    }
    json_decref(names);
    json_decref(batch);
}

static void list_cells(const sweep_grid *grid, const json_t *device, json_t *keys) {
    if (!admits_kernel_study(grid, device) || grid->load || !list_admits(grid->ops, "sum") ||
        !list_admits(grid->types, "i32") || !list_admits(grid->timings, "resident") ||
        (grid->cache && grid->cache[0] != 'w'))
        return;
    json_t *sizes = given_or(grid->sizes, json_pack("[i]", 1 << 20));
    for (size_t i = 0; i < 2 * json_array_size(sizes); i++)
        add_batch(grid, json_array_get(sizes, i / 2), i % 2, device, keys);
    json_decref(sizes);
}

static bool knows_variant(const char *name) { return sf_hazard_find(name); }

static double host_bytes_needed(const json_t *key, const json_t *device) {
    return owner_of(key)->host_bytes_needed(key, device);
}

static sf_status open_batch(const json_t *key, sf_device *host, uint64_t seed, void **shared) {
    return owner_of(key)->open_batch(key, host, seed, shared);
}

static void close_batch(const json_t *key, void *shared) {
    owner_of(key)->close_batch(key, shared);
}

static const cell_functions *functions_for(const json_t *key) {
    return field_is(key, "device", "host") ? &detector_cell : owner_of(key)->functions_for(key);
}

const experiment hazards_experiment = {
    .name = "hazards",
    .summary = "unsafe kernels beside their safe twins, here and under the race detector",
    .share_seconds = 30,
    .largest_size = SF_MAX_NODES,
    .has_many_cells = true,
    .knows_variant = knows_variant,
    .list_cells = list_cells,
    .host_bytes_needed = host_bytes_needed,
    .open_batch = open_batch,
    .close_batch = close_batch,
    .functions_for = functions_for,
};

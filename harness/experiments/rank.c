// `rank`: list ranking, from Wyllie's jumping to work-efficient methods, beside the serial chase.
#include "harness/base/support.h"
#include "harness/experiments/experiment.h"
#include "harness/experiments/rank_cells.h"
#include "sync/hazards.h"

#include <stdlib.h>
#include <string.h>

enum { K = 1 << 10, M = 1 << 20 };

static bool knows_variant(const char *name) {
    return strcmp(name, CHASE_VARIANT) == 0 || sf_jump_variant_find(name);
}

static bool only_on_host(const char *name) {
    return strcmp(name, CHASE_VARIANT) == 0 || sf_jump_variant_find(name)->on_host;
}

static json_t *default_variants(const json_t *device) {
    json_t *names = json_array();
    const sf_device_info host = {.id = "host"};
    const sf_jump_lesson *variant;
    for (size_t i = 0; (variant = sf_jump_variant_at(i)); i++)
        if (!sf_is_unsafe(variant->name) &&
            (!field_is(device, "id", "host") ||
             sf_jump_check(&host, SF_RANKS, variant->name) == SF_OK))
            json_array_append_new(names, json_string(variant->name));
    json_array_append_new(names, json_string(CHASE_VARIANT));
    return names;
}

static void add_batch(json_t *batch, const json_t *variants, const json_t *device, json_t *keys) {
    for (size_t i = 0; i < json_array_size(variants); i++) {
        const char *name = json_string_value(json_array_get(variants, i));
        if (!knows_variant(name))
            continue;
        add_key(batch, name, only_on_host(name) ? "host" : text_field(device, "id"), keys);
        if (strcmp(name, "auto") == 0 && !field_is(device, "id", "host"))
            add_key(batch, name, "host", keys);
    }
    add_roof_keys(batch, device, keys);
    json_decref(batch);
}

static json_t *default_sizes(const shape *form, bool is_full) {
    if (is_full || form == shape_at(0))
        return json_pack("[iiiiii]", 32 * K, 256 * K, M, 4 * M, 32 * M, 255 * M);
    return json_pack("[ii]", 32 * K, M);
}

static void list_cells(const sweep_grid *grid, const json_t *device, json_t *keys) {
    if (grid->ops || grid->load || !list_admits(grid->timings, "resident") ||
        !list_admits(grid->types, "i32"))
        return;
    json_t *variants = given_or(grid->variants, default_variants(device));
    const shape *form;
    for (size_t position = 0; (form = shape_at(position)); position++) {
        json_t *sizes = given_or(grid->sizes, default_sizes(form, grid->is_full));
        for (size_t i = 0;
             i < json_array_size(sizes) && list_admits(grid->shapes, shape_name(form)); i++)
            add_batch(json_pack("{s:s, s:s, s:s, s:O, s:s, s:s, s:{s:s}}", "experiment", "rank",
                                "op", "rank", "type", "i32", "n", json_array_get(sizes, i),
                                "timing", "resident", "cache", grid->cache ? grid->cache : "warm",
                                "params", "shape", shape_name(form)),
                      variants, device, keys);
        json_decref(sizes);
    }
    json_decref(variants);
}

static const shape *shape_of(const json_t *key) {
    return shape_find(text_field(json_object_get(key, "params"), "shape"));
}

static bool is_auto_or_roof(const json_t *key) {
    return field_is(key, "variant", "auto") || field_is(key, "variant", ROOF_VARIANT);
}

static bool is_required(const json_t *key) {
    uint64_t n = count_field(key, "n");
    return n <= M || is_auto_or_roof(key) || (field_is(key, "variant", "wyllie") && n <= 4 * M) ||
           (field_is(key, "variant", CHASE_VARIANT) && n <= 32 * M);
}

// Of the whole batch, with a copy of the results and of the scratch for the host and for a CPU
// device.
static double host_bytes_needed(const json_t *key, const json_t *device) {
    bool needs_scratch = !shape_is_list(shape_of(key)) ||
                         !(is_auto_or_roof(key) || field_is(key, "variant", "sublists") ||
                           field_is(key, "variant", CHASE_VARIANT));
    double copies = 1 + (field_is(device, "kind", "cpu") && !field_is(device, "id", "host"));
    return (8 + copies * (needs_scratch ? 26 : 5)) * (double)count_field(key, "n");
}

static sf_status open_batch(const json_t *key, sf_device *host, uint64_t seed, void **shared) {
    *shared = allocate(1, sizeof(rank_workload));
    return rank_workload_open(*shared, host, shape_of(key), count_field(key, "n"), seed);
}

static void close_batch(const json_t *key, void *shared) {
    (void)key;
    rank_workload_close(shared);
    free(shared);
}

static const cell_functions *functions_for(const json_t *key) {
    if (field_is(key, "variant", ROOF_VARIANT))
        return &rank_roof_cell;
    return field_is(key, "variant", CHASE_VARIANT) ? &rank_chase_cell : &rank_variant_cell;
}

const experiment rank_experiment = {
    .name = "rank",
    .summary = "ranks of lists and forests in eight shapes, from 32K to 255M nodes",
    .share_seconds = 150,
    .largest_size = SF_MAX_NODES,
    .knows_variant = knows_variant,
    .list_cells = list_cells,
    .is_required = is_required,
    .host_bytes_needed = host_bytes_needed,
    .open_batch = open_batch,
    .close_batch = close_batch,
    .functions_for = functions_for,
};

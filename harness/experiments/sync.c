// `sync`: what each kind of synchronization costs in a sum, at the sizes of the published study.
#include "harness/contender.h"
#include "harness/experiments/experiment.h"
#include "harness/experiments/reduction_cell.h"
#include "harness/experiments/roof.h"
#include "harness/experiments/workload.h"
#include "harness/peers/peers.h"
#include "harness/support.h"
#include "reduce/operators.h"

#include <stdlib.h>
#include <string.h>

enum { K = 1 << 10, M = 1 << 20 };

static const int published_sizes[] = {32 * K, 128 * K,       256 * K, 512 * K, M,       2 * M,
                                      3 * M,  4 * M - 4 * K, 4 * M,   32 * M,  128 * M, 255 * M};

static json_t *default_sizes(void) {
    json_t *sizes = json_array();
    for (size_t i = 0; i < SF_COUNT(published_sizes); i++)
        json_array_append_new(sizes, json_integer(published_sizes[i]));
    return sizes;
}

static json_t *default_variants(const json_t *device) {
    json_t *names = field_is(device, "id", "host")
                        ? json_array()
                        : json_pack("[sssssss]", "barrier", "simd", "hybrid", "jump", "jump-simd",
                                    "jump-hybrid", "multipass");
    json_array_append_new(names, json_string("auto"));
    json_array_append_new(names, json_string("serial"));
    json_array_append_new(names, json_string("threads"));
    const contender *peer;
    for (size_t i = 0; (peer = peer_at(i)); i++)
        if (contender_runs_on_host(peer) || field_is(device, "backend", peer->backend))
            json_array_append_new(names, json_string(peer->name));
    return names;
}

static bool knows_variant(const char *name) {
    contender who;
    return contender_find(name, &who) == SF_OK;
}

static void add_batch(const json_t *batch, const json_t *variants, const json_t *device,
                      json_t *keys) {
    for (size_t i = 0; i < json_array_size(variants); i++) {
        contender who;
        if (contender_find(json_string_value(json_array_get(variants, i)), &who) == SF_OK)
            add_key(batch, who.name,
                    contender_runs_on_host(&who) ? "host" : text_field(device, "id"), keys);
    }
    add_roof_keys(batch, device, keys);
}

static void list_cells(const sweep_grid *grid, const json_t *device, json_t *keys) {
    if (grid->shapes)
        return;
    bool has_f64 = json_is_true(json_object_get(device, "f64"));
    json_t *sizes = given_or(grid->sizes, default_sizes());
    json_t *variants = given_or(grid->variants, default_variants(device));
    json_t *types = given_or(grid->types, json_pack("[s]", has_f64 ? "f64" : "f32"));
    json_t *timings = given_or(grid->timings, json_pack("[ss]", "resident", "end-to-end"));
    for (size_t timing = 0; timing < json_array_size(timings); timing++) {
        for (size_t type = 0; type < json_array_size(types); type++) {
            for (size_t size = 0; size < json_array_size(sizes); size++) {
                json_t *batch = json_pack("{s:s, s:s, s:O, s:O, s:O, s:s, s:{}}", "experiment",
                                          "sync", "op", "sum", "type", json_array_get(types, type),
                                          "n", json_array_get(sizes, size), "timing",
                                          json_array_get(timings, timing), "cache",
                                          grid->cache ? grid->cache : "warm", "params");
                add_batch(batch, variants, device, keys);
                json_decref(batch);
            }
        }
    }
    json_decref(sizes);
    json_decref(variants);
    json_decref(types);
    json_decref(timings);
}

static bool is_required(const json_t *key) {
    contender who;
    if (contender_find(text_field(key, "variant"), &who) != SF_OK)
        return true; // the roof
    // Resident, the peers are what `auto` is judged by.
    bool is_resident = field_is(key, "timing", "resident");
    if (who.is_peer || strcmp(who.name, "jump") == 0)
        return is_resident;
    return strncmp(who.name, "jump-", strlen("jump-")) != 0;
}

static double host_bytes_needed(const json_t *key, const json_t *device) {
    sf_type type = SF_F64;
    sf_type_find(text_field(key, "type"), &type);
    double copies = 1;
    // A CPU device keeps simd's partial results, and the uploaded copy, in the same memory.
    if (field_is(device, "kind", "cpu") && !field_is(device, "id", "host"))
        copies += field_is(key, "timing", "end-to-end") ? 1.3 : 0.3;
    return copies * (double)count_field(key, "n") * (double)sf_type_bytes(type);
}

static sf_status open_batch(const json_t *key, sf_device *host, uint64_t seed, void **shared) {
    *shared = allocate(1, sizeof(workload));
    sf_type type;
    const sf_operator *op;
    SF_TRY(sf_type_find(text_field(key, "type"), &type));
    SF_TRY(sf_operator_find(text_field(key, "op"), type, &op));
    return workload_open(*shared, host, op, count_field(key, "n"), seed);
}

static void close_batch(void *shared) {
    workload_close(shared);
    free(shared);
}

static const cell_functions *functions_for(const json_t *key) {
    if (!field_is(key, "variant", ROOF_VARIANT))
        return &reduction_cell;
    return field_is(key, "device", "host") ? &host_roof_cell : &device_roof_cell;
}

const experiment sync_experiment = {
    .name = "sync",
    .summary = "a sum under each kind of synchronization, from 32K to 255M elements",
    .share_seconds = 420,
    .largest_size = SF_MAX_ELEMENTS,
    .knows_variant = knows_variant,
    .list_cells = list_cells,
    .is_required = is_required,
    .host_bytes_needed = host_bytes_needed,
    .open_batch = open_batch,
    .close_batch = close_batch,
    .functions_for = functions_for,
};

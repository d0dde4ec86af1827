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
                        : json_pack("[ssss]", "barrier", "simd", "hybrid", "multipass");
    json_array_append_new(names, json_string("auto"));
    json_array_append_new(names, json_string("serial"));
    json_array_append_new(names, json_string("threads"));
    const contender *peer;
    for (size_t i = 0; (peer = peer_at(i)); i++)
        if (contender_runs_on_host(peer) || field_is(device, "backend", peer->backend))
            json_array_append_new(names, json_string(peer->name));
    return names;
}

static void add_key(const json_t *batch, const char *variant, const char *device, json_t *keys) {
    json_t *key =
        json_pack("{s:s, s:s, s:s}", "experiment", "sync", "variant", variant, "device", device);
    json_object_update_new(key, json_deep_copy(batch));
    json_array_append_new(keys, key);
}

static void add_batch(const json_t *batch, const json_t *variants, const json_t *device,
                      json_t *keys) {
    const char *id = text_field(device, "id");
    for (size_t i = 0; i < json_array_size(variants); i++) {
        contender who;
        contender_find(json_string_value(json_array_get(variants, i)), &who);
        add_key(batch, who.name, contender_runs_on_host(&who) ? "host" : id, keys);
    }
    if (!field_is(device, "kind", "cpu"))
        add_key(batch, ROOF_VARIANT, id, keys);
    add_key(batch, ROOF_VARIANT, "host", keys);
}

static json_t *given_or(json_t *given, json_t *usual) {
    if (!given)
        return usual;
    json_decref(usual);
    return json_incref(given);
}

static void list_cells(const sweep_grid *grid, const json_t *device, json_t *keys) {
    bool has_f64 = json_is_true(json_object_get(device, "f64"));
    json_t *sizes = given_or(grid->sizes, default_sizes());
    json_t *variants = given_or(grid->variants, default_variants(device));
    json_t *types = given_or(grid->types, json_pack("[s]", has_f64 ? "f64" : "f32"));
    json_t *timings = given_or(grid->timings, json_pack("[ss]", "resident", "end-to-end"));
    for (size_t timing = 0; timing < json_array_size(timings); timing++) {
        for (size_t type = 0; type < json_array_size(types); type++) {
            for (size_t size = 0; size < json_array_size(sizes); size++) {
                json_t *batch =
                    json_pack("{s:s, s:O, s:O, s:O, s:s, s:{}}", "op", "sum", "type",
                              json_array_get(types, type), "n", json_array_get(sizes, size),
                              "timing", json_array_get(timings, timing), "cache",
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
    return contender_find(text_field(key, "variant"), &who) != SF_OK || !who.is_peer;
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
    .share_seconds = 480,
    .list_cells = list_cells,
    .is_required = is_required,
    .host_bytes_needed = host_bytes_needed,
    .open_batch = open_batch,
    .close_batch = close_batch,
    .functions_for = functions_for,
};

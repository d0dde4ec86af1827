// `sync`: what each kind of synchronization costs in a sum, at the sizes of the published study.
#include "harness/base/support.h"
#include "harness/experiments/peers/peers.h"
#include "harness/experiments/reductions.h"
#include "harness/measure/variant.h"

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
    const reduction_variant *peer;
    for (size_t i = 0; (peer = peer_at(i)); i++)
        if (variant_runs_on_host(peer) || field_is(device, "backend", peer->backend))
            json_array_append_new(names, json_string(peer->name));
    return names;
}

static void list_cells(const sweep_grid *grid, const json_t *device, json_t *keys) {
    if (grid->shapes || grid->load)
        return;
    // A kernel file is most likely written for float.
    bool has_f64 = json_is_true(json_object_get(device, "f64"));
    sweep_grid usual = {.sizes = default_sizes(),
                        .variants = default_variants(device),
                        .types = json_pack("[s]", has_f64 && !grid->user_kernel ? "f64" : "f32"),
                        .timings = json_pack("[ss]", "resident", "end-to-end")};
    if (grid->user_kernel)
        json_array_append_new(usual.variants, json_string(grid->user_kernel));
    list_reductions("sync", grid, usual, device, keys);
}

static bool is_required(const json_t *key) {
    reduction_variant who;
    if (variant_find(text_field(key, "variant"), &who) != SF_OK)
        return true; // the roof
    // Resident, the peers are what `auto` is judged by.
    bool is_resident = field_is(key, "timing", "resident");
    if (who.is_peer)
        return is_resident;
    if (strcmp(who.name, "jump") == 0)
        return is_resident && count_field(key, "n") <= 32 * M;
    return strncmp(who.name, "jump-", strlen("jump-")) != 0;
}

const experiment sync_experiment = {
    .name = "sync",
    .summary = "a sum under each kind of synchronization, from 32K to 255M elements",
    .share_seconds = 240,
    .list_cells = list_cells,
    .is_required = is_required,
    ON_REDUCTIONS,
};

// `rank`: list ranking, from Wyllie's jumping to work-efficient methods, beside the serial chase.
#include "harness/experiments/experiment.h"
#include "harness/experiments/rank_cells.h"
#include "sync/hazards.h"

static bool knows_variant(const char *name) {
    return text_is(name, CHASE_VARIANT) || sf_jump_variant_find(name);
}

static bool only_on_host(const char *name) {
    return text_is(name, CHASE_VARIANT) || sf_jump_variant_find(name)->on_host;
}

static GStrv usual_variants(const run_device *device) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    const sf_device_info host = {.id = "host"};
    const sf_jump_lesson *variant;
    for (size_t i = 0; (variant = sf_jump_variant_at(i)); i++)
        if (!sf_is_unsafe(variant->name) &&
            (!is_the_host(device) || sf_jump_check(&host, SF_RANKS, variant->name) == SF_OK))
            g_strv_builder_add(names, variant->name);
    g_strv_builder_add(names, CHASE_VARIANT);
    return g_strv_builder_end(names);
}

static void add_batch(cell_key batch, name_list variants, const run_device *device, GArray *keys) {
    for (name_list name = variants; *name; name++) {
        if (!knows_variant(*name))
            continue;
        add_key(batch, *name, only_on_host(*name) ? "host" : device->id, keys);
        if (text_is(*name, "auto") && !is_the_host(device))
            add_key(batch, *name, "host", keys);
    }
    add_roof_keys(batch, device, keys);
}

static void list_cells(const experiment *study, const sweep_grid *grid, GArray *keys) {
    if (grid->given.ops || !list_admits(grid->given.timings, "resident") ||
        !list_admits(grid->given.types, "i32"))
        return;
    g_auto(GStrv) usual = usual_variants(chosen_device(grid));
    name_list variants = grid->given.variants ? grid->given.variants : (name_list)usual;
    const shape *form;
    for (size_t position = 0; (form = shape_at(position)); position++) {
        if (!list_admits(grid->shapes, shape_name(form)))
            continue;
        const size_list few = SIZES(32 * K, M);
        cell_axes axes = study->usual;
        axes.sizes = grid->is_full || position == 0 ? axes.sizes : few;
        axes.sizes = given_or(grid, axes).sizes;
        g_autoptr(GArray) batches = list_batches(study, grid, axes);
        FOR_EACH (cell_key, batch, batches) {
            batch->params = with_text(NULL, SHAPE_PARAMETER, shape_name(form));
            add_batch(*batch, variants, chosen_device(grid), keys);
        }
    }
}

static bool is_required(const cell_key *key) {
    return key->n <= M || text_is(key->variant, "auto") || is_roof(key) ||
           (text_is(key->variant, "wyllie") && key->n <= 4 * M) ||
           (text_is(key->variant, CHASE_VARIANT) && key->n <= 32 * M);
}

static const experiment_column columns[] = {
    {ROOF_VARIANT, .functions = &rank_roof_cell},
    {CHASE_VARIANT, .functions = &rank_chase_cell},
    {.functions = &rank_variant_cell},
    {0},
};

const experiment rank_experiment = {
    .name = "rank",
    .summary = "ranks of lists and forests in eight shapes, from 32K to 255M nodes",
    .columns = columns,
    .usual = {SIZES(32 * K, 256 * K, M, 4 * M, 32 * M, 255 * M), .ops = NAMES("rank"),
              .types = NAMES("i32")},
    .largest_size = SF_MAX_NODES,
    .list_cells = list_cells,
    .knows_variant = knows_variant,
    .takes_shapes = true,
    .shared_bytes = sizeof(rank_workload),
    .open_batch = open_rank_batch,
    .close_batch = close_rank_batch,
    .host_bytes_needed = rank_bytes_needed,
    .share_seconds = 150,
    .is_required = is_required,
};

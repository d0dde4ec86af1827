// `primitives`: what one barrier, shuffle, atomic, fence or launch costs. A cell's `n` is its group
// size.
#include "harness/base/support.h"
#include "harness/experiments/experiment.h"
#include "harness/experiments/primitive_cell.h"

#include <string.h>

enum { SMALLEST_GROUP = 32, USUAL_GROUP = 256, LARGEST_GROUP = 1024 };

static bool knows_variant(const char *name) { return primitive_find(name); }

static void add_batch(const sweep_grid *grid, const json_t *device, uint64_t group_size,
                      bool with_all, json_t *keys) {
    json_t *batch = json_pack("{s:s, s:s, s:s, s:I, s:s, s:s, s:{}}", "experiment", "primitives",
                              "op", "loop", "type", "i32", "n", (json_int_t)group_size, "timing",
                              "resident", "cache", "warm", "params");
    const primitive *kind;
    for (size_t i = 0; (kind = primitive_at(i)); i++)
        if ((with_all || kind->by_group_size) && list_admits(grid->variants, kind->name))
            add_key(batch, kind->name, text_field(device, "id"), keys);
    json_decref(batch);
}

static void list_cells(const sweep_grid *grid, const json_t *device, json_t *keys) {
    // Named beside other experiments, it lets their sizes and operators pass.
    bool is_about_inputs = grid->sizes || grid->ops || grid->shapes || grid->load;
    if ((is_about_inputs && !grid->is_named) || !list_admits(grid->timings, "resident") ||
        (grid->types && !(grid->is_named && list_admits(grid->types, "i32"))) ||
        (grid->cache && strcmp(grid->cache, "warm") != 0))
        return;
    uint64_t limit = count_field(device, "max_group_size");
    for (uint64_t size = SMALLEST_GROUP; size <= limit && size <= LARGEST_GROUP; size *= 2)
        add_batch(grid, device, size,
                  size == USUAL_GROUP || (size < USUAL_GROUP && 2 * size > limit), keys);
}

static const cell_functions *functions_for(const json_t *key) {
    (void)key;
    return &primitive_cell;
}

const experiment primitives_experiment = {
    .name = "primitives",
    .summary = "the cost of one barrier, warp sync, shuffle, atomic, fence and launch",
    .share_seconds = 20,
    .largest_size = LARGEST_GROUP,
    .knows_variant = knows_variant,
    .list_cells = list_cells,
    .functions_for = functions_for,
};

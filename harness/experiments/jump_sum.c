// `jump-sum`: the published sum by pointer jumping, against the serial loop.
#include "harness/experiments/reductions.h"

static void list_cells(const sweep_grid *grid, const json_t *device, json_t *keys) {
    if (!admits_fixed_study(grid, device))
        return;
    sweep_grid usual = {
        .sizes = json_pack("[i]", 16 << 20),
        .variants = json_pack("[sss]", "jump", "jump-simd", "serial"),
        .types = json_pack("[s]", json_is_true(json_object_get(device, "f64")) ? "f64" : "f32"),
        .timings = json_pack("[s]", "end-to-end")};
    list_reductions("jump-sum", grid, usual, device, keys);
}

const experiment jump_sum_experiment = {
    .name = "jump-sum",
    .summary = "a sum by pointer jumping against the serial loop, at 16M elements",
    .share_seconds = 10,
    .has_many_cells = true,
    .list_cells = list_cells,
    ON_REDUCTIONS,
};

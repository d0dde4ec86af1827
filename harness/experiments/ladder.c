// `ladder`: the seven steps of Mark Harris's "Optimizing Parallel Reduction in CUDA", in forms that
// do not rely on lock-step.
#include "harness/experiments/reductions.h"

static void list_cells(const sweep_grid *grid, const json_t *device, json_t *keys) {
    if (grid->load || !admits_kernel_study(grid, device))
        return;
    sweep_grid usual = {.sizes = json_pack("[i]", 4 << 20),
                        .variants = json_pack("[ssssssss]", "step1", "step2", "step3", "step4",
                                              "step5", "step6", "step7", "auto"),
                        .types = json_pack("[s]", "i32"),
                        .timings = json_pack("[s]", "resident")};
    list_reductions("ladder", grid, usual, device, keys);
}

const experiment ladder_experiment = {
    .name = "ladder",
    .summary = "the seven textbook steps of optimizing a sum, beside the published times",
    .share_seconds = 20,
    .list_cells = list_cells,
    ON_REDUCTIONS,
};

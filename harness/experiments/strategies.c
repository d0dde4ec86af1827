// `strategies`: every group stage against every grid stage.
#include "harness/experiments/reductions.h"
#include "harness/experiments/tables/heat_map.h"
#include "sync/variant.h"

static GStrv pairings(const char *load, const run_device *device) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    const sf_stage *stages[SF_STAGE_KINDS];
    for (size_t cursor = 0; sf_next_pairing(&cursor, stages);) {
        const char *backend = sf_only_backend(stages[SF_GROUP]->needs | stages[SF_GRID]->needs);
        char name[SF_STAGES_NAME_BYTES];
        sf_stages_name(stages, name);
        if (text_is(stages[SF_LOAD]->name, load) &&
            (!backend || text_is(sf_language_of(device->backend), backend)))
            g_strv_builder_add(names, name);
    }
    g_strv_builder_add(names, "auto");
    return g_strv_builder_end(names);
}

static void list_cells(const experiment *study, const sweep_grid *grid, GArray *keys) {
    if (!admits_own_kernels(grid))
        return;
    const char *suited = is_a_cpu(chosen_device(grid)) ? "chunk" : "wide";
    g_auto(GStrv) variants = pairings(grid->load ? grid->load : suited, chosen_device(grid));
    cell_axes usual = study->usual;
    usual.variants = (name_list)variants;
    list_reductions(study, grid, usual, keys);
}

const experiment strategies_experiment = {
    .name = "strategies",
    .summary = "every group stage against every grid stage, at three sizes",
    // In f32 the order of additions shows most.
    .usual = {SIZES(32 * K, M, 32 * M), .types = NAMES("f32")},
    .list_cells = list_cells,
    .takes_load = true,
    ON_REDUCTIONS,
    .share_seconds = 120,
    .has_many_cells = true,
    .view = &stages_map_view,
};

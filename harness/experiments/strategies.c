// `strategies`: every group stage against every grid stage.
#include "harness/base/support.h"
#include "harness/experiments/reductions.h"
#include "sync/variant.h"

#include <string.h>

static json_t *pairings(const char *load, const json_t *device) {
    json_t *names = json_array();
    const sf_stage *stages[SF_STAGE_KINDS];
    for (size_t cursor = 0; sf_next_pairing(&cursor, stages);) {
        const char *backend = sf_only_backend(stages[SF_GROUP]->needs | stages[SF_GRID]->needs);
        char name[SF_STAGES_NAME_BYTES];
        sf_stages_name(stages, name);
        if (strcmp(stages[SF_LOAD]->name, load) == 0 &&
            (!backend || field_is(device, "backend", backend)))
            json_array_append_new(names, json_string(name));
    }
    json_array_append_new(names, json_string("auto"));
    return names;
}

static void list_cells(const sweep_grid *grid, const json_t *device, json_t *keys) {
    if (!admits_kernel_study(grid, device))
        return;
    const char *suited = field_is(device, "kind", "cpu") ? "chunk" : "wide";
    // In f32 the order of additions shows most.
    sweep_grid usual = {.sizes = json_pack("[iii]", 32 << 10, 1 << 20, 32 << 20),
                        .variants = pairings(grid->load ? grid->load : suited, device),
                        .types = json_pack("[s]", "f32"),
                        .timings = json_pack("[s]", "resident")};
    list_reductions("strategies", grid, usual, device, keys);
}

const experiment strategies_experiment = {
    .name = "strategies",
    .summary = "every group stage against every grid stage, at three sizes",
    .share_seconds = 120,
    .has_many_cells = true,
    .list_cells = list_cells,
    ON_REDUCTIONS,
};

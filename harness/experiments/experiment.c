#include "harness/experiments/experiment.h"

#include "harness/base/support.h"
#include "harness/experiments/companions/companion.h"
#include "harness/measure/variant.h"
#include "sync/hazards.h"

#include <string.h>

extern const experiment sync_experiment, jump_sum_experiment, allocator_experiment,
    strategies_experiment, ladder_experiment, primitives_experiment, accuracy_experiment,
    rank_experiment, hazards_experiment;
extern const experiment launch_experiment, duty_experiment, dot_experiment, paths_experiment,
    sum_experiment, julia_experiment, blackscholes_experiment, poincare_experiment, pde_experiment;

static const experiment *const experiments[] = {
    &sync_experiment,         &jump_sum_experiment, &allocator_experiment,
    &strategies_experiment,   &ladder_experiment,   &primitives_experiment,
    &accuracy_experiment,     &rank_experiment,     &hazards_experiment,

    &launch_experiment,       &duty_experiment,     &dot_experiment,
    &paths_experiment,        &sum_experiment,      &julia_experiment,
    &blackscholes_experiment, &poincare_experiment, &pde_experiment,
};

const experiment *experiment_at(size_t position) {
    return position < SF_COUNT(experiments) ? experiments[position] : NULL;
}

const experiment *experiment_find(const char *name) {
    for (size_t i = 0; i < SF_COUNT(experiments); i++)
        if (strcmp(experiments[i]->name, name) == 0)
            return experiments[i];
    return NULL;
}

bool experiment_knows_variant(const experiment *study, const char *name) {
    return study->companion ? companion_knows_variant(study->companion, name)
                            : study->knows_variant(name);
}

void experiment_list_cells(const experiment *study, const sweep_grid *grid, const json_t *devices,
                           json_t *keys) {
    if (study->companion)
        companion_list_cells(study, grid, devices, keys);
    else
        study->list_cells(grid, json_array_get(devices, 0), keys);
}

bool cell_may_fail(const json_t *key) {
    reduction_variant who;
    return sf_is_unsafe(text_field(key, "variant")) ||
           (field_is(key, "experiment", "hazards") && field_is(key, "device", "host")) ||
           (variant_find(text_field(key, "variant"), &who) == SF_OK && who.is_peer);
}

bool cell_is_required(const json_t *key) {
    const experiment *study = experiment_find(text_field(key, "experiment"));
    if (study->is_required)
        return study->is_required(key);
    return !study->companion || count_field(key, "n") <= study->companion->required_up_to;
}

json_t *list_batches(const char *name, const sweep_grid *grid, const json_t *lists) {
    json_t *batches = json_array();
    size_t timing_at, op_at, type_at, size_at;
    json_t *timing, *op, *type, *size;
    json_array_foreach (json_array_get(lists, 0), timing_at, timing)
        json_array_foreach (json_array_get(lists, 1), op_at, op)
            json_array_foreach (json_array_get(lists, 2), type_at, type)
                json_array_foreach (json_array_get(lists, 3), size_at, size)
                    json_array_append_new(batches,
                                          json_pack("{s:s, s:O, s:O, s:O, s:O, s:s, s:{}}",
                                                    "experiment", name, "op", op, "type", type, "n",
                                                    size, "timing", timing, "cache",
                                                    grid->cache ? grid->cache : "warm", "params"));
    return batches;
}

void add_key(const json_t *batch, const char *variant, const char *device, json_t *keys) {
    json_t *key = json_pack("{s:s, s:s, s:s}", "experiment", text_field(batch, "experiment"),
                            "variant", variant, "device", device);
    json_object_update_missing_new(key, json_deep_copy(batch));
    json_array_append_new(keys, key);
}

void add_roof_keys(const json_t *batch, const json_t *device, json_t *keys) {
    if (!field_is(device, "kind", "cpu"))
        add_key(batch, ROOF_VARIANT, text_field(device, "id"), keys);
    add_key(batch, ROOF_VARIANT, "host", keys);
}

json_t *given_or(json_t *given, json_t *usual) {
    if (!given)
        return usual;
    json_decref(usual);
    return json_incref(given);
}

bool list_admits(const json_t *list, const char *name) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(json_string_value(json_array_get(list, i)), name) == 0)
            return true;
    return !list;
}

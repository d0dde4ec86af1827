#include "harness/experiments/experiment.h"

#include "harness/contender.h"
#include "harness/support.h"
#include "sync/hazards.h"

#include <string.h>

extern const experiment sync_experiment, strategies_experiment, ladder_experiment,
    primitives_experiment, accuracy_experiment, rank_experiment, hazards_experiment;

// The hazards come last, as they may leave a worker in any state.
static const experiment *const experiments[] = {
    &sync_experiment,     &strategies_experiment, &ladder_experiment, &primitives_experiment,
    &accuracy_experiment, &rank_experiment,       &hazards_experiment};

const experiment *experiment_at(size_t position) {
    return position < SF_COUNT(experiments) ? experiments[position] : NULL;
}

const experiment *experiment_find(const char *name) {
    for (size_t i = 0; i < SF_COUNT(experiments); i++)
        if (strcmp(experiments[i]->name, name) == 0)
            return experiments[i];
    return NULL;
}

bool cell_may_fail(const json_t *key) {
    contender who;
    return sf_is_unsafe(text_field(key, "variant")) ||
           (field_is(key, "experiment", "hazards") && field_is(key, "device", "host")) ||
           (contender_find(text_field(key, "variant"), &who) == SF_OK && who.is_peer);
}

bool cell_is_required(const json_t *key) {
    const experiment *study = experiment_find(text_field(key, "experiment"));
    return !study->is_required || study->is_required(key);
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

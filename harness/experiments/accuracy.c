// `accuracy`: error against time for each way of summing, over condition numbers.
#include "harness/base/support.h"
#include "harness/experiments/reductions.h"
#include "reduce/method.h"

static void add_at_condition(const json_t *key, int digits, json_t *keys) {
    json_t *copy = json_deep_copy(key);
    json_object_set_new(json_object_get(copy, "params"), CONDITION_PARAMETER, json_integer(digits));
    json_array_append_new(keys, copy);
    // These run anywhere, and the host is where many will use them.
    const sf_algorithm *algorithm = sf_algorithm_find(text_field(key, "variant"));
    if (algorithm && algorithm->on_device && !field_is(key, "device", "host"))
        add_key(copy, text_field(key, "variant"), "host", keys);
}

static void list_cells(const sweep_grid *grid, const json_t *device, json_t *keys) {
    if (grid->shapes || grid->load ||
        (!grid->is_named && (grid->variants || !list_admits(grid->timings, "resident"))))
        return;
    bool has_f64 = json_is_true(json_object_get(device, "f64"));
    const char *atomics = field_is(device, "id", "host") ? NULL : "one+barrier+cas";
    sweep_grid usual = {.sizes = json_pack("[i]", 4 << 20),
                        .variants = json_pack("[sss*s*s*ss]", "serial", "threads",
                                              atomics ? "barrier" : NULL, atomics,
                                              atomics ? "auto" : NULL, "compensated", "exact"),
                        .types = json_pack("[s]", has_f64 ? "f64" : "f32"),
                        .timings = json_pack("[s]", "resident")};
    json_t *plain = json_array();
    list_reductions("accuracy", grid, usual, device, plain);
    // In steps of half the type's digits, up to twice as many as it has.
    for (int step = 0; step <= 4; step++) {
        for (size_t i = 0; i < json_array_size(plain); i++) {
            const json_t *key = json_array_get(plain, i);
            if (field_is(key, "op", "sum") && text_field(key, "type")[0] == 'f')
                add_at_condition(key, step ? step * (field_is(key, "type", "f32") ? 4 : 8) : 1,
                                 keys);
        }
    }
    json_decref(plain);
}

const experiment accuracy_experiment = {
    .name = "accuracy",
    .summary = "error against time for each way of summing, over condition numbers",
    .share_seconds = 20,
    .has_many_cells = true,
    .list_cells = list_cells,
    ON_REDUCTIONS,
};

#include "harness/experiments/companions/companion.h"

#include "harness/measure/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool companion_knows_variant(const companion *plan, const char *name) {
    for (const companion_form *form = plan->forms; form->variant; form++)
        if (strcmp(form->variant, name) == 0)
            return true;
    return false;
}

bool companion_knows_op(const companion *plan, const char *name) {
    for (const char *const *op = plan->ops; *op; op++)
        if (strcmp(*op, name) == 0)
            return true;
    return false;
}

static bool belongs(const companion_form *form, const json_t *batch, const json_t *device) {
    if (form->op && !field_is(batch, "op", form->op))
        return false;
    if (field_is(device, "id", "host") || form->place == ON_HOST)
        return field_is(device, "id", "host") && form->place == ON_HOST;
    return form->place == ON_DEVICES ||
           field_is(device, "kind", "cpu") == (form->place == ON_CPU_DEVICES);
}

enum { MOST_SIMULATED = 10000 };

static void add_forms(const companion *plan, const sweep_grid *grid, const json_t *batch,
                      const json_t *device, json_t *keys) {
    // A simulator gets no time, and would take hours to be checked at every size.
    if (field_is(device, "kind", "simulator") && !grid->sizes &&
        (size_of(batch) > plan->sizes[0] || size_of(batch) > MOST_SIMULATED))
        return;
    for (const companion_form *form = plan->forms; form->variant; form++) {
        bool is_roof = strcmp(form->variant, ROOF_VARIANT) == 0;
        if (!belongs(form, batch, device) ||
            !(is_roof || list_admits(grid->variants, form->variant)))
            continue;
        add_key(batch, form->variant, text_field(device, "id"), keys);
        size_t last = json_array_size(keys) - 1;
        if (!grid->variants && plan->is_usual &&
            !plan->is_usual(json_array_get(keys, last), device))
            json_array_remove(keys, last);
    }
}

static json_t *admitted(const char *const *names, const json_t *given) {
    json_t *list = json_array();
    for (; *names; names++)
        if (list_admits(given, *names))
            json_array_append_new(list, json_string(*names));
    return list;
}

static json_t *usual_sizes(const companion *plan, bool is_full) {
    json_t *sizes = json_array();
    for (const uint64_t *size = plan->sizes; *size; size++)
        json_array_append_new(sizes, json_integer((json_int_t)*size));
    for (const uint64_t *size = plan->full_sizes; is_full && *size; size++)
        json_array_append_new(sizes, json_integer((json_int_t)*size));
    return sizes;
}

void companion_list_cells(const experiment *study, const sweep_grid *grid, const json_t *devices,
                          json_t *keys) {
    const companion *plan = study->companion;
    if (!(grid->is_named || grid->is_full) || grid->shapes || grid->load)
        return;
    const char *timings[] = {"resident", plan->has_end_to_end ? "end-to-end" : NULL, NULL};
    json_t *lists = json_pack("[oooo]", admitted(timings, grid->timings),
                              admitted(plan->ops, grid->ops), admitted(plan->types, grid->types),
                              given_or(grid->sizes, usual_sizes(plan, grid->is_full)));
    json_t *batches = list_batches(study->name, grid, lists);
    for (size_t i = 0; i < json_array_size(batches); i++)
        for (size_t place = 0; place < json_array_size(devices); place++)
            if (grid->is_named || size_of(json_array_get(batches, i)) <= study->largest_size)
                add_forms(plan, grid, json_array_get(batches, i), json_array_get(devices, place),
                          keys);
    json_decref(batches);
    json_decref(lists);
}

const cell_functions *companion_functions_for(const companion *plan, const json_t *key,
                                              const sf_device *device) {
    json_t *facts = device_json(sf_device_describe(device));
    const companion_form *form = plan->forms;
    while (form->variant && !(field_is(key, "variant", form->variant) && belongs(form, key, facts)))
        form++;
    json_decref(facts);
    return form->functions;
}

double companion_one_sample_above_ns(const companion *plan) {
    return 1e9 * (plan->one_sample_above_seconds > 0 ? plan->one_sample_above_seconds : 10);
}

static json_t *median_of(const json_t *times) {
    double *values = allocate(json_array_size(times), sizeof *values);
    for (size_t i = 0; i < json_array_size(times); i++)
        values[i] = json_number_value(json_array_get(times, i));
    double median = summarize(values, json_array_size(times)).median;
    free(values);
    return json_integer(llround(fmax(median, 0))); // a part may be a difference of times
}

void companion_complete_row(const companion *plan, json_t *row) {
    json_t *metrics = json_object_get(row, "metrics");
    if (!metrics)
        return;
    json_object_set_new(metrics, "work", json_integer(llround(plan->work(row))));
    json_object_set_new(metrics, "work_unit", json_string(plan->work_unit));
    json_t *parts = json_object_get(metrics, "parts_ns");
    for (void *part = json_object_iter(parts); part; part = json_object_iter_next(parts, part))
        json_object_iter_set_new(parts, part, median_of(json_object_iter_value(part)));
}

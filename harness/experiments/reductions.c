#include "harness/experiments/reductions.h"

#include "harness/base/support.h"
#include "harness/experiments/reduction_cell.h"
#include "harness/experiments/roof.h"
#include "harness/experiments/workload.h"
#include "harness/measure/variant.h"
#include "reduce/operators.h"

#include <math.h>
#include <stdlib.h>

bool is_reduction_variant(const char *name) {
    reduction_variant who;
    return variant_find(name, &who) == SF_OK;
}

bool admits_kernel_study(const sweep_grid *grid, const json_t *device) {
    return !grid->shapes && !field_is(device, "id", "host") &&
           (grid->is_named || (!grid->variants && list_admits(grid->timings, "resident")));
}

bool admits_fixed_study(const sweep_grid *grid, const json_t *device) {
    return !grid->shapes && !grid->load && !field_is(device, "id", "host") &&
           (grid->is_named ||
            !(grid->variants || grid->sizes || grid->types || grid->ops || grid->timings));
}

static void add_batch(const json_t *batch, const sweep_grid *grid, const json_t *variants,
                      const json_t *device, json_t *keys) {
    for (size_t i = 0; i < json_array_size(variants); i++) {
        reduction_variant who;
        if (variant_find(json_string_value(json_array_get(variants, i)), &who) != SF_OK ||
            (who.is_peer && !grid->variants && !field_is(batch, "op", "sum")))
            continue;
        add_key(batch, who.name, variant_runs_on_host(&who) ? "host" : text_field(device, "id"),
                keys);
    }
    add_roof_keys(batch, device, keys);
}

void list_reductions(const char *name, const sweep_grid *grid, sweep_grid usual,
                     const json_t *device, json_t *keys) {
    json_t *lists =
        json_pack("[ooooo]", given_or(grid->timings, usual.timings),
                  given_or(grid->ops, json_pack("[s]", "sum")), given_or(grid->types, usual.types),
                  given_or(grid->sizes, usual.sizes), given_or(grid->variants, usual.variants));
    json_t *batches = list_batches(name, grid, lists);
    const sf_operator *op;
    for (size_t i = 0; i < json_array_size(batches); i++)
        if (operator_of(json_array_get(batches, i), &op) == SF_OK) // or it is a companion's
            add_batch(json_array_get(batches, i), grid, json_array_get(lists, 4), device, keys);
    json_decref(batches);
    json_decref(lists);
}

sf_status operator_of(const json_t *key, const sf_operator **op) {
    sf_type type;
    SF_TRY(sf_type_find(text_field(key, "type"), &type));
    return sf_operator_find(text_field(key, "op"), type, op);
}

double reduction_bytes_needed(const json_t *key, const json_t *device) {
    const sf_operator *op;
    if (operator_of(key, &op) != SF_OK)
        return 0;
    double input_bytes = (double)(op->inputs * op->element_bytes);
    double per_element = input_bytes;
    // A CPU device keeps simd's partial results, and the uploaded copy, in the same memory.
    if (field_is(device, "kind", "cpu") && !field_is(device, "id", "host"))
        per_element += 0.3 * (double)op->accumulator_bytes +
                       (field_is(key, "timing", "end-to-end") ? input_bytes : 0);
    return per_element * (double)count_field(key, "n");
}

sf_status open_reduction_batch(const json_t *key, sf_device *host, uint64_t seed, void **shared) {
    *shared = allocate(1, sizeof(workload));
    const sf_operator *op;
    SF_TRY(operator_of(key, &op));
    if (op->needs_elements && count_field(key, "n") == 0)
        return sf_fail(SF_UNSUPPORTED, "an empty input has no %s", op->name);
    uint64_t digits = count_field(json_object_get(key, "params"), CONDITION_PARAMETER);
    return workload_open(*shared, host, op, count_field(key, "n"), seed,
                         digits ? pow(10, (double)digits) : 0);
}

void close_reduction_batch(const json_t *key, void *shared) {
    (void)key;
    workload_close(shared);
    free(shared);
}

const cell_functions *reduction_functions_for(const json_t *key) {
    if (!field_is(key, "variant", ROOF_VARIANT))
        return &reduction_cell;
    return field_is(key, "device", "host") ? &host_roof_cell : &device_roof_cell;
}

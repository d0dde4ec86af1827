// `dot`: where the time of a small dot product goes, and from which size a device is worth it.
#include "harness/experiments/companions/companion.h"
#include "harness/experiments/companions/dot_product.h"
#include "harness/experiments/reduction_cell.h"
#include "harness/experiments/reductions.h"
#include "harness/experiments/roof.h"
#include "harness/experiments/workload.h"

#include <math.h>
#include <stdlib.h>

// Above this, f32 cannot hold the published input's odd numbers.
enum { PUBLISHED_INPUT_UP_TO = 1 << 23 };

static sf_status prepare(cell *self) {
    dot_product *dot = self->state = allocate(1, sizeof *dot);
    SF_TRY(dot_create(self, NULL, dot));
    const sf_piece_plan_facts *facts = sf_piece_plan_describe(dot->reduction);
    json_object_update_new(self->ran,
                           json_pack("{s:s, s:i, s:I}", "stages", facts->stages, "group_size",
                                     facts->group_size, "groups", (json_int_t)facts->groups));
    record_count(self->metrics, "launches", facts->passes + (dot->multiply.groups > 0));
    self->bits_repeat = true;
    return sf_device_describe(self->device)->is_simulated ? SF_OK : dot_record_compile_time(self);
}

static sf_status reset(cell *self, input_kind kind) {
    return dot_put_input(self, self->state, kind);
}

static sf_status run(cell *self) { return dot_compute(self, self->state); }

static bool is_right(cell *self, input_kind kind) {
    dot_product *dot = self->state;
    const sf_reference *reference = &((workload *)self->shared)->references[kind];
    sf_value value;
    if (dot->op->finish(&dot->total, &value) != SF_OK)
        return false;
    double expected = kind == INPUT_KNOWN ? reference->value.real : dot->real_answer;
    if (!isnan(expected)) {
        if (value.real != expected)
            sf_set_error("got %.9g, expected exactly %.9g", value.real, expected);
        return value.real == expected;
    }
    dot->real_answer = value.real; // its bits must repeat from now on
    return is_within_bound(
        self, "the dot product", value.real - reference->value.real,
        sf_reference_judge(reference, value, sf_piece_plan_describe(dot->reduction)->depth).bound);
}

static bool verify(cell *self, input_kind kind) {
    return is_right(self, kind) &&
           (kind == INPUT_KNOWN ||
            (reset(self, kind) == SF_OK && dot_compute_in_parts(self, self->state) == SF_OK &&
             is_right(self, kind)));
}

static void release(cell *self) {
    dot_destroy(self->state);
    free(self->state);
}

static sf_status open_batch(const json_t *key, sf_device *host, uint64_t seed, void **shared) {
    SF_TRY(open_reduction_batch(key, host, seed, shared));
    if (size_of(key) > PUBLISHED_INPUT_UP_TO)
        return SF_OK;
    return workload_use_patterns(*shared, (sf_pattern[]){SF_IOTA, SF_ODD});
}

static double bytes_read(const json_t *key) { return 2 * sizeof(float) * (double)size_of(key); }

// The inputs, their uploaded copy and the products.
static double host_bytes_needed(const json_t *key, const json_t *device) {
    (void)device;
    return (field_is(key, "timing", "end-to-end") ? 2.5 : 1.5) * bytes_read(key);
}

static const cell_functions on_device = {prepare, reset, run, verify, release};

static const companion_form forms[] = {
    {"fused", ON_DEVICES, .functions = &on_device},
    {"multiply-then-sum", ON_DEVICES, .functions = &on_device},
    {"serial", ON_HOST, .functions = &reduction_cell},
    {"threads", ON_HOST, .functions = &reduction_cell},
    {ROOF_VARIANT, ON_GPUS, .functions = &device_roof_cell},
    {ROOF_VARIANT, ON_HOST, .functions = &host_roof_cell},
    {NULL},
};

const experiment dot_experiment = {
    .name = "dot",
    .summary = "the parts of a dot product's time, fused and in two steps",
    .share_seconds = 60,
    .largest_size = SF_MAX_ELEMENTS,
    .host_bytes_needed = host_bytes_needed,
    .open_batch = open_batch,
    .close_batch = close_reduction_batch,
    .companion =
        &(const companion){.forms = forms,
                           .ops = {"dot"},
                           .types = {"f32"},
                           .sizes = {1000, 10000, 30000, 100000, 300000, 1000000, 10000000},
                           .required_up_to = 1000000,
                           .has_end_to_end = true,
                           .work = bytes_read,
                           .work_unit = "B"},
};

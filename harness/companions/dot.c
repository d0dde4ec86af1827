// `dot`: where the time of a small dot product goes, and from which size a device is worth it.
#include "harness/companions/companion.h"
#include "harness/companions/multiply.h"
#include "harness/experiments/reduction_cell.h"
#include "harness/experiments/reductions.h"
#include "harness/experiments/roof.h"
#include "harness/experiments/workload.h"
#include "reduce/method.h"
#include "reduce/operators.h"
#include "sync/pipeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Above this, f32 cannot hold the published input's odd numbers.
enum { PUBLISHED_INPUT_UP_TO = 1 << 23 };
enum { GPU_BLOCK = 256, GPU_GRID_LIMIT = 16384 };

typedef struct {
    bool is_fused;
    bool uploads;
    sf_operator op; // the dot product if it is fused, or else the sum
    sf_pipeline reduction;
    multiplier multiply;
    const sf_buffer *input; // on the host if it uploads
    sf_buffer uploaded;
    sf_buffer products;
    sf_accumulator total;
    double real_answer; // NaN before the first
} dot_product;

static sf_status allocate_buffers(cell *self, dot_product *dot, bool for_input) {
    if (for_input)
        SF_TRY(
            sf_buffer_allocate(self->device, dot->input->bytes, SF_MEMORY_DEVICE, &dot->uploaded));
    return dot->is_fused ? SF_OK
                         : sf_buffer_allocate(self->device, size_of(self->key) * sizeof(float),
                                              SF_MEMORY_DEVICE, &dot->products);
}

static void free_buffers(dot_product *dot) {
    sf_buffer_free(&dot->uploaded);
    sf_buffer_free(&dot->products);
}

static void destroy(dot_product *dot) {
    free_buffers(dot);
    sf_pipeline_release(&dot->reduction);
}

// `extra_text`, if not NULL, goes into each kernel's source.
static sf_status create(cell *self, const char *extra_text, dot_product *dot) {
    const sf_device_info *info = sf_device_describe(self->device);
    *dot = (dot_product){field_is(self->key, "variant", "fused"),
                         field_is(self->key, "timing", "end-to-end"), .real_answer = NAN};
    if (!dot->is_fused)
        SF_TRY(info->is_cpu ? multiplier_in_chunks(self, extra_text, &dot->multiply)
                            : multiplier_in_blocks(self, GPU_BLOCK, 1, GPU_GRID_LIMIT, extra_text,
                                                   &dot->multiply));
    const sf_operator *op;
    sf_method method;
    SF_TRY(sf_operator_find(dot->is_fused ? "dot" : "sum", SF_F32, &op));
    SF_TRY(sf_method_choose(info, op, &(sf_request){.name = "auto"}, size_of(self->key), &method));
    dot->op = *op;
    dot->op.template_text = extra_text;
    SF_TRY(sf_pipeline_create(self->device, &dot->op, &method.request, size_of(self->key),
                              &dot->reduction));
    return dot->uploads ? SF_OK : allocate_buffers(self, dot, false);
}

static sf_status put_input(cell *self, dot_product *dot, input_kind kind) {
    SF_TRY(dot->uploads ? workload_on_host(self->shared, kind, &dot->input)
                        : workload_on(self->shared, self->device, kind, &dot->input));
    dot->total = (sf_accumulator){0};
    SF_TRY(sf_buffer_fill(&dot->products, SF_POISON));
    return sf_pipeline_poison(&dot->reduction);
}

static sf_status launch(cell *self, dot_product *dot) {
    sf_buffer inputs[SF_MAX_INPUTS];
    workload_split(self->shared, dot->uploads ? &dot->uploaded : dot->input, inputs);
    if (dot->is_fused)
        return sf_pipeline_launch(&dot->reduction, inputs);
    SF_TRY(multiplier_launch(&dot->multiply,
                             (const sf_buffer *[]){&inputs[0], &inputs[1], &dot->products}));
    return sf_pipeline_launch(&dot->reduction, &dot->products);
}

static sf_status upload(dot_product *dot) {
    return sf_buffer_write(&dot->uploaded, dot->input->handle, dot->input->bytes);
}

static sf_status compute(cell *self, dot_product *dot) {
    if (dot->uploads) {
        SF_TRY(allocate_buffers(self, dot, true));
        SF_TRY(upload(dot));
    }
    SF_TRY(launch(self, dot));
    SF_TRY(sf_pipeline_collect(&dot->reduction, &dot->total));
    if (dot->uploads)
        free_buffers(dot);
    return SF_OK;
}

static double lap_ns(double *start) {
    double before = *start;
    *start = now_ns();
    return *start - before;
}

// The same steps, with a wait after each. A sample has no such waits, so it is a little shorter.
static sf_status compute_in_parts(cell *self, dot_product *dot) {
    double start = now_ns();
    double allocate_ns = 0;
    if (dot->uploads) {
        SF_TRY(allocate_buffers(self, dot, true));
        allocate_ns = lap_ns(&start);
        SF_TRY(upload(dot));
        record_part(self, "upload", lap_ns(&start));
    }
    double kernel_ns;
    start = now_ns();
    sf_device_timer_start(self->device);
    sf_status status = launch(self, dot);
    if (status == SF_OK)
        status = sf_device_finish(self->device);
    double until_done_ns = lap_ns(&start);
    SF_TRY(sf_device_timer_stop(self->device, &kernel_ns));
    SF_TRY(status);
    record_part(self, "launch", fmax(until_done_ns - kernel_ns, 0));
    record_part(self, "kernel", kernel_ns);
    start = now_ns();
    SF_TRY(sf_pipeline_collect(&dot->reduction, &dot->total));
    record_part(self, "read-back", lap_ns(&start));
    if (dot->uploads) {
        start = now_ns();
        free_buffers(dot);
        record_part(self, "allocate", allocate_ns + lap_ns(&start));
    }
    return SF_OK;
}

// Some drivers compile at the first launch, so what that takes beyond the second counts too.
static sf_status time_first_use(cell *self, const char *text, dot_product *dot, double *spent_ns) {
    double start = now_ns();
    SF_TRY(create(self, text, dot));
    *spent_ns = lap_ns(&start);
    for (int sign = 1; sign >= -1; sign -= 2) {
        SF_TRY(put_input(self, dot, INPUT_KNOWN));
        start = now_ns();
        SF_TRY(compute(self, dot));
        *spent_ns += sign * lap_ns(&start);
    }
    return SF_OK;
}

// A text that no cache has seen is compiled once for each device and form, as that takes long.
static sf_status record_compile_time(cell *self) {
    static json_t *times;
    times = times ? times : json_object();
    char *name =
        format_text("%s %s", text_field(self->key, "device"), text_field(self->key, "variant"));
    sf_status status = SF_OK;
    if (!json_object_get(times, name)) {
        char *text = format_text("typedef int unseen_%.0f;", now_ns());
        dot_product fresh = {0};
        double spent_ns = 0;
        if ((status = time_first_use(self, text, &fresh, &spent_ns)) == SF_OK)
            json_object_set_new(times, name, json_real(spent_ns));
        destroy(&fresh);
        free(text);
    }
    record_part(self, "compile", json_real_value(json_object_get(times, name)));
    free(name);
    return status;
}

static sf_status prepare(cell *self) {
    dot_product *dot = self->state = allocate(1, sizeof *dot);
    SF_TRY(create(self, NULL, dot));
    char stages[SF_STAGES_NAME_BYTES];
    sf_stages_name(dot->reduction.variant.stages, stages);
    json_object_update_new(self->ran, json_pack("{s:s, s:i, s:I}", "stages", stages, "group_size",
                                                dot->reduction.variant.group_size, "groups",
                                                (json_int_t)dot->reduction.layout.groups));
    record_count(self->metrics, "launches",
                 dot->reduction.layout.pass_count + (dot->multiply.groups > 0));
    self->bits_repeat = true;
    return sf_device_describe(self->device)->is_simulated ? SF_OK : record_compile_time(self);
}

static sf_status reset(cell *self, input_kind kind) { return put_input(self, self->state, kind); }

static sf_status run(cell *self) { return compute(self, self->state); }

static bool is_right(cell *self, input_kind kind) {
    dot_product *dot = self->state;
    const sf_reference *reference = &((workload *)self->shared)->references[kind];
    sf_value value;
    if (dot->op.finish(&dot->total, &value) != SF_OK)
        return false;
    double expected = kind == INPUT_KNOWN ? reference->value.real : dot->real_answer;
    if (!isnan(expected)) {
        if (value.real != expected)
            sf_set_error("got %.9g, expected exactly %.9g", value.real, expected);
        return value.real == expected;
    }
    dot->real_answer = value.real; // its bits must repeat from now on
    return is_within_bound(self, "the dot product", value.real - reference->value.real,
                           sf_reference_judge(reference, value, dot->reduction.layout.depth).bound);
}

static bool verify(cell *self, input_kind kind) {
    return is_right(self, kind) &&
           (kind == INPUT_KNOWN ||
            (reset(self, kind) == SF_OK && compute_in_parts(self, self->state) == SF_OK &&
             is_right(self, kind)));
}

static void release(cell *self) {
    destroy(self->state);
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
    .has_many_cells = true,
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

#include "harness/experiments/companions/dot_product.h"

#include "harness/experiments/tools.h"
#include "harness/experiments/workload.h"
#include "reduce/operators.h"

#include <math.h>
#include <stdlib.h>

enum { GPU_BLOCK = 256, GPU_GRID_LIMIT = 16384 }; // as the study of launches advises

static sf_status allocate_buffers(cell *self, dot_product *dot, bool for_input) {
    if (for_input)
        SF_TRY(
            sf_buffer_allocate(self->device, dot->input->bytes, SF_MEMORY_DEVICE, &dot->uploaded));
    return dot->is_fused ? SF_OK
                         : sf_buffer_allocate(self->device, self->key->n * sizeof(float),
                                              SF_MEMORY_DEVICE, &dot->products);
}

static void free_buffers(dot_product *dot) {
    sf_buffer_free(&dot->uploaded);
    sf_buffer_free(&dot->products);
}

void dot_destroy(dot_product *dot) {
    free_buffers(dot);
    sf_piece_plan_destroy(dot->reduction);
}

sf_status dot_create(cell *self, const char *extra_text, dot_product *dot) {
    const sf_device_info *info = sf_device_describe(self->device);
    *dot = (dot_product){text_is(self->key->variant, "fused"), is_end_to_end(self->key),
                         .real_answer = NAN};
    if (!dot->is_fused)
        SF_TRY(info->is_cpu ? multiplier_in_chunks(self, extra_text, &dot->multiply)
                            : multiplier_in_blocks(self, GPU_BLOCK, 1, GPU_GRID_LIMIT, extra_text,
                                                   &dot->multiply));
    SF_TRY(sf_operator_find(dot->is_fused ? "dot" : "sum", SF_F32, &dot->op));
    SF_TRY(sf_piece_plan_create(self->device, dot->op,
                                &(sf_request){"auto", .preamble = extra_text}, self->key->n,
                                &dot->reduction));
    return dot->uploads ? SF_OK : allocate_buffers(self, dot, false);
}

sf_status dot_put_input(cell *self, dot_product *dot, input_kind kind) {
    SF_TRY(dot->uploads ? workload_on_host(self->shared, kind, &dot->input)
                        : workload_on(self->shared, self->device, kind, &dot->input));
    dot->total = (sf_accumulator){0};
    SF_TRY(sf_buffer_fill(&dot->products, SF_POISON));
    return sf_piece_plan_poison(dot->reduction);
}

static sf_status launch(cell *self, dot_product *dot) {
    sf_buffer inputs[SF_MAX_INPUTS];
    workload_split(self->shared, dot->uploads ? &dot->uploaded : dot->input, inputs);
    if (dot->is_fused)
        return sf_piece_plan_enqueue(dot->reduction, inputs, NULL);
    SF_TRY(multiplier_launch(&dot->multiply,
                             (const sf_buffer *[]){&inputs[0], &inputs[1], &dot->products}));
    return sf_piece_plan_enqueue(dot->reduction, &dot->products, NULL);
}

static sf_status upload(dot_product *dot) {
    return sf_buffer_write(&dot->uploaded, dot->input->handle, dot->input->bytes);
}

sf_status dot_compute(cell *self, dot_product *dot) {
    if (dot->uploads) {
        SF_TRY(allocate_buffers(self, dot, true));
        SF_TRY(upload(dot));
    }
    SF_TRY(launch(self, dot));
    SF_TRY(sf_piece_plan_collect(dot->reduction, &dot->total));
    if (dot->uploads)
        free_buffers(dot);
    return SF_OK;
}

static double lap_ns(double *start) {
    double before = *start;
    *start = now_ns();
    return *start - before;
}

// `waiting_ns` is the wall time in which no kernel ran.
static sf_status time_launch(cell *self, dot_product *dot, bool reads_back, double *kernel_ns,
                             double *waiting_ns) {
    sf_device_timer_start(self->device);
    double start = now_ns();
    sf_status status = launch(self, dot);
    if (status == SF_OK)
        status = reads_back ? sf_piece_plan_collect(dot->reduction, &dot->total)
                            : sf_device_finish(self->device);
    *waiting_ns = lap_ns(&start);
    SF_TRY(sf_device_timer_stop(self->device, kernel_ns));
    *waiting_ns -= *kernel_ns;
    return status;
}

// A read is queued behind the kernels, and a wait before it would add a round trip that no sample
// has. So its part is what it adds to a launch that only waits.
sf_status dot_compute_in_parts(cell *self, dot_product *dot) {
    double start = now_ns();
    double allocate_ns = 0;
    if (dot->uploads) {
        SF_TRY(allocate_buffers(self, dot, true));
        allocate_ns = lap_ns(&start);
        SF_TRY(upload(dot));
        record_part(self, "upload", lap_ns(&start));
    }
    double kernel_ns, again_ns, with_read_ns, launch_ns;
    SF_TRY(time_launch(self, dot, true, &kernel_ns, &with_read_ns));
    SF_TRY(time_launch(self, dot, false, &again_ns, &launch_ns));
    record_part(self, "launch", launch_ns);
    record_part(self, "kernel", kernel_ns);
    record_part(self, "read-back", with_read_ns - launch_ns);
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
    SF_TRY(dot_create(self, text, dot));
    *spent_ns = lap_ns(&start);
    for (int sign = 1; sign >= -1; sign -= 2) {
        SF_TRY(dot_put_input(self, dot, INPUT_KNOWN));
        start = now_ns();
        SF_TRY(dot_compute(self, dot));
        *spent_ns += sign * lap_ns(&start);
    }
    return SF_OK;
}

static sf_status time_compiling(cell *self, double *spent_ns) {
    char *unseen = format_text("typedef int unseen_%.0f;", now_ns()); // by any cache
    dot_product fresh = {0};
    sf_status status = time_first_use(self, unseen, &fresh, spent_ns);
    dot_destroy(&fresh);
    free(unseen);
    return status;
}

sf_status dot_record_compile_time(cell *self) {
    static const value_list *known_ns;
    const char *device = self->key->device;
    const char *column = intern_format("%s %s", device, self->key->variant);
    // A process's first program also starts the compiler, which is no cost of this variant.
    const char *const timed[] = {device, column};
    for (size_t i = 0; i < SF_COUNT(timed); i++) {
        double spent_ns;
        if (find_value(known_ns, timed[i]))
            continue;
        SF_TRY(time_compiling(self, &spent_ns));
        known_ns = with_count(known_ns, timed[i], llround(spent_ns));
    }
    record_part(self, "compile", find_value(known_ns, column)->number);
    return SF_OK;
}

// `allocator`: is the step in end-to-end time from 4M-4K to 4M doubles the work of malloc? From
// 32 MiB on, glibc maps fresh pages for every block. Here it does so, and then is told not to.
#include "harness/base/support.h"
#include "harness/experiments/reduction_cell.h"
#include "harness/experiments/reductions.h"
#include "harness/experiments/workload.h"
#include "harness/measure/statistics.h"

#include <limits.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define UPLOAD "upload"

enum { SETTLING_BUFFERS = 100, CHECKS = 4, REMEMBERED_RUNS = 2 * CHECKS + 1 };

// Only what an end-to-end run does before its first kernel.
typedef struct {
    const sf_buffer *source;
    sf_buffer uploaded;
    void *read_back;
    long faults_before;
    size_t runs;
    double faults[REMEMBERED_RUNS];
} upload;

static long page_faults_so_far(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt;
}

// Aligned blocks leave splinters, so the heap grows for dozens of them before it reuses one. These
// are hardly touched, and so take no memory.
static sf_status settle_heap(sf_device *device, uint64_t bytes) {
    for (uint32_t i = 0; i < SETTLING_BUFFERS; i++) {
        sf_buffer buffer;
        SF_TRY(sf_buffer_allocate(device, bytes, SF_MEMORY_DEVICE, &buffer));
        sf_status status = sf_buffer_write(&buffer, &i, sizeof i);
        sf_buffer_free(&buffer);
        SF_TRY(status);
    }
    return SF_OK;
}

static sf_status prepare(cell *self) {
    const workload *input = self->shared;
    upload *state = self->state = allocate(1, sizeof *state);
    state->read_back = allocate(input->bytes + GUARD_BYTES, 1);
    self->bits_repeat = true;
    self->checks[INPUT_KNOWN] = self->checks[INPUT_REAL] = CHECKS;
    return settle_heap(self->device, input->bytes + GUARD_BYTES);
}

static sf_status reset(cell *self, input_kind kind) {
    upload *state = self->state;
    SF_TRY(workload_on_host(self->shared, kind, &state->source));
    state->faults_before = page_faults_so_far();
    return SF_OK;
}

static sf_status run(cell *self) {
    upload *state = self->state;
    uint64_t bytes = state->source->bytes;
    SF_TRY(sf_buffer_allocate(self->device, bytes, SF_MEMORY_DEVICE, &state->uploaded));
    return sf_buffer_write(&state->uploaded, state->source->handle, bytes);
}

static bool verify(cell *self, input_kind kind) {
    (void)kind;
    upload *state = self->state;
    state->faults[state->runs++ % REMEMBERED_RUNS] =
        (double)(page_faults_so_far() - state->faults_before);
    json_object_set_new(self->metrics, "counts",
                        json_pack("{s:I}", "page_faults",
                                  (json_int_t)summarize(state->faults, REMEMBERED_RUNS).median));
    uint64_t bytes = state->source->bytes;
    // The next run may get the same memory, and must not find the answer in it.
    bool has_read = sf_buffer_read(&state->uploaded, state->read_back, bytes) == SF_OK &&
                    sf_buffer_fill(&state->uploaded, SF_POISON) == SF_OK;
    sf_buffer_free(&state->uploaded);
    bool is_right = has_read && memcmp(state->read_back, state->source->handle, bytes) == 0;
    if (has_read && !is_right)
        sf_set_error("the device's copy differs from the input");
    return is_right;
}

static void release(cell *self) {
    upload *state = self->state;
    sf_buffer_free(&state->uploaded);
    free(state->read_back);
    free(state);
}

static const cell_functions *functions_for(const json_t *key) {
    static const cell_functions upload_cell = {prepare, reset, run, verify, release};
    return field_is(key, "variant", UPLOAD) ? &upload_cell : &reduction_cell;
}

static sf_status open_batch(const json_t *key, sf_device *host, uint64_t seed, void **shared) {
    if (field_is(json_object_get(key, "params"), "malloc", "no-mmap") &&
        !(mallopt(M_MMAP_MAX, 0) && mallopt(M_TRIM_THRESHOLD, INT_MAX)))
        return sf_fail(SF_UNSUPPORTED, "this program's malloc takes no settings");
    return open_reduction_batch(key, host, seed, shared);
}

static bool knows_variant(const char *name) {
    return strcmp(name, UPLOAD) == 0 || strcmp(name, "auto") == 0;
}

static void list_cells(const sweep_grid *grid, const json_t *device, json_t *keys) {
    static const char *const allocators[] = {"default", "no-mmap"};
    static const char *const variants[] = {UPLOAD, "auto"};
    if (!admits_fixed_study(grid, device) || !list_admits(grid->timings, "end-to-end"))
        return;
    json_t *lists =
        json_pack("[[s][s]oo]", "end-to-end", "sum", given_or(grid->types, json_pack("[s]", "f64")),
                  given_or(grid->sizes, json_pack("[ii]", (4 << 20) - (4 << 10), 4 << 20)));
    json_t *batches = list_batches("allocator", grid, lists);
    for (size_t allocator = 0; allocator < SF_COUNT(allocators); allocator++) {
        size_t i;
        json_t *batch;
        json_array_foreach (batches, i, batch) {
            json_object_set_new(batch, "params",
                                json_pack("{s:s}", "malloc", allocators[allocator]));
            for (size_t variant = 0; variant < SF_COUNT(variants); variant++)
                if (list_admits(grid->variants, variants[variant]))
                    add_key(batch, variants[variant], text_field(device, "id"), keys);
        }
    }
    json_decref(batches);
    json_decref(lists);
}

const experiment allocator_experiment = {
    .name = "allocator",
    .summary = "whether malloc causes the step in end-to-end time at 4M",
    .share_seconds = 20,
    .largest_size = SF_MAX_ELEMENTS,
    // Until the heap has grown, some runs fault under any setting, and would widen the interval.
    .usual_repeat = 30,
    .needs_fresh_workers = true,
    .knows_variant = knows_variant,
    .list_cells = list_cells,
    .host_bytes_needed = reduction_bytes_needed,
    .open_batch = open_batch,
    .close_batch = close_reduction_batch,
    .functions_for = functions_for,
};

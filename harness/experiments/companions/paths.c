// `paths`: all shortest paths and then their sum, with a launch per pivot or three per tile of
// them.
#include "harness/experiments/companions/companion.h"
#include "harness/experiments/companions/graph.h"
#include "kernels/runtime/team.h"
#include "kernels/templates/prelude/host.h"
#include "reduce/operators.h"
#include "reduce/piece_plan.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/templates/type/i32.cl"

#include "kernels/templates/companion/paths.cl"

// The tiles are those of companion/paths-blocked.cl. The matrix is padded to fit both kinds.
enum { CPU_TILE = 48, GPU_TILE = 32, FITS_BOTH = 96, GPU_GROUP = 256, ROWS_AT_ONCE = 64 };

typedef struct {
    graph graphs[INPUT_KINDS];
    shared_array distances;
} networks;

typedef struct {
    uint32_t nodes;
    uint32_t pitch;
    uint32_t pivot;
    unsigned group_size;
    const sf_kernel *kernel;
    const sf_kernel *diagonal_kernel;
    const sf_buffer *distances;
    uint64_t launches;
    const sf_operator *sum;
    sf_piece_plan *plan;
    sf_value total;
} search;

static uint32_t pitch_of(const json_t *key) {
    return (uint32_t)sf_divide_up(size_of(key), FITS_BOTH) * FITS_BOTH;
}

static double relaxations(const json_t *key) { return pow((double)size_of(key), 3); }

static double host_bytes_needed(const json_t *key, const json_t *device) {
    (void)device;
    return (2 * INPUT_KINDS + 1) * sizeof(int32_t) * pow((double)size_of(key) + FITS_BOTH, 2);
}

// Doing nothing solves the published graph, so it is the random one that is timed.
static sf_status open_batch(const json_t *key, sf_device *host, uint64_t seed, void **shared) {
    networks *all = *shared = allocate(1, sizeof *all);
    for (input_kind kind = 0; kind < INPUT_KINDS; kind++)
        all->graphs[kind] = (graph){(uint32_t)size_of(key), pitch_of(key), .no_path = NO_PATH};
    SF_TRY(graph_open_published(&all->graphs[INPUT_KNOWN], host));
    SF_TRY(graph_open_random(&all->graphs[INPUT_REAL], host, seed));
    return array_open(&all->distances, host, all->graphs->weights.bytes);
}

static void close_batch(const json_t *key, void *shared) {
    (void)key;
    networks *all = shared;
    for (input_kind kind = 0; kind < INPUT_KINDS; kind++)
        graph_close(&all->graphs[kind]);
    array_close(&all->distances);
    free(all);
}

static sf_status prepare(cell *self) {
    search *job = self->state = allocate(1, sizeof *job);
    *job = (search){(uint32_t)size_of(self->key), pitch_of(self->key),
                    .group_size = sf_device_describe(self->device)->is_cpu ? 1 : GPU_GROUP};
    self->bits_repeat = true;
    sf_tool tool = {SF_I32, job->group_size, .templates = {"companion/paths.cl"}};
    if (field_is(self->key, "variant", "per-pivot"))
        SF_TRY(get_kernel(self, &tool, "relax_all", &job->kernel));
    if (field_is(self->key, "variant", "blocked")) {
        tool.templates[0] = "companion/paths-blocked.cl";
        SF_TRY(get_kernel(self, &tool, "relax_diagonal", &job->diagonal_kernel));
        SF_TRY(get_kernel(self, &tool, "relax_tiles", &job->kernel));
    }
    SF_TRY(sf_operator_find("sum", SF_I32, &job->sum));
    sf_request request = {.name = field_is(self->key, "variant", "serial") ? "serial" : "auto"};
    return sf_piece_plan_create(self->device, job->sum, &request, (uint64_t)job->nodes * job->pitch,
                                &job->plan);
}

static sf_status reset(cell *self, input_kind kind) {
    search *job = self->state;
    networks *all = self->shared;
    job->total.integer = -1;
    job->launches = 0;
    SF_TRY(sf_piece_plan_poison(job->plan));
    return array_write(&all->distances, self->device, all->graphs[kind].weights.on_host.handle,
                       &job->distances);
}

static sf_status add_distances(search *job) {
    sf_accumulator total;
    SF_TRY(sf_piece_plan_run(job->plan, job->distances, &total));
    SF_TRY(job->sum->finish(&total, &job->total));
    job->total.integer -= (int64_t)NO_PATH * job->nodes * (job->pitch - job->nodes);
    return SF_OK;
}

static sf_status run_per_pivot(cell *self) {
    search *job = self->state;
    for (uint32_t pivot = 0; pivot < job->nodes; pivot++, job->launches++)
        SF_TRY(LAUNCH(self->device, job->kernel, job->nodes, job->group_size,
                      SF_BUFFER_ARGUMENT(job->distances), SF_VALUE_ARGUMENT(job->nodes),
                      SF_VALUE_ARGUMENT(job->pitch), SF_VALUE_ARGUMENT(pivot)));
    return add_distances(job);
}

static sf_status run_blocked(cell *self) {
    search *job = self->state;
    uint32_t blocks = (uint32_t)sf_divide_up(
        job->nodes, sf_device_describe(self->device)->is_cpu ? CPU_TILE : GPU_TILE);
    uint32_t others = blocks - 1;
    for (uint32_t block = 0; block < blocks; block++) {
        SF_TRY(LAUNCH(self->device, job->diagonal_kernel, 1, job->group_size,
                      SF_BUFFER_ARGUMENT(job->distances), SF_VALUE_ARGUMENT(job->pitch),
                      SF_VALUE_ARGUMENT(block)));
        job->launches++;
        for (uint32_t phase = 0; others && phase < 2; phase++, job->launches++) {
            uint32_t is_cross = phase == 0;
            SF_TRY(LAUNCH(self->device, job->kernel, (is_cross ? 2 : others) * others,
                          job->group_size, SF_BUFFER_ARGUMENT(job->distances),
                          SF_VALUE_ARGUMENT(job->pitch), SF_VALUE_ARGUMENT(block),
                          SF_VALUE_ARGUMENT(others), SF_VALUE_ARGUMENT(is_cross)));
        }
    }
    return add_distances(job);
}

SF_FOR_EACH_VECTOR_UNIT
static void relax_rows(void *context, uint64_t begin, uint64_t end) {
    const search *job = context;
    int32_t *distances = job->distances->handle;
    for (uint64_t row = begin; row < end; row++)
        relax_row(distances + row * job->pitch, distances + (uint64_t)job->pivot * job->pitch,
                  job->pivot, 0, job->nodes);
}

static sf_status run_on_host(cell *self) {
    search *job = self->state;
    for (job->pivot = 0; job->pivot < job->nodes; job->pivot++)
        run_host_form(self, relax_rows, job, job->nodes, ROWS_AT_ONCE, job->distances->bytes);
    return add_distances(job);
}

static bool verify(cell *self, input_kind kind) {
    const search *job = self->state;
    networks *all = self->shared;
    const int32_t *expected = all->graphs[kind].distances.on_host.handle;
    const int32_t *found = array_fetch(&all->distances, self->device);
    if (!found)
        return false;
    for (uint32_t i = 0; i < job->pitch * job->pitch; i++) {
        if (found[i] != expected[i]) {
            sf_set_error("the distance from %u to %u is %d, not %d", i / job->pitch, i % job->pitch,
                         expected[i], found[i]);
            return false;
        }
    }
    if (job->kernel)
        record_count(self->metrics, "launches",
                     job->launches + sf_piece_plan_describe(job->plan)->passes);
    return is_within_bound(self, "the sum of the distances",
                           (double)((__int128)job->total.integer - all->graphs[kind].total), 0);
}

static void release(cell *self) {
    sf_piece_plan_destroy(((search *)self->state)->plan);
    free(self->state);
}

static const cell_functions on_host = {prepare, reset, run_on_host, verify, release};
static const cell_functions per_pivot = {prepare, reset, run_per_pivot, verify, release};
static const cell_functions blocked = {prepare, reset, run_blocked, verify, release};

static const companion_form forms[] = {
    {"per-pivot", ON_DEVICES, .functions = &per_pivot},
    {"blocked", ON_DEVICES, .functions = &blocked},
    {"serial", ON_HOST, .functions = &on_host},
    {"threads", ON_HOST, .functions = &on_host},
    {NULL},
};

const experiment paths_experiment = {
    .name = "paths",
    .summary = "Floyd-Warshall with a launch per pivot, and blocked",
    .share_seconds = 90,
    .largest_size = 8192,
    .host_bytes_needed = host_bytes_needed,
    .open_batch = open_batch,
    .close_batch = close_batch,
    .companion = &(const companion){.forms = forms,
                                    .ops = {"paths"},
                                    .types = {"i32"},
                                    .sizes = {125, 250, 500, 1000, 2000},
                                    .required_up_to = 2000,
                                    .work = relaxations,
                                    .work_unit = "relaxations"},
};

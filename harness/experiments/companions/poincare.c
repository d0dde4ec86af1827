// `poincare`: a chaotic system's histogram, counted with atomics, in private copies, or in a race.
#include "harness/experiments/arrays.h"
#include "harness/experiments/companions/picture.h"
#include "harness/experiments/companions/poincare_reference.h"
#include "harness/experiments/experiment.h"
#include "harness/experiments/tools.h"
#include "kernels/runtime/team.h"
#include "kernels/templates/prelude/host.h"
#include "reduce/generate.h"
#include "sync/hazards.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define ELEMENT_BITS 32
#define SIDE POINCARE_SIDE
#define LANES 64 // on the host and on CPU devices
#include "kernels/templates/companion/poincare.cl"

_Static_assert(ORBITS == POINCARE_ORBITS, "the reference follows the same orbits");

enum { PHASES, FIRINGS, HISTOGRAM, COPIES, ARRAYS };
enum { GPU_GROUP_SIZE = 64, SIMULATED_SIDE = 16, PICTURES_FROM = 1000000 };

typedef struct {
    sf_device *host;
    float starts[3 * ORBITS];
    poincare_reference *references[INPUT_KINDS];
} batch;

typedef struct {
    u32 side, lanes, steps;
    u32 group_size, groups; // on the host, a group is a thread
    bool is_private;
    shared_array arrays[ARRAYS];
    const sf_buffer *buffers[ARRAYS];
    const sf_kernel *count, *merge;
} counting;

static u32 steps_per_orbit(const cell_key *key) { return (u32)sf_divide_up(key->n, ORBITS); }

static double steps_in_all(const cell_key *key) { return (double)steps_per_orbit(key) * ORBITS; }

static sf_status open_batch(void *shared, const cell_key *key, sf_device *host, uint64_t seed) {
    batch *all = shared;
    if (key->n == 0)
        return sf_fail(SF_UNSUPPORTED, "an orbit needs at least one step");
    all->host = host;
    sf_buffer starts;
    SF_TRY(sf_buffer_borrow(host, all->starts, 0, sizeof all->starts, &starts));
    SF_TRY(sf_generate(&(sf_recipe){SF_F32, SF_POSITIVE, seed, .count = 3 * ORBITS}, &starts));
    all->references[INPUT_KNOWN] = poincare_follow(all->starts, POINCARE_CLOSE_STEPS);
    all->references[INPUT_REAL] = poincare_follow(all->starts, steps_per_orbit(key));
    return SF_OK;
}

static void close_batch(void *shared) {
    batch *all = shared;
    for (size_t i = 0; i < INPUT_KINDS; i++)
        free(all->references[i]);
}

static sf_status prepare(cell *self) {
    const sf_device_info *info = sf_device_describe(self->device);
    counting *job = self->state;
    // A simulator would take minutes over a million bins, and cannot show a race in one group.
    bool has_vectors = info->is_cpu && !info->is_simulated;
    job->side = info->is_simulated ? SIMULATED_SIDE : SIDE;
    job->lanes = has_vectors ? LANES : 1;
    job->group_size = has_vectors ? 1 : GPU_GROUP_SIZE;
    job->groups = ORBITS / job->lanes / job->group_size;
    if (has_vectors && info->compute_units < job->groups)
        job->groups = info->compute_units;
    if (text_is(self->key->variant, "serial"))
        job->groups = 1;
    job->is_private =
        text_is(self->key->variant, "private") || text_is(self->key->variant, "threads");
    self->ran.groups = some_count(job->groups);
    self->ran.other = with_count(NULL, "orbits_per_thread", job->lanes);
    self->ran.other = with_count(self->ran.other, "bins", job->side * job->side);

    uint64_t bins = job->side * job->side;
    uint64_t words[] = {3 * ORBITS, ORBITS / job->lanes, bins,
                        job->is_private * job->groups * bins};
    for (size_t i = 0; i < ARRAYS; i++)
        SF_TRY(array_open(&job->arrays[i], ((batch *)self->shared)->host, words[i] * sizeof(u32)));
    return SF_OK;
}

static bool is_racy(const cell *self) { return sf_is_unsafe(self->key->variant); }

static sf_status prepare_kernels(cell *self) {
    SF_TRY(prepare(self));
    counting *job = self->state;
    char definitions[64];
    snprintf(definitions, sizeof definitions, "#define SIDE %u\n#define LANES %u", job->side,
             job->lanes);
    sf_tool tool = {SF_F32, job->group_size, .definitions = definitions,
                    .templates = {"companion/poincare.cl", "companion/histogram.cl"}};
    if (!job->is_private)
        return get_kernel(self, &tool, is_racy(self) ? "count_racing" : "count_atomically",
                          &job->count);
    SF_TRY(get_kernel(self, &tool, "count_privately", &job->count));
    return get_kernel(self, &tool, "merge_copies", &job->merge);
}

// The race runs at full length both times, so that what it loses is the loss at this size.
static input_kind input_of(const cell *self, input_kind kind) {
    return is_racy(self) ? INPUT_REAL : kind;
}

static sf_status reset(cell *self, input_kind kind) {
    counting *job = self->state;
    job->steps =
        input_of(self, kind) == INPUT_KNOWN ? POINCARE_CLOSE_STEPS : steps_per_orbit(self->key);
    for (size_t i = FIRINGS; i < ARRAYS; i++)
        SF_TRY(array_poison(&job->arrays[i], self->device, &job->buffers[i]));
    sf_buffer bins = sf_buffer_slice(job->buffers[HISTOGRAM], 0, job->arrays[HISTOGRAM].bytes);
    SF_TRY(sf_buffer_fill(&bins, 0));
    return array_write(&job->arrays[PHASES], self->device, ((batch *)self->shared)->starts,
                       &job->buffers[PHASES]);
}

#define AT(array) job->buffers[array]->handle
#define ARGUMENT(array) SF_BUFFER_ARGUMENT(job->buffers[array])

static sf_status run_kernels(cell *self) {
    const counting *job = self->state;
    SF_TRY(LAUNCH(self->device, job->count, job->groups, job->group_size, ARGUMENT(PHASES),
                  ARGUMENT(FIRINGS), SF_VALUE_ARGUMENT(job->steps),
                  ARGUMENT(job->is_private ? COPIES : HISTOGRAM)));
    if (job->is_private)
        SF_TRY(LAUNCH(self->device, job->merge,
                      job->side * job->side / job->lanes / job->group_size, job->group_size,
                      ARGUMENT(COPIES), SF_VALUE_ARGUMENT(job->groups), ARGUMENT(HISTOGRAM)));
    return sf_device_finish(self->device);
}

SF_FOR_EACH_VECTOR_UNIT
static void count_in_thread(void *context, uint64_t thread) {
    const counting *job = context;
    u32 *own = job->is_private ? (u32 *)AT(COPIES) + thread * SIDE * SIDE : AT(HISTOGRAM);
    if (job->is_private)
        memset(own, 0, SIDE * SIDE * sizeof *own);
    for (index_t bundle = thread; bundle < ORBITS / LANES; bundle += job->groups)
        follow(AT(PHASES), AT(FIRINGS), bundle, job->steps, own, false);
}

SF_FOR_EACH_VECTOR_UNIT
static void merge_range(void *context, uint64_t begin, uint64_t end) {
    const counting *job = context;
    const u32 *copies = AT(COPIES);
    u32 *histogram = AT(HISTOGRAM);
    for (uint64_t copy = 0; copy < job->groups; copy++)
        for (uint64_t bin = begin; bin < end; bin++)
            histogram[bin] += copies[copy * SIDE * SIDE + bin];
}

static sf_status run_on_host(cell *self) {
    counting *job = self->state;
    sf_team_run(count_in_thread, job, job->groups, (uint64_t)job->steps * ORBITS * sizeof(u32));
    if (job->is_private)
        in_threads(merge_range, job, SIDE * SIDE, 4 * SIDE, 0);
    return SF_OK;
}

// The second neuron's phase goes to the right and the third's upwards. The mean is half bright.
static sf_status draw(cell *self, const u32 *histogram, uint64_t total) {
    double mean = (double)total / (SIDE * SIDE);
    uint8_t *shades = allocate(SIDE, SIDE);
    for (size_t bin = 0; bin < SIDE * SIDE; bin++)
        shades[(SIDE - 1 - bin / SIDE) * SIDE + bin % SIDE] =
            (uint8_t)(255.0 * histogram[bin] / (histogram[bin] + mean));
    sf_status status = attach_picture(self, &(picture){SIDE, SIDE, shades, PALETTE_GLOW});
    free(shades);
    return status;
}

static uint64_t total_of(const shared_array *array) {
    uint64_t total = 0;
    for (size_t i = 0; i < array->bytes / sizeof(u32); i++)
        total += ((const u32 *)array->on_host.handle)[i];
    return total;
}

static bool verify(cell *self, input_kind kind) {
    counting *job = self->state;
    const void *results[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++)
        if (!(results[i] = array_fetch(&job->arrays[i], self->device)))
            return false;
    uint64_t firings = total_of(&job->arrays[FIRINGS]);
    uint64_t counted = total_of(&job->arrays[HISTOGRAM]);
    record_count(self, "firings", firings);
    if (is_racy(self) && counted <= firings) {
        self->ran.counts = with_count(NULL, "firings", (int64_t)firings);
        self->ran.counts = with_count(self->ran.counts, "lost", (int64_t)(firings - counted));
    }
    if (counted != firings) {
        sf_set_error("the histogram holds %" PRIu64 " of %" PRIu64 " firings", counted, firings);
        return false;
    }
    if (!poincare_agrees(self, ((batch *)self->shared)->references[input_of(self, kind)],
                         results[PHASES], results[HISTOGRAM], job->side))
        return false;
    if (kind == INPUT_KNOWN) // the row's error is that of the full length
        self->metrics.error_bound = (optional_real){0};
    bool wants_picture = kind == INPUT_REAL && job->side == SIDE && self->key->n >= PICTURES_FROM;
    return !wants_picture || self->png || draw(self, results[HISTOGRAM], counted) == SF_OK;
}

static void release(cell *self) {
    for (size_t i = 0; i < ARRAYS; i++)
        array_close(&((counting *)self->state)->arrays[i]);
}

static const cell_functions on_host = {prepare, reset,   run_on_host,
                                       verify,  release, sizeof(counting)};
static const cell_functions on_device = {prepare_kernels, reset,   run_kernels,
                                         verify,          release, sizeof(counting)};

static const experiment_column columns[] = {
    {"atomic", ON_DEVICES, .functions = &on_device},
    {"private", ON_DEVICES, .functions = &on_device},
    {SF_UNSAFE "racy", ON_DEVICES, .functions = &on_device},
    {"serial", ON_HOST, .functions = &on_host},
    {"threads", ON_HOST, .functions = &on_host},
    {0},
};

// The source's histogram races, so a safe one stands in for it.
static const claim claims[] = {
    {PAYS_WHEN_LARGE("poincare", "histogram", "atomic", 1000, 1000 * MILLION)}, {0}};

const experiment poincare_experiment = {
    .name = "poincare",
    .summary = "a chaotic system's histogram by atomics, by private copies, and in a race",
    .is_companion = true,
    .columns = columns,
    .usual = {SIZES(1000, 10000, 100000, 1000000, 10000000, 100000000), .ops = NAMES("histogram"),
              .types = NAMES("f32")},
    .full_size = 1000000000,
    .largest_size = UINT64_C(1) << 32, // so that a count fits its 32 bits
    .shared_bytes = sizeof(batch),
    .open_batch = open_batch,
    .close_batch = close_batch,
    .share_seconds = 60,
    .required_up_to = 10000000,
    .work = steps_in_all,
    .work_unit = "steps",
    .claims = claims,
};

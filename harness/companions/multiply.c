// `launch` and `duty`: what the shape of a launch does to an element-wise product.
#include "harness/companions/companion.h"
#include "kernels/runtime/team.h"
#include "reduce/generate.h"

#include <stdlib.h>
#include <string.h>

enum { X, Y, PRODUCTS, ARRAYS };
enum { GRAIN = 1 << 16, CHUNKS_PER_UNIT = 8, HEAT_MAPS_ON_A_CPU_UP_TO = 10000000 };

typedef struct {
    const sf_kernel *kernel;
    unsigned group_size;
    uint64_t groups;
    sf_type type;
    uint64_t count;
    const sf_buffer *buffers[ARRAYS];
    uint64_t mistakes;
} multiplication;

static double bytes_moved(const json_t *key) {
    return ARRAYS * (double)size_of(key) * (double)sf_type_bytes(type_of(key));
}

static double host_bytes_needed(const json_t *key, const json_t *device) {
    (void)device;
    return bytes_moved(key);
}

// A product has one right answer on any input, so one input serves for both checks.
static sf_status open_batch(const json_t *key, sf_device *host, uint64_t seed, void **shared) {
    shared_array *arrays = *shared = allocate(ARRAYS, sizeof *arrays);
    for (size_t i = 0; i < ARRAYS; i++)
        SF_TRY(array_open(&arrays[i], host, size_of(key) * sf_type_bytes(type_of(key))));
    for (size_t i = X; i <= Y; i++)
        SF_TRY(sf_generate(&(sf_recipe){type_of(key), SF_UNIFORM, seed + i, .count = size_of(key)},
                           &arrays[i].on_host));
    return SF_OK;
}

static void close_batch(const json_t *key, void *shared) {
    (void)key;
    for (size_t i = 0; i < ARRAYS; i++)
        array_close((shared_array *)shared + i);
    free(shared);
}

static sf_status prepare(cell *self) {
    multiplication *job = self->state = allocate(1, sizeof *job);
    *job = (multiplication){.type = type_of(self->key), .count = size_of(self->key)};
    self->bits_repeat = true;
    return SF_OK;
}

// 0 if the variant's name lacks the word.
static unsigned number_after(const cell *self, const char *word) {
    const char *found = strstr(text_field(self->key, "variant"), word);
    return found ? (unsigned)strtoul(found + strlen(word), NULL, 10) : 0;
}

static sf_status prepare_kernel(cell *self) {
    SF_TRY(prepare(self));
    multiplication *job = self->state;
    unsigned block = number_after(self, "block");
    unsigned limit = number_after(self, "+limit");
    unsigned items = number_after(self, "+items");
    job->group_size = block ? block : 1;
    job->groups = sf_divide_up(job->count, (uint64_t)job->group_size * (items ? items : 1));
    if (!block)
        limit = CHUNKS_PER_UNIT * sf_device_describe(self->device)->compute_units;
    if (limit && job->groups > limit)
        job->groups = limit;
    json_object_set_new(self->ran, "groups", json_integer((json_int_t)job->groups));
    sf_tool tool = {job->type, job->group_size, .templates = {"companion/multiply.cl"}};
    return get_kernel(self, &tool, block ? "multiply" : "multiply_chunks", &job->kernel);
}

static sf_status reset(cell *self, input_kind kind) {
    (void)kind;
    multiplication *job = self->state;
    shared_array *arrays = self->shared;
    SF_TRY(array_on(&arrays[X], self->device, &job->buffers[X]));
    SF_TRY(array_on(&arrays[Y], self->device, &job->buffers[Y]));
    return array_poison(&arrays[PRODUCTS], self->device, &job->buffers[PRODUCTS]);
}

static sf_status run_kernel(cell *self) {
    const multiplication *job = self->state;
    SF_TRY(LAUNCH(self->device, job->kernel, job->groups, job->group_size,
                  SF_BUFFER_ARGUMENT(job->buffers[X]), SF_BUFFER_ARGUMENT(job->buffers[Y]),
                  SF_BUFFER_ARGUMENT(job->buffers[PRODUCTS]), SF_VALUE_ARGUMENT(job->count)));
    return sf_device_finish(self->device);
}

#define AT(type, array) ((type *)job->buffers[array]->handle)[i]

SF_FOR_EACH_VECTOR_UNIT
static void multiply_range(void *context, uint64_t begin, uint64_t end) {
    const multiplication *job = context;
    if (job->type == SF_F32)
        for (uint64_t i = begin; i < end; i++)
            AT(float, PRODUCTS) = AT(float, X) * AT(float, Y);
    else
        for (uint64_t i = begin; i < end; i++)
            AT(double, PRODUCTS) = AT(double, X) * AT(double, Y);
}

static sf_status run_on_host(cell *self) {
    multiplication *job = self->state;
    run_host_form(self, multiply_range, job, job->count, GRAIN, (uint64_t)bytes_moved(self->key));
    return SF_OK;
}

SF_FOR_EACH_VECTOR_UNIT
static void count_mistakes(void *context, uint64_t begin, uint64_t end) {
    multiplication *job = context;
    uint64_t mistakes = 0;
    if (job->type == SF_F32)
        for (uint64_t i = begin; i < end; i++)
            mistakes += AT(float, PRODUCTS) != (float)((double)AT(float, X) * AT(float, Y));
    else
        for (uint64_t i = begin; i < end; i++)
            mistakes += AT(double, PRODUCTS) != AT(double, X) * AT(double, Y);
    __atomic_fetch_add(&job->mistakes, mistakes, __ATOMIC_RELAXED);
}

static bool verify(cell *self, input_kind kind) {
    (void)kind;
    shared_array *arrays = self->shared;
    multiplication check = *(multiplication *)self->state;
    if (!array_fetch(&arrays[PRODUCTS], self->device))
        return false;
    for (size_t i = 0; i < ARRAYS; i++)
        check.buffers[i] = &arrays[i].on_host;
    in_threads(count_mistakes, &check, check.count, GRAIN, (uint64_t)bytes_moved(self->key));
    if (check.mistakes)
        sf_set_error("%llu products are wrong", (unsigned long long)check.mistakes);
    return !check.mistakes;
}

static void release(cell *self) { free(self->state); }

static const cell_functions on_host = {prepare, reset, run_on_host, verify, release};
static const cell_functions on_device = {prepare_kernel, reset, run_kernel, verify, release};

#define BLOCK(size, rest)                                                                          \
    { "block" #size "+" rest, ON_DEVICES, .functions = &on_device }
#define EACH_BLOCK(rest)                                                                           \
    BLOCK(32, rest), BLOCK(64, rest), BLOCK(128, rest), BLOCK(256, rest), BLOCK(512, rest),        \
        BLOCK(1024, rest)

static const companion_form launch_forms[] = {
    EACH_BLOCK("limit1024"),
    EACH_BLOCK("limit2048"),
    EACH_BLOCK("limit4096"),
    EACH_BLOCK("limit8192"),
    EACH_BLOCK("limit16384"),
    EACH_BLOCK("limit32768"),
    EACH_BLOCK("unlimited"),
    {"chunk", ON_CPU_DEVICES, .functions = &on_device},
    {"serial", ON_HOST, .functions = &on_host},
    {"threads", ON_HOST, .functions = &on_host},
    {NULL},
};

static bool is_usual(const json_t *key, const json_t *device) {
    return !field_is(device, "kind", "cpu") || size_of(key) <= HEAT_MAPS_ON_A_CPU_UP_TO ||
           !strstr(text_field(key, "variant"), "block");
}

const experiment launch_experiment = {
    .name = "launch",
    .summary = "an element-wise product by block size and grid limit",
    .share_seconds = 90,
    .largest_size = UINT64_C(1) << 36,
    .has_many_cells = true,
    .host_bytes_needed = host_bytes_needed,
    .open_batch = open_batch,
    .close_batch = close_batch,
    .companion = &(const companion){.forms = launch_forms,
                                    .ops = {"multiply"},
                                    .types = {"f32", "f64"},
                                    .sizes = {1000000, 10000000, 100000000},
                                    .full_sizes = {1000000000},
                                    .required_up_to = 10000000,
                                    .is_usual = is_usual,
                                    .work = bytes_moved,
                                    .work_unit = "B"},
};

// `julia`: arithmetic with no synchronization at all, and little memory traffic.
#include "harness/experiments/arrays.h"
#include "harness/experiments/companions/each_element.h"
#include "harness/experiments/companions/picture.h"
#include "harness/experiments/experiment.h"
#include "harness/experiments/tools.h"
#include "kernels/runtime/team.h"
#include "kernels/templates/prelude/host.h"

#include <complex.h>
#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

#define ON_CPU 1
#include "kernels/templates/companion/julia.cl"

enum { TALLEST_PICTURE = 800 };

// The points fill a square grid row by row, and the last row may be short.
typedef struct {
    uint64_t count;
    uint64_t side;
    shared_array points;
    shared_array steps;
    // The reference: the steps in f64, and the fewest and most that f32 may come to.
    shared_array expected, fewest, most;
    uint64_t undecided; // points for which those two differ
} plane;

static uint8_t *bytes_of(const shared_array *array) { return array->on_host.handle; }

// Follows the orbit in f64, with a radius around it that holds the f32 orbit. Squaring takes a
// radius r to (2|z| + r) r, and a step's roundings add less than 4u (|z|^2 + |c|).
static void follow_orbit(const plane *grid, uint64_t index, double complex z) {
    const double unit = FLT_EPSILON / 2;
    double radius = 0;
    unsigned steps = 0, fewest = 0, most = 0;
    for (unsigned step = 0; step < MOST_STEPS; step++) {
        double length = sqrt(creal(z) * creal(z) + cimag(z) * cimag(z));
        double margin = radius + 4 * unit; // the test of |z|^2 rounds too
        if (length - margin > 2)
            break;
        most++;
        steps += steps == step && length <= 2;
        fewest += fewest == step && length + margin <= 2;
        radius =
            (2 * length + radius) * radius + 4 * unit * ((length + radius) * (length + radius) + 1);
        z = z * z + (-0.5 + 0.75 * I);
    }
    bytes_of(&grid->expected)[index] = (uint8_t)steps;
    bytes_of(&grid->fewest)[index] = (uint8_t)fewest;
    bytes_of(&grid->most)[index] = (uint8_t)most;
}

static void lay_points(void *context, uint64_t begin, uint64_t end) {
    plane *grid = context;
    float *real = grid->points.on_host.handle;
    float *imaginary = real + grid->count;
    double spacing = 2 / fmax((double)grid->side - 1, 1);
    for (uint64_t i = begin; i < end; i++) {
        uint64_t row = i / grid->side;
        real[i] = (float)(1.5 * (spacing * (double)(i % grid->side) - 1));
        imaginary[i] = (float)(1 - spacing * (double)row);
        follow_orbit(grid, i, (double)real[i] + (double)imaginary[i] * I);
        if (bytes_of(&grid->fewest)[i] != bytes_of(&grid->most)[i])
            __atomic_fetch_add(&grid->undecided, 1, __ATOMIC_RELAXED);
    }
}

static double point_count(const cell_key *key) { return (double)key->n; }

static double host_bytes_needed(const cell_key *key, const run_device *device) {
    (void)device;
    return point_count(key) * (2 * sizeof(float) + 4);
}

static sf_status open_batch(void *shared, const cell_key *key, sf_device *host, uint64_t seed) {
    (void)seed;
    plane *grid = shared;
    *grid = (plane){key->n, .side = (uint64_t)ceil(sqrt(point_count(key)))};
    SF_TRY(array_open(&grid->points, host, 2 * sizeof(float) * grid->count));
    SF_TRY(array_open(&grid->steps, host, grid->count));
    SF_TRY(array_open(&grid->expected, host, grid->count));
    SF_TRY(array_open(&grid->fewest, host, grid->count));
    SF_TRY(array_open(&grid->most, host, grid->count));
    in_threads(lay_points, grid, grid->count, CPU_SHARE, grid->points.bytes);
    return SF_OK;
}

static void close_batch(void *shared) {
    plane *grid = shared;
    array_close(&grid->points);
    array_close(&grid->steps);
    array_close(&grid->expected);
    array_close(&grid->fewest);
    array_close(&grid->most);
}

static sf_status prepare(cell *self) {
    element_job *job = self->state;
    job->count = self->key->n;
    if (!text_is(self->key->variant, "kernel"))
        return SF_OK;
    return prepare_each_element(self, (sf_tool){SF_F32, .templates = {"companion/julia.cl"}},
                                "julia", job);
}

// Every point is judged, and no count looks like poison, so one input serves for both checks.
static sf_status reset(cell *self, input_kind kind) {
    (void)kind;
    element_job *job = self->state;
    plane *grid = self->shared;
    SF_TRY(array_on(&grid->points, self->device, &job->input));
    return array_poison(&grid->steps, self->device, &job->output);
}

static sf_status run_kernel(cell *self) {
    SF_TRY(launch_each_element(self->device, self->state));
    return sf_device_finish(self->device);
}

SF_FOR_EACH_VECTOR_UNIT
static void count_range(void *context, uint64_t begin, uint64_t end) {
    const element_job *job = context;
    const float *real = (const float *)job->input->handle + begin;
    uint8_t *steps = (uint8_t *)job->output->handle + begin;
    uint32_t words[CPU_SHARE]; // with bytes in the first loop, GCC takes narrower vectors for it
    for (uint64_t i = 0, count = job->count; i < end - begin; i++)
        words[i] = steps_inside(real[i], real[count + i]);
    for (uint64_t i = 0; i < end - begin; i++)
        steps[i] = (uint8_t)words[i];
}

static sf_status run_on_host(cell *self) {
    element_job *job = self->state;
    run_host_variant(self, count_range, job, job->count, CPU_SHARE, job->input->bytes);
    return SF_OK;
}

// In the rectangle's true proportions.
static sf_status draw(cell *self, const plane *grid, const uint8_t *steps) {
    uint64_t rows = grid->count / grid->side;
    unsigned height = rows < TALLEST_PICTURE ? (unsigned)rows : TALLEST_PICTURE;
    unsigned width = height * 3 / 2;
    uint8_t *shades = allocate(width, height);
    for (uint64_t y = 0; y < height; y++)
        for (uint64_t x = 0; x < width; x++)
            shades[y * width + x] =
                steps[y * rows / height * grid->side + x * grid->side / width] * 255 / MOST_STEPS;
    sf_status status = attach_picture(self, &(picture){width, height, shades, PALETTE_GLOW});
    free(shades);
    return status;
}

// The error is the number of points that differ from f64.
static bool verify(cell *self, input_kind kind) {
    plane *grid = self->shared;
    const uint8_t *steps = array_fetch(&grid->steps, self->device);
    if (!steps)
        return false;
    uint64_t different = 0;
    for (uint64_t i = 0; i < grid->count; i++) {
        if (steps[i] == bytes_of(&grid->expected)[i])
            continue;
        different++;
        if (steps[i] < bytes_of(&grid->fewest)[i] || steps[i] > bytes_of(&grid->most)[i]) {
            sf_set_error("point %" PRIu64 " takes %d steps, not %d", i,
                         bytes_of(&grid->expected)[i], steps[i]);
            return false;
        }
    }
    return is_within_bound(self, "the picture", (double)different, (double)grid->undecided) &&
           (kind != INPUT_REAL || !grid->count || self->png || draw(self, grid, steps) == SF_OK);
}

static const cell_functions on_host = {prepare, reset, run_on_host, verify,
                                       .state_bytes = sizeof(element_job)};
static const cell_functions on_device = {prepare, reset, run_kernel, verify,
                                         .state_bytes = sizeof(element_job)};

static const experiment_column columns[] = {
    {"kernel", ON_DEVICES, .functions = &on_device},
    {"serial", ON_HOST, .functions = &on_host},
    {"threads", ON_HOST, .functions = &on_host},
    {0},
};

static const claim claims[] = {{OF_COMPANION("julia"),
                                "julia: the GPU wins when small and when large",
                                .conditions = {{BEATS("kernel", "serial", 4 * K, 16 * M)}}},
                               {0}};

const experiment julia_experiment = {
    .name = "julia",
    .summary = "a Julia set, which needs no synchronization",
    .is_companion = true,
    .columns = columns,
    .usual = {SIZES(1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20, 1 << 22, 1 << 24),
              .ops = NAMES("julia"), .types = NAMES("f32")},
    .largest_size = UINT64_C(1) << 32,
    .host_bytes_needed = host_bytes_needed,
    .shared_bytes = sizeof(plane),
    .open_batch = open_batch,
    .close_batch = close_batch,
    .share_seconds = 60,
    .required_up_to = 1 << 24,
    .work = point_count,
    .work_unit = "points",
    .claims = claims,
};

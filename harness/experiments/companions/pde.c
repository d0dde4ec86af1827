// `pde`: Kuramoto-Sivashinsky by a spectral method, in which a step is two FFTs and two launches.
#include "harness/base/support.h"
#include "harness/experiments/arrays.h"
#include "harness/experiments/companions/fft.h"
#include "harness/experiments/companions/pde_reference.h"
#include "harness/experiments/companions/picture.h"
#include "harness/experiments/experiment.h"
#include "harness/experiments/tools.h"
#include "kernels/runtime/team.h"
#include "kernels/templates/prelude/host.h"

#include "kernels/templates/companion/pde.cl"

#include <stdlib.h>

// The first two are real. No kernel works in place, so what one leaves out stays poison.
enum { FIELD, SQUARES, MODES, OF_SQUARES, EARLIER_TERMS, TO_INVERT, ARRAYS };
enum { GROUP_SIZE = 256, GRAIN = 1 << 14 };
enum { PICTURE_POINTS = 1024, PICTURE_STEPS = 3200, STEPS_PER_ROW = 5 };
// What a step runs. A launch without its work is of one group, with nothing to do.
enum { FFTS = 1, LAUNCHES = 2, THEIR_WORK = 4, EVERYTHING = FFTS | LAUNCHES | THEIR_WORK };

typedef struct {
    sf_device *host;
    pde_problem problems[INPUT_KINDS];
    shared_array arrays[ARRAYS];
} batch;

typedef struct {
    u32 points;
    u32 is_first;
    const sf_buffer *buffers[ARRAYS];
    const sf_kernel *square; // NULL on the host, like the next
    const sf_kernel *advance;
    fft plan;
    unsigned splits; // how often the parts were timed
} solver;

static double points_updated(const cell_key *key) { return PDE_STEPS * (double)key->n; }

// The arrays take 72 bytes a point. The rest is for the libraries' tables, at an awkward length.
static double host_bytes_needed(const cell_key *key, const run_device *device) {
    (void)device;
    return 320 * (double)key->n;
}

static sf_status open_batch(void *shared, const cell_key *key, sf_device *host, uint64_t seed) {
    (void)seed;
    batch *all = shared;
    uint64_t points = key->n;
    if (points < PDE_FEWEST_POINTS)
        return sf_fail(SF_UNSUPPORTED, "a wave needs at least %d points", PDE_FEWEST_POINTS);
    all->host = host;
    SF_TRY(pde_published(&all->problems[INPUT_REAL], host, points));
    SF_TRY(pde_small_waves(&all->problems[INPUT_KNOWN], host, points));
    for (size_t i = 0; i < ARRAYS; i++)
        SF_TRY(array_open(&all->arrays[i], host,
                          i < MODES ? points * sizeof(f32) : (points / 2 + 1) * sizeof(complex_t)));
    return SF_OK;
}

static void close_batch(void *shared) {
    batch *all = shared;
    for (size_t i = 0; i < INPUT_KINDS; i++)
        pde_problem_close(&all->problems[i]);
    for (size_t i = 0; i < ARRAYS; i++)
        array_close(&all->arrays[i]);
}

static sf_status reset(cell *self, input_kind kind) {
    batch *all = self->shared;
    solver *job = self->state;
    for (size_t i = SQUARES; i < ARRAYS; i++)
        SF_TRY(array_poison(&all->arrays[i], self->device, &job->buffers[i]));
    job->is_first = true;
    return array_write(&all->arrays[FIELD], self->device, all->problems[kind].start.on_host.handle,
                       &job->buffers[FIELD]);
}

static sf_status prepare(cell *self) {
    batch *all = self->shared;
    solver *job = self->state;
    job->points = (u32)self->key->n;
    SF_TRY(reset(self, INPUT_REAL));
    fft_call wanted = {.points = job->points,
                       .threads = text_is(self->key->variant, "threads") ? sf_team_size() : 1};
    SF_TRY(fft_open(&job->plan, all->host, wanted, job->buffers[FIELD], job->buffers[MODES]));
    self->ran.library = printable_line(job->plan.module->version());
    SF_TRY(fft_try_out(&job->plan, all->problems[INPUT_REAL].start.on_host.handle,
                       job->buffers[FIELD], job->buffers[MODES]));
    record_count(self, "ffts", 2 * PDE_STEPS + 1);
    if (!sf_device_describe(self->device)->prelude)
        return SF_OK;
    record_count(self, "launches", 2 * PDE_STEPS);
    sf_tool tool = {SF_F32, GROUP_SIZE, .templates = {"companion/pde.cl"}};
    SF_TRY(get_kernel(self, &tool, "square_field", &job->square));
    return get_kernel(self, &tool, "advance_modes", &job->advance);
}

#define AT(array) job->buffers[array]->handle
#define ARGUMENT(array) SF_BUFFER_ARGUMENT(job->buffers[array])

SF_FOR_EACH_VECTOR_UNIT
static void square_range(void *context, uint64_t begin, uint64_t end) {
    const solver *job = context;
    const f32 *field = AT(FIELD);
    f32 *squares = AT(SQUARES);
    for (uint64_t i = begin; i < end; i++)
        squares[i] = field[i] * field[i];
}

SF_FOR_EACH_VECTOR_UNIT
static void advance_range(void *context, uint64_t begin, uint64_t end) {
    const solver *job = context;
    complex_t *modes = AT(MODES), *of_squares = AT(OF_SQUARES);
    complex_t *earlier_terms = AT(EARLIER_TERMS), *to_invert = AT(TO_INVERT);
    u32 points = job->points, is_first = job->is_first;
    INDEPENDENT
    for (uint64_t mode = begin; mode < end; mode++)
        advance_mode(modes, of_squares, earlier_terms, to_invert, mode, points, is_first);
}

static void skip_range(void *context, uint64_t begin, uint64_t end) {
    (void)context, (void)begin, (void)end;
}

// Runs one of the two kernels, or its loop on the host.
static sf_status apply(cell *self, unsigned parts, bool is_square) {
    solver *job = self->state;
    if (!(parts & LAUNCHES))
        return SF_OK;
    index_t count = is_square ? job->points : job->points / 2 + 1;
    if (!job->square) {
        range_work *work = is_square ? square_range : advance_range;
        run_host_variant(self, parts & THEIR_WORK ? work : skip_range, job, count, GRAIN, 0);
        return SF_OK;
    }
    count = parts & THEIR_WORK ? count : 0;
    uint64_t groups = count ? sf_divide_up(count, GROUP_SIZE) : 1;
    if (is_square)
        return LAUNCH(self->device, job->square, groups, GROUP_SIZE, ARGUMENT(FIELD),
                      ARGUMENT(SQUARES), SF_VALUE_ARGUMENT(count));
    return LAUNCH(self->device, job->advance, groups, GROUP_SIZE, ARGUMENT(MODES),
                  ARGUMENT(OF_SQUARES), ARGUMENT(EARLIER_TERMS), ARGUMENT(TO_INVERT),
                  SF_VALUE_ARGUMENT(count), SF_VALUE_ARGUMENT(job->points),
                  SF_VALUE_ARGUMENT(job->is_first));
}

static sf_status transform(solver *job, unsigned parts, fft_direction direction, int reals,
                           int spectrum) {
    if (!(parts & FFTS))
        return SF_OK;
    return fft_run(&job->plan, direction, job->buffers[reals], job->buffers[spectrum]);
}

static sf_status take_steps(cell *self, int steps, unsigned parts) {
    solver *job = self->state;
    for (int step = 0; step < steps; step++, job->is_first = false) {
        SF_TRY(apply(self, parts, true));
        if (job->is_first)
            SF_TRY(transform(job, parts, FFT_FORWARD, FIELD, MODES));
        SF_TRY(transform(job, parts, FFT_FORWARD, SQUARES, OF_SQUARES));
        SF_TRY(apply(self, parts, false));
        SF_TRY(transform(job, parts, FFT_INVERSE, FIELD, TO_INVERT));
    }
    SF_TRY(sf_device_timer_mark(self->device));
    return sf_device_finish(self->device);
}

static sf_status run(cell *self) { return take_steps(self, PDE_STEPS, EVERYTHING); }

// Waiting for the device between the parts would add more than a small step takes. So each part
// runs alone, on zeros, which FFTs can scale for ever. A large grid runs a tenth of the steps.
static sf_status time_parts(cell *self) {
    static const unsigned parts[] = {FFTS, LAUNCHES, LAUNCHES | THEIR_WORK};
    solver *job = self->state;
    int steps = job->points < 1000000 ? PDE_STEPS : PDE_STEPS / 10;
    double times[SF_COUNT(parts)];
    for (size_t i = 0; i < ARRAYS; i++)
        SF_TRY(sf_buffer_fill(job->buffers[i], 0));
    for (size_t i = 0; i < SF_COUNT(parts); i++) {
        SF_TRY(take_steps(self, 1, parts[i])); // wakes the threads
        double start = now_ns();
        SF_TRY(take_steps(self, steps, parts[i]));
        times[i] = (now_ns() - start) * PDE_STEPS / steps;
    }
    record_part(self, "fft", times[0] * (2 * PDE_STEPS + 1) / (2 * PDE_STEPS));
    record_part(self, "launches", times[1]);
    record_part(self, "rest", fmax(times[2] - times[1], 0));
    return SF_OK;
}

// Time runs downwards. The field is chaotic long before the end, so only its size is checked.
static sf_status draw(cell *self, uint8_t *shades) {
    static const float FULL_COLOUR = 3.5f;
    SF_TRY(reset(self, INPUT_REAL));
    for (size_t row = 0; row < PICTURE_STEPS / STEPS_PER_ROW; row++) {
        SF_TRY(take_steps(self, STEPS_PER_ROW, EVERYTHING));
        const f32 *field = array_fetch(&((batch *)self->shared)->arrays[FIELD], self->device);
        if (!field)
            return SF_DEVICE_ERROR;
        for (size_t i = 0; i < PICTURE_POINTS; i++) {
            if (!isfinite(field[i]))
                return sf_fail(SF_INVALID, "the picture's field blew up");
            shades[row * PICTURE_POINTS + i] =
                (uint8_t)fmaxf(0, fminf(128 + 128 * field[i] / FULL_COLOUR, 255));
        }
    }
    return attach_picture(
        self, &(picture){PICTURE_POINTS, PICTURE_STEPS / STEPS_PER_ROW, shades, PALETTE_SIGNED});
}

static bool verify(cell *self, input_kind kind) {
    enum { MOST_SPLITS = 5 };
    batch *all = self->shared;
    solver *job = self->state;
    const f32 *field = NULL;
    for (size_t i = ARRAYS; i-- > 0;) // each has a guard, and the field comes last
        if (!(field = array_fetch(&all->arrays[i], self->device)))
            return false;
    if (!pde_is_solved(self, &all->problems[kind], field))
        return false;
    if (kind == INPUT_KNOWN) // the row's error is that of the published problem
        self->metrics.error_bound = (optional_real){0};
    if (kind == INPUT_KNOWN || sf_device_describe(self->device)->is_simulated)
        return true;
    if (job->splits++ < MOST_SPLITS && time_parts(self) != SF_OK)
        return false;
    if (job->points != PICTURE_POINTS || self->png)
        return true;
    uint8_t *shades = allocate(PICTURE_STEPS / STEPS_PER_ROW, PICTURE_POINTS);
    sf_status status = draw(self, shades);
    free(shades);
    return status == SF_OK;
}

static void release(cell *self) {
    sf_device_finish(self->device); // also makes its context the current one, which cuFFT needs
    fft_close(&((solver *)self->state)->plan);
}

static const cell_functions functions = {prepare, reset, run, verify, release, sizeof(solver)};

static const experiment_column columns[] = {
    {"kernel", ON_DEVICES, .functions = &functions},
    {"serial", ON_HOST, .functions = &functions},
    {"threads", ON_HOST, .functions = &functions},
    {0},
};

static const claim claims[] = {{PAYS_WHEN_LARGE("pde", "pde", "kernel", 10, 10 * MILLION)}, {0}};

const experiment pde_experiment = {
    .name = "pde",
    .summary = "Kuramoto-Sivashinsky steps, and their time in FFTs and in launches",
    .is_companion = true,
    .columns = columns,
    .usual = {SIZES(10, 100, 1000, PICTURE_POINTS, 10000, 100000, 1000000), .ops = NAMES("pde"),
              .types = NAMES("f32")},
    .full_size = 10000000,
    .largest_size = 1 << 28,
    .host_bytes_needed = host_bytes_needed,
    .shared_bytes = sizeof(batch),
    .open_batch = open_batch,
    .close_batch = close_batch,
    .share_seconds = 120,
    .required_up_to = 10000,
    .work = points_updated,
    .work_unit = "updates",
    .claims = claims,
};

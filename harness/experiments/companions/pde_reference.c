#include "harness/experiments/companions/pde_reference.h"

#include "harness/experiments/companions/fft.h"
#include "harness/experiments/tools.h"
#include "kernels/runtime/team.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

static const double DT = 1.0 / 16;
static const double PERIOD = 64 * M_PI;
static const double ROUNDOFF = FLT_EPSILON / 2;
enum { THREADS_FROM = 1 << 15 };

typedef struct {
    double rms;
    double peak;
    double slope; // the steepest
} field_size;

// The bound one step on. The equation's energy estimate lets an error grow at 1/4, the largest of
// k^2 - k^4, plus half the slope. The update of a mode rounds 16 times at most. The square doubles
// the inverse FFT's error and the forward one adds its own; that enters with weights of 3/2 and
// 1/2, through (dt k / 2) / (1 - dt L / 2), which stays below 1/20.
static double bound_after_step(double bound, field_size size, uint64_t points) {
    double through_squares = size.peak * (3 * fft_error(points) + ROUNDOFF) * 2 / 20;
    return bound * exp((0.25 + size.slope / 2) * DT) + size.rms * (16 * ROUNDOFF + through_squares);
}

static sf_status open_problem(pde_problem *problem, sf_device *host, uint64_t points) {
    problem->points = points;
    SF_TRY(array_open(&problem->start, host, points * sizeof(float)));
    return array_open(&problem->end, host, points * sizeof(double));
}

void pde_problem_close(pde_problem *problem) {
    array_close(&problem->start);
    array_close(&problem->end);
}

static void add_wave(pde_problem *problem, uint64_t mode, double first, double last) {
    float *start = array_edit(&problem->start);
    double *end = array_edit(&problem->end);
    uint64_t points = problem->points;
#pragma omp parallel for if (points >= THREADS_FROM)
    for (uint64_t i = 0; i < points; i++) {
        double wave = cos(2 * M_PI * (double)(mode * i % points) / (double)points + 1);
        start[i] += (float)(first * wave);
        end[i] += last * wave;
    }
}

static double linear_term(uint64_t mode) {
    double k = (double)mode / 32;
    return (k * k - k * k * k * k) * DT;
}

sf_status pde_small_waves(pde_problem *problem, sf_device *host, uint64_t points) {
    // Waves decay from mode 33 on. A grid too coarse for those gets its shortest wave, which grows.
    enum { DECAYING_MODE = 36, SHORT_MODE = 256 };
    static const double AMPLITUDE = 0x1p-18;
    SF_TRY(open_problem(problem, host, points));
    memset(array_edit(&problem->start), 0, problem->start.bytes);
    memset(array_edit(&problem->end), 0, problem->end.bytes);
    uint64_t shortest = (points - 1) / 2;
    uint64_t mode = shortest < DECAYING_MODE ? shortest : DECAYING_MODE;
    double last_amplitude = AMPLITUDE * exp(linear_term(mode) * PDE_STEPS);
    add_wave(problem, mode, AMPLITUDE, last_amplitude);
    // The equation would wipe these out, but Crank-Nicolson mostly flips their sign. Without them,
    // a kernel could skip nearly all the modes.
    const uint64_t short_modes[] = {SHORT_MODE, shortest / 7, shortest / 2 + 1, shortest};
    double waves = 1;
    for (size_t i = 0; i < SF_COUNT(short_modes); i++) {
        double half = linear_term(short_modes[i]) / 2;
        if (short_modes[i] < SHORT_MODE || short_modes[i] > shortest)
            continue;
        add_wave(problem, short_modes[i], AMPLITUDE,
                 AMPLITUDE * pow((1 + half) / (1 - half), PDE_STEPS));
        waves++;
    }

    // The nonlinear term is left out. It adds at most peak / 10 of the field in a step, and twice
    // that of an error, which is what this slope stands for.
    double peak = waves * fmax(AMPLITUDE, last_amplitude);
    field_size size = {peak / M_SQRT2, peak, 2 * (peak / 5) / DT};
    // So is Crank-Nicolson's truncation, for the long wave.
    double left_out = size.rms * (peak / 10 + pow(fabs(linear_term(mode)), 3) / 11 / waves);
    problem->bound = size.rms * (waves * ROUNDOFF + fft_error(points));
    for (int step = 0; step < PDE_STEPS; step++)
        problem->bound = bound_after_step(problem->bound, size, points) + left_out;
    problem->bound += size.rms * fft_error(points);
    return SF_OK;
}

static field_size size_of_field(const double *u, uint64_t points) {
    double squares = 0, peak = 0, rise = 0;
#pragma omp parallel for reduction(+ : squares) reduction(max : peak, rise) if (points >= THREADS_FROM)
    for (uint64_t i = 0; i < points; i++) {
        double difference = fabs(u[i] - u[i ? i - 1 : points - 1]);
        squares += u[i] * u[i];
        peak = fabs(u[i]) > peak ? fabs(u[i]) : peak;
        rise = difference > rise ? difference : rise;
    }
    return (field_size){sqrt(squares / (double)points), peak, rise * (double)points / PERIOD};
}

enum { MODES, WORK, EARLIER, SPECTRA };

static sf_status take_step(pde_problem *problem, fft *plan, shared_array *spectra, bool is_first) {
    uint64_t points = problem->points;
    double *u = array_edit(&problem->end);
    double complex *modes = array_edit(&spectra[MODES]);
    double complex *work = array_edit(&spectra[WORK]);
    double complex *earlier = array_edit(&spectra[EARLIER]);
#pragma omp parallel for if (points >= THREADS_FROM)
    for (uint64_t i = 0; i < points; i++)
        u[i] *= u[i];
    SF_TRY(fft_run(plan, FFT_FORWARD, &problem->end.on_host, &spectra[WORK].on_host));
#pragma omp parallel for if (points >= THREADS_FROM)
    for (uint64_t m = 0; m <= points / 2; m++) {
        double k = 2 * m == points ? 0 : 2 * M_PI * (double)m / PERIOD;
        double linear = k * k * (1 - k * k);
        double complex term = -I * k / 2 * work[m];
        double complex before = is_first ? term : earlier[m];
        modes[m] = ((1 + DT * linear / 2) * modes[m] + 3 * DT / 2 * term - DT / 2 * before) /
                   (1 - DT * linear / 2);
        earlier[m] = term;
        work[m] = modes[m] / (double)points;
    }
    return fft_run(plan, FFT_INVERSE, &problem->end.on_host, &spectra[WORK].on_host);
}

static sf_status solve(pde_problem *problem, sf_device *host, fft *plan, shared_array *spectra) {
    uint64_t points = problem->points;
    for (size_t i = 0; i < SPECTRA; i++)
        SF_TRY(array_open(&spectra[i], host, (points / 2 + 1) * sizeof(double complex)));
    fft_call wanted = {
        .points = points, .is_f64 = true, .threads = points >= THREADS_FROM ? sf_team_size() : 1};
    SF_TRY(fft_open(plan, host, wanted, &problem->end.on_host, &spectra[MODES].on_host));
    SF_TRY(fft_run(plan, FFT_FORWARD, &problem->end.on_host, &spectra[MODES].on_host));

    field_size size = size_of_field(array_edit(&problem->end), points);
    problem->bound = size.rms * (ROUNDOFF + fft_error(points));
    for (int step = 0; step < PDE_STEPS; step++) {
        problem->bound = bound_after_step(problem->bound, size, points);
        SF_TRY(take_step(problem, plan, spectra, step == 0));
        size = size_of_field(array_edit(&problem->end), points);
    }
    problem->bound += size.rms * fft_error(points);
    return SF_OK;
}

sf_status pde_published(pde_problem *problem, sf_device *host, uint64_t points) {
    SF_TRY(open_problem(problem, host, points));
    float *start = array_edit(&problem->start);
    double *u = array_edit(&problem->end);
    for (uint64_t i = 0; i < points; i++) {
        double x = PERIOD * (double)i / (double)points;
        u[i] = cos(x) + 0.1 * sin(x / 8) + 0.01 * cos(x / 32);
        start[i] = (float)u[i];
    }
    fft plan = {0};
    shared_array spectra[SPECTRA] = {0};
    sf_status status = solve(problem, host, &plan, spectra);
    fft_close(&plan);
    for (size_t i = 0; i < SPECTRA; i++)
        array_close(&spectra[i]);
    return status;
}

bool pde_is_solved(cell *self, const pde_problem *problem, const float *field) {
    const double *expected = problem->end.on_host.handle;
    double errors = 0, squares = 0;
    for (uint64_t i = 0; i < problem->points; i++) {
        errors += (field[i] - expected[i]) * (field[i] - expected[i]);
        squares += expected[i] * expected[i];
    }
    return is_within_bound(self, "the field", sqrt(errors / squares),
                           problem->bound / sqrt(squares / (double)problem->points));
}

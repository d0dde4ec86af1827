#include "harness/experiments/companions/poincare_reference.h"

#include "harness/experiments/tools.h"

#include <float.h>
#include <math.h>

// A longer run is expected to go on like the steps after SETTLING_STEPS.
enum { MOST_STEPS = 4096, SETTLING_STEPS = 256, KEPT_SECTIONS = 8 };
enum { COARSE_SIDE = 8, COARSE_BINS = COARSE_SIDE * COARSE_SIDE, DEVIATIONS = 6 };
// The coarse bins come first. Then as many that see the fine structure: each gathers every eighth
// bin of every eighth row. The total is compared like one more.
enum { INTERLEAVED = COARSE_BINS, ALL_BINS = 2 * COARSE_BINS, TALLIES };

// What f32 adds to a phase's error: in two sums of up to pi and the constant; in the series of an
// inhibition, their quotient and the last differences; and in finding the bin.
static const double ROUNDOFF = FLT_EPSILON / 2;
enum { ADVANCE_ROUNDOFFS = 6, INHIBITION_ROUNDOFFS = 48, BIN_ROUNDOFFS = 12 };

typedef struct {
    double phases[3];
    double bounds[3]; // on an f32 orbit's distance from them
} state;

typedef struct {
    state last;
    bool may_part; // an f32 orbit may have fired in another order
    state sections[KEPT_SECTIONS];
    unsigned section_count;
    double tallies[TALLIES];
} orbit;

struct poincare_reference {
    const float *starts;
    uint32_t steps;
    double late_weight; // how many steps each stands for, once settled
    orbit orbits[POINCARE_ORBITS];
    double expected[TALLIES];
    double tolerances[TALLIES];
};

static uint32_t bin_of(double phase, uint32_t side) {
    return (uint32_t)fmax(0, fmin(floor((phase / M_PI + 0.5) * side), side - 1));
}

// Returns the neuron that fired, from 0.
static int take_step(orbit *path) {
    static const int targets[] = {1, 2, 1};
    static const double MOST_CURVATURE = 5; // of the inhibition
    double *phases = path->last.phases, *bounds = path->last.bounds;
    int firing = 0;
    for (int i = 1; i < 3; i++)
        firing = phases[i] > phases[firing] ? i : firing;
    for (int other = 1; other < 3; other++) {
        int i = (firing + other) % 3;
        path->may_part |= phases[firing] - phases[i] <= bounds[firing] + bounds[i];
        phases[i] += M_PI_2 - phases[firing];
        bounds[i] += bounds[firing] + ADVANCE_ROUNDOFFS * ROUNDOFF;
    }
    phases[firing] = -M_PI_2;
    bounds[firing] = ROUNDOFF;

    int target = targets[firing];
    double tangent = tan(phases[target]);
    double slope = (1 + tangent * tangent) / (1 + (tangent - 1) * (tangent - 1));
    phases[target] = atan(tangent - 1);
    bounds[target] = fmin(M_PI, bounds[target] * (slope + MOST_CURVATURE * bounds[target]) +
                                    INHIBITION_ROUNDOFFS * ROUNDOFF);
    return firing;
}

static void follow_orbits(void *context, uint64_t begin, uint64_t end) {
    poincare_reference *reference = context;
    for (uint64_t index = begin; index < end; index++) {
        orbit *path = &reference->orbits[index];
        double *phases = path->last.phases;
        for (int i = 0; i < 3; i++)
            phases[i] = reference->starts[i * POINCARE_ORBITS + index];
        for (uint32_t step = 0; step < reference->steps && step < MOST_STEPS; step++) {
            if (take_step(path) != 0)
                continue;
            uint32_t bin =
                bin_of(phases[2], COARSE_SIDE) * COARSE_SIDE + bin_of(phases[1], COARSE_SIDE);
            double weight = step < SETTLING_STEPS ? 1 : reference->late_weight;
            path->tallies[bin] += weight;
            path->tallies[INTERLEAVED +
                          bin_of(phases[2], POINCARE_SIDE) % COARSE_SIDE * COARSE_SIDE +
                          bin_of(phases[1], POINCARE_SIDE) % COARSE_SIDE] += weight;
            path->tallies[ALL_BINS] += weight;
            if (!path->may_part && path->section_count < KEPT_SECTIONS)
                path->sections[path->section_count++] = path->last;
        }
        path->may_part |= reference->steps > MOST_STEPS;
    }
}

// The orbits are independent samples, and an f32 run is at worst as many again. A bin that they
// all missed can still get a few counts.
static void add_up(poincare_reference *reference, int bin) {
    double sum = 0, squares = 0;
    for (int i = 0; i < POINCARE_ORBITS; i++) {
        sum += reference->orbits[i].tallies[bin];
        squares += pow(reference->orbits[i].tallies[bin], 2);
    }
    double variance = fmax(0, squares - sum * sum / POINCARE_ORBITS);
    reference->expected[bin] = sum;
    reference->tolerances[bin] =
        DEVIATIONS * (sqrt(2 * variance) + DEVIATIONS * reference->late_weight);
}

poincare_reference *poincare_follow(const float *starts, uint32_t steps) {
    poincare_reference *reference = allocate(1, sizeof *reference);
    reference->starts = starts;
    reference->steps = steps;
    reference->late_weight =
        fmax(1, ((double)steps - SETTLING_STEPS) / (MOST_STEPS - SETTLING_STEPS));
    in_threads(follow_orbits, reference, POINCARE_ORBITS, 64, 0);
    for (int bin = 0; bin < TALLIES; bin++)
        add_up(reference, bin);
    // In f32, orbits are caught one by one on short cycles, which f64 orbits leave again. What that
    // moves grows with the run; this allowance for it is from observation, and no proof.
    for (int bin = 0; bin < TALLIES; bin++)
        reference->tolerances[bin] += steps * ROUNDOFF * reference->expected[ALL_BINS];
    return reference;
}

// True also if the point is too close to an edge to tell its bin.
static bool was_counted(const state *section, const uint32_t *histogram, uint32_t side) {
    uint32_t bin = 0;
    for (int i = 2; i > 0; i--) {
        double margin = section->bounds[i] + BIN_ROUNDOFFS * ROUNDOFF;
        uint32_t along = bin_of(section->phases[i] - margin, side);
        if (along != bin_of(section->phases[i] + margin, side))
            return true;
        bin = bin * side + along;
    }
    return histogram[bin] > 0;
}

static sf_status check_orbit(const orbit *path, const float *phases, const uint32_t *histogram,
                             uint32_t side) {
    for (int i = 0; i < 3; i++) {
        double phase = phases[i * POINCARE_ORBITS];
        if (!(fabs(phase) <= M_PI_2 + (ADVANCE_ROUNDOFFS + INHIBITION_ROUNDOFFS) * ROUNDOFF))
            return sf_fail(SF_INVALID, "a phase is %g, which is out of range", phase);
        double error = fabs(phase - path->last.phases[i]);
        if (!path->may_part && error > path->last.bounds[i])
            return sf_fail(SF_INVALID, "a phase is off by %g, and its bound is %g", error,
                           path->last.bounds[i]);
    }
    for (unsigned i = 0; i < path->section_count; i++)
        if (!was_counted(&path->sections[i], histogram, side))
            return sf_fail(SF_INVALID, "a firing is missing from its bin");
    return SF_OK;
}

bool poincare_agrees(cell *self, const poincare_reference *reference, const float *phases,
                     const uint32_t *histogram, uint32_t side) {
    for (int i = 0; i < POINCARE_ORBITS; i++)
        if (check_orbit(&reference->orbits[i], phases + i, histogram, side) != SF_OK)
            return false;
    uint64_t counts[TALLIES] = {0};
    uint32_t span = side / COARSE_SIDE;
    for (uint32_t first = 0; first < side * side; first += span) {
        uint64_t count = 0;
        for (size_t bin = first; bin < first + span; bin++)
            count += histogram[bin];
        counts[first / side / span * COARSE_SIDE + first % side / span] += count;
        counts[ALL_BINS] += count;
        uint64_t *interleaved = &counts[INTERLEAVED + first / side % COARSE_SIDE * COARSE_SIDE];
        for (size_t bin = first; side == POINCARE_SIDE && bin < first + span; bin += COARSE_SIDE)
            for (size_t i = 0; i < COARSE_SIDE; i++)
                interleaved[i] += histogram[bin + i];
    }
    for (int bin = TALLIES - 1; bin >= 0; bin--)
        if ((side == POINCARE_SIDE || bin < INTERLEAVED || bin == ALL_BINS) &&
            !is_within_bound(self, bin == ALL_BINS ? "the total" : "a sum of bins",
                             (double)counts[bin] - reference->expected[bin],
                             reference->tolerances[bin]))
            return false;
    return true;
}

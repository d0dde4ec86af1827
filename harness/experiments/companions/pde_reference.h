// Two problems for the Kuramoto-Sivashinsky equation on [0, 64 pi), and their solutions in f64.
#pragma once

#include "harness/experiments/arrays.h"

enum { PDE_STEPS = 50, PDE_FEWEST_POINTS = 3 };

typedef struct {
    uint64_t points;
    shared_array start; // f32
    shared_array end;   // f64, PDE_STEPS later
    double bound;       // on the root mean square of an f32 solver's error
} pde_problem;

// Waves so small that they follow the linear terms alone, and so have a solution in closed form.
sf_status pde_small_waves(pde_problem *problem, sf_device *host, uint64_t points);
// The published start, and the same scheme in f64.
sf_status pde_published(pde_problem *problem, sf_device *host, uint64_t points);
// Also after a failure, or for one that is all zeros.
void pde_problem_close(pde_problem *problem);

// The error, and its bound, are given relative to the solution's root mean square.
bool pde_is_solved(cell *self, const pde_problem *problem, const float *field);

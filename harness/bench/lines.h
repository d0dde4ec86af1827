// What the benchmark finds: a line for each target of each case.
#pragma once

#include "harness/bench/job.h"

#include <stdio.h>

typedef struct {
    const char *job, *op, *type, *data;
    uint64_t count;
    const char *target, *ours, *rival;
    double our_ns, rival_ns;
    double wanted; // times the rival's speed
} bench_line;

typedef struct {
    uint64_t seed;
    unsigned repeat;
    GArray *lines;
    GPtrArray *remarks; // interned, each once: versions, and what did not run
    bool is_wrong;      // one of our own results was
} bench_findings;

// Checks and times the runners of one case, and adds what it finds.
void measure_case(const bench_job *job, bench_case *input, bench_findings *findings);

// A summary by target, and every line. Both have the worst first.
GPtrArray *bench_document(bench_findings *findings, bool shows_all);

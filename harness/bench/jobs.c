#include "harness/bench/job.h"

#define JOBS(ROW)                                                                                  \
    ROW(reduce)                                                                                    \
    ROW(exact)                                                                                     \
    ROW(threads)                                                                                   \
    ROW(plan) ROW(custom) ROW(reduce_command) ROW(scan) ROW(segments) ROW(rank) ROW(subtree)       \
        ROW(rank_command)

#define DECLARE(name) extern const bench_job name##_job;
#define ADDRESS(name) &name##_job,

JOBS(DECLARE)
static const bench_job *const jobs[] = {JOBS(ADDRESS)};

const bench_job *bench_job_at(size_t position) {
    return position < SF_COUNT(jobs) ? jobs[position] : NULL;
}

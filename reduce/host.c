#include "reduce/host.h"

#include "kernels/runtime/team.h"
#include "sync/catalogue.h"

#include <string.h>

static sf_host_layout lay_out_serial(const sf_operator *op, uint64_t count) {
    (void)op;
    return (sf_host_layout){1, count, count};
}

static void run_serial(const sf_operator *op, const sf_host_layout *layout,
                       const void *const *inputs, uint64_t count, void *totals) {
    (void)layout;
    op->fold_serial(inputs, 0, count, totals);
}

// The tasks depend on the length alone, so the bits are the same for any number of threads. They
// are as long as allows 64 of them: a stream takes a while to reach full speed.
static sf_host_layout lay_out_threads(const sf_operator *op, uint64_t count) {
    enum { SHORTEST_TASK = 256 << 10, LONGEST_TASK = 8 << 20, ENOUGH_TASKS = 64, LINE = 64 };
    size_t element_bytes = op->element_bytes;
    uint64_t bytes = count * element_bytes;
    uint64_t tasks = 1;
    while (tasks < ENOUGH_TASKS && 2 * tasks * SHORTEST_TASK <= bytes)
        tasks *= 2;
    if (tasks == ENOUGH_TASKS)
        tasks *= sf_divide_up(bytes, tasks * LONGEST_TASK);
    uint64_t task_elements = sf_divide_up(bytes, tasks * LINE) * LINE / element_bytes;
    return (sf_host_layout){tasks, task_elements,
                            sf_chunk_depth(task_elements, element_bytes) + sf_tree_depth(tasks)};
}

typedef struct {
    const sf_operator *op;
    const void *const *inputs;
    uint64_t count;
    uint64_t task_elements;
    char *totals;
} threads_job;

static uint64_t task_start(const threads_job *job, uint64_t task) {
    return task * job->task_elements < job->count ? task * job->task_elements : job->count;
}

static void fold_task(void *context, uint64_t task) {
    const threads_job *job = context;
    job->op->fold_vector(job->inputs, task_start(job, task), task_start(job, task + 1),
                         job->totals + task * job->op->accumulator_bytes);
}

static void run_threads(const sf_operator *op, const sf_host_layout *layout,
                        const void *const *inputs, uint64_t count, void *totals) {
    threads_job job = {op, inputs, count, layout->task_elements, totals};
    sf_team_run(fold_task, &job, layout->tasks, count * op->inputs * op->element_bytes);
    sf_combine_tree(op, totals, layout->tasks);
}

static const sf_host_variant variants[] = {
    {"serial", "a plain loop on one core", lay_out_serial, run_serial},
    {"threads", "every core, with vectors and several streams each", lay_out_threads, run_threads},
};

const sf_host_variant *sf_host_variant_at(size_t position) {
    return position < SF_COUNT(variants) ? &variants[position] : NULL;
}

const sf_host_variant *sf_host_variant_find(const char *name) {
    for (size_t i = 0; i < SF_COUNT(variants); i++)
        if (strcmp(variants[i].name, name) == 0)
            return &variants[i];
    return NULL;
}

#include "reduce/exact_host.h"

#include "kernels/runtime/team.h"
#include "reduce/exact_slots.h"

#include <pthread.h>

// Long tasks let a stream reach full speed; enough of them keep every core busy to the end.
enum { SHORTEST_TASK = 1 << 15, LONGEST_TASK = 1 << 20, TASKS_PER_THREAD = 8 };
_Static_assert(LONGEST_TASK <= MOST_ELEMENTS_IN_SLOTS, "a task could overflow its slots");

typedef struct {
    sf_long_sum *sum;
    const sf_operator *op;
    const void *const *inputs;
    uint64_t count;
    uint64_t task_elements;
    pthread_mutex_t lock;
} host_job;

static void add_task(void *context, uint64_t task) {
    static sf_fold *const folds[SF_MAX_INPUTS][SF_TYPE_COUNT] = {
        {[SF_F32] = sf_exact_sum_i32, [SF_F64] = sf_exact_sum_i64},
        {[SF_F32] = sf_exact_dot_i32, [SF_F64] = sf_exact_dot_i64}};
    host_job *job = context;
    uint64_t begin = task * job->task_elements;
    uint64_t end =
        job->count - begin > job->task_elements ? begin + job->task_elements : job->count;
    int64_t slots[SLOTS_FOR(64, SF_MAX_INPUTS)] = {0};
    folds[job->op->inputs - 1][job->op->type](job->inputs, begin, end, slots);
    pthread_mutex_lock(&job->lock);
    sf_long_sum_add_slots(job->sum, job->op, slots, 1);
    pthread_mutex_unlock(&job->lock);
}

void sf_exact_on_host(const sf_operator *op, const void *const *inputs, uint64_t count,
                      sf_long_sum *sum) {
    if (!count)
        return;
    host_job job = {sum, op, inputs, count, SHORTEST_TASK, PTHREAD_MUTEX_INITIALIZER};
    while (job.task_elements < LONGEST_TASK &&
           2 * job.task_elements * TASKS_PER_THREAD * sf_team_size() <= count)
        job.task_elements *= 2;
    sf_team_run(add_task, &job, sf_divide_up(count, job.task_elements),
                count * op->inputs * op->element_bytes);
    pthread_mutex_destroy(&job.lock);
}

// The exact sum on the host's cores.
#include "kernels/runtime/team.h"
#include "reduce/exact_slots.h"

#include <pthread.h>

// Long tasks let a stream reach full speed; enough of them keep every core busy to the end.
enum { SHORTEST_TASK = 1 << 15, LONGEST_TASK = 1 << 20, TASKS_PER_THREAD = 8 };
_Static_assert(LONGEST_TASK <= MOST_ELEMENTS_IN_SLOTS, "a task could overflow its slots");

typedef struct {
    sf_exact *sum;
    sf_type type;
    const void *elements;
    uint64_t count;
    uint64_t task_elements;
    pthread_mutex_t lock;
} host_job;

static void add_task(void *context, uint64_t task) {
    host_job *job = context;
    sf_exact_fold *fold = job->type == SF_F32 ? sf_exact_fold_i32 : sf_exact_fold_i64;
    uint64_t begin = task * job->task_elements;
    uint64_t end =
        job->count - begin > job->task_elements ? begin + job->task_elements : job->count;
    int64_t slots[SLOTS_FOR(64)] = {0};
    fold(slots, job->elements, begin, end);
    pthread_mutex_lock(&job->lock);
    sf_exact_add_slots(job->sum, job->type, slots, 1);
    pthread_mutex_unlock(&job->lock);
}

void sf_exact_add(sf_exact *sum, sf_type type, const void *elements, uint64_t count) {
    if (!count)
        return;
    host_job job = {sum, type, elements, count, SHORTEST_TASK, PTHREAD_MUTEX_INITIALIZER};
    while (job.task_elements < LONGEST_TASK &&
           2 * job.task_elements * TASKS_PER_THREAD * sf_team_size() <= count)
        job.task_elements *= 2;
    sf_team_run(add_task, &job, sf_divide_up(count, job.task_elements),
                count * sf_type_bytes(type));
    pthread_mutex_destroy(&job.lock);
}

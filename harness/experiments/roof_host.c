#include "harness/base/support.h"
#include "harness/experiments/roof.h"
#include "harness/experiments/workload.h"
#include "kernels/runtime/team.h"

#include <stdlib.h>
#include <string.h>

enum { LINE_WORDS = 16, MOST_STREAMS = 4, MOST_TASKS_PER_THREAD = 64 };

static const struct {
    unsigned streams;
    unsigned tasks_per_thread; // 0 for one thread alone
} settings[] = {{2, 0}, {1, 1}, {2, 1}, {4, 1}, {1, 8}, {2, 8}, {4, 8}, {2, MOST_TASKS_PER_THREAD}};

typedef struct {
    const uint32_t *words;
    uint64_t word_count;
    unsigned streams;
    uint64_t tasks;
    uint32_t *sums; // per task
} probe;

static inline __attribute__((always_inline)) uint32_t
add_in_streams(const uint32_t *words, uint64_t count, unsigned streams) {
    // Each step reads MOST_STREAMS lines, however many streams they come from.
    uint64_t step_words = MOST_STREAMS / streams * (uint64_t)LINE_WORDS;
    uint64_t length = count / (streams * step_words) * step_words;
    uint32_t totals[MOST_STREAMS][LINE_WORDS] = {{0}};
    for (uint64_t step = 0; step < length; step += step_words) {
#pragma GCC unroll 4
        for (uint64_t line = 0; line < MOST_STREAMS; line++) {
            const uint32_t *source =
                words + line % streams * length + step + line / streams * LINE_WORDS;
#pragma omp simd
            for (unsigned word = 0; word < LINE_WORDS; word++)
                totals[line][word] += source[word];
        }
    }
    uint32_t sum = 0;
    for (unsigned total = 0; total < MOST_STREAMS; total++)
        for (unsigned word = 0; word < LINE_WORDS; word++)
            sum += totals[total][word];
    for (uint64_t rest = streams * length; rest < count; rest++)
        sum += words[rest];
    return sum;
}

SF_FOR_EACH_VECTOR_UNIT
static uint32_t add_words(const uint32_t *words, uint64_t count, unsigned streams) {
    switch (streams) {
    case 1:
        return add_in_streams(words, count, 1);
    case 2:
        return add_in_streams(words, count, 2);
    default:
        return add_in_streams(words, count, MOST_STREAMS);
    }
}

static uint64_t task_start(const probe *state, uint64_t task) {
    if (task == state->tasks)
        return state->word_count;
    return state->word_count * task / state->tasks / LINE_WORDS * LINE_WORDS;
}

static void read_task(void *context, uint64_t task) {
    const probe *state = context;
    uint64_t begin = task_start(state, task);
    state->sums[task] =
        add_words(state->words + begin, task_start(state, task + 1) - begin, state->streams);
}

static uint64_t task_count(size_t setting) {
    uint64_t tasks = (uint64_t)settings[setting].tasks_per_thread * sf_team_size();
    return tasks ? tasks : 1;
}

static sf_status prepare(cell *self) {
    probe *state = self->state;
    state->word_count = ((const workload *)self->shared)->array.bytes / sizeof(uint32_t);
    state->sums = allocate((size_t)MOST_TASKS_PER_THREAD * sf_team_size(), sizeof(uint32_t));
    self->setting_count = SF_COUNT(settings);
    return SF_OK;
}

static sf_status reset(cell *self, input_kind kind) {
    probe *state = self->state;
    const sf_buffer *input;
    SF_TRY(workload_on_host(self->shared, kind, &input));
    state->words = input->handle;
    state->streams = settings[self->setting].streams;
    state->tasks = task_count(self->setting);
    self->ran = (what_ran){.groups = some_count(state->tasks),
                           .other = with_count(NULL, "streams", state->streams)};
    for (uint64_t task = 0; task < state->tasks; task++)
        state->sums[task] = SF_POISON;
    return SF_OK;
}

static sf_status run(cell *self) {
    probe *state = self->state;
    sf_team_run(read_task, state, state->tasks, state->word_count * sizeof(uint32_t));
    return SF_OK;
}

static bool verify(cell *self, input_kind kind) {
    const probe *state = self->state;
    return roof_checksum_is_right(self, kind, state->sums, state->tasks);
}

static void release(cell *self) { free(((probe *)self->state)->sums); }

const cell_functions host_roof_cell = {prepare, reset, run, verify, release, sizeof(probe)};

// Shares the segments among the host's threads, evenly by their elements.
#include "reduce/segments/host.h"

#include "kernels/runtime/team.h"
#include "reduce/operators.h"
#include "reduce/whole.h"

#include <string.h>

// Defined in per_type/, and listed in the order of sf_op.
#define EACH_OPERATOR(X) X(sum) X(min) X(max) X(argmin) X(argmax) X(dot)
#define EACH_TYPE(name) name##_f32, name##_f64, name##_i32, name##_i64
#define DECLARE(name) extern const sf_segment_loops EACH_TYPE(sf_segments_##name);
#define AS_ROW(name) {EACH_TYPE(&sf_segments_##name)},

EACH_OPERATOR(DECLARE)
static const sf_segment_loops *const all_loops[][SF_TYPE_COUNT] = {EACH_OPERATOR(AS_ROW)};

static const sf_segment_loops *loops_of(const sf_operator *op) {
    size_t position = 0;
    while (sf_operator_at(position, op->type) != op)
        position++;
    return all_loops[position][op->type];
}

// In elements. A segment costs about as much as SEGMENT_COST of them, however short it is.
enum { SEGMENT_COST = 8, SMALLEST_TASK = 1 << 16, TASKS_PER_THREAD = 16 };

typedef struct {
    sf_device *host; // for reducing one long segment with all threads
    sf_buffer slices, results;
} scratch;

typedef struct {
    sf_segment_job job;
    const sf_segment_loops *loops;
    scratch *kept;
    uint64_t tasks;
    uint64_t task_cost;
    uint64_t longest_run;         // that one thread takes alone
    uint64_t tiles_across, tiles; // in one matrix, and in all
    uint64_t tile_columns;
    uint64_t slices; // of each tile's rows
    void *callers_results;
} schedule;

static void empty(void *memory) {
    scratch *kept = memory;
    sf_buffer_free(&kept->slices);
    sf_buffer_free(&kept->results);
    sf_device_close(kept->host);
}

static void run_tasks(schedule *work, sf_task *task, uint64_t count) {
    const sf_segment_job *job = &work->job;
    sf_team_run(task, work, count, job->layout.elements * job->op->inputs * job->op->element_bytes);
}

static uint64_t cost_before(const sf_segment_job *job, uint64_t segment) {
    return segment * SEGMENT_COST +
           (job->offsets ? job->offsets[segment] : segment * job->layout.length);
}

// A task has the segments that begin in its share of the cost.
static uint64_t first_segment_of(const schedule *work, uint64_t task) {
    uint64_t low = 0, high = work->job.layout.segments;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (cost_before(&work->job, middle) < task * work->task_cost)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Only its last segment can reach far beyond that share. It is then left for all threads.
static bool ends_with_long_run(const schedule *work, uint64_t first, uint64_t end) {
    return first < end &&
           sf_segment_at(&work->job.layout, work->job.offsets, end - 1).length > work->longest_run;
}

static void reduce_runs(void *context, uint64_t task) {
    schedule *work = context;
    uint64_t first = first_segment_of(work, task), end = first_segment_of(work, task + 1);
    work->loops->reduce_runs(&work->job, first, end - ends_with_long_run(work, first, end));
}

static sf_status reduce_long_run(schedule *work, uint64_t segment) {
    sf_segment_job *job = &work->job;
    sf_segment span = sf_segment_at(&job->layout, job->offsets, segment);
    uint64_t skipped = span.begin * job->op->element_bytes;
    const void *inputs[] = {(const char *)job->inputs[0] + skipped,
                            (const char *)job->inputs[1] + skipped};
    sf_value value;
    sf_status status = sf_reduce_rounded(work->kept->host, job->op, inputs, span.length, &value);
    if (status == SF_INVALID)
        sf_note_misfit(job, segment);
    else if (status == SF_OK)
        sf_store_result(job->results, segment, value);
    return status == SF_INVALID ? SF_OK : status;
}

static sf_status reduce_all_runs(schedule *work) {
    work->longest_run = sf_least(2 * work->task_cost, SF_MAX_ELEMENTS);
    run_tasks(work, reduce_runs, work->tasks);
    for (uint64_t task = 0, first = 0, end; task < work->tasks; task++, first = end) {
        end = first_segment_of(work, task + 1);
        if (ends_with_long_run(work, first, end))
            SF_TRY(reduce_long_run(work, end - 1));
    }
    return SF_OK;
}

static sf_tile tile_at(const schedule *work, uint64_t index) {
    const sf_segment_layout *layout = &work->job.layout;
    uint64_t column = index % work->tiles_across * work->tile_columns;
    return (sf_tile){index / work->tiles_across * layout->stride + column,
                     sf_least(work->tile_columns, layout->stride - column), 0, layout->length};
}

static void reduce_tiles(void *context, uint64_t task) {
    schedule *work = context;
    uint64_t end = work->tiles * (task + 1) / work->tasks;
    for (uint64_t index = work->tiles * task / work->tasks; index < end; index++)
        work->loops->reduce_tile(&work->job, tile_at(work, index));
}

static void *totals_of(const schedule *work, uint64_t slice) {
    return (char *)work->kept->slices.handle + slice * work->loops->totals_bytes;
}

static void fold_slice(void *context, uint64_t task) {
    const schedule *work = context;
    sf_tile slice = tile_at(work, task / work->slices);
    uint64_t place = task % work->slices;
    slice.first_row = slice.rows * place / work->slices;
    slice.rows = slice.rows * (place + 1) / work->slices - slice.first_row;
    work->loops->fold_slice(&work->job, slice, totals_of(work, task));
}

static void join_slices(void *context, uint64_t tile) {
    schedule *work = context;
    work->loops->join_slices(&work->job, tile_at(work, tile), totals_of(work, tile * work->slices),
                             work->slices);
}

// Where there are too few tiles to keep the threads busy, their rows are cut into slices.
static sf_status reduce_all_columns(schedule *work) {
    const sf_segment_layout *layout = &work->job.layout;
    enum { WHOLE_VECTORS = 32 };
    work->tiles_across = sf_divide_up(layout->stride, SF_TILE_COLUMNS);
    work->tile_columns =
        sf_divide_up(layout->stride, work->tiles_across * WHOLE_VECTORS) * WHOLE_VECTORS;
    work->tiles = layout->segments / layout->stride * work->tiles_across;
    work->slices = sf_least(work->tasks / work->tiles, layout->length);
    if (work->slices < 2) {
        work->tasks = sf_least(work->tasks, work->tiles);
        run_tasks(work, reduce_tiles, work->tasks);
        return SF_OK;
    }
    SF_TRY(sf_buffer_reserve(work->kept->host, work->tasks * work->loops->totals_bytes,
                             SF_MEMORY_DEVICE, &work->kept->slices));
    run_tasks(work, fold_slice, work->tiles * work->slices);
    sf_team_run(join_slices, work, work->tiles, 0);
    return SF_OK;
}

static void copy_results(void *context, uint64_t task) {
    const schedule *work = context;
    uint64_t first = task * SMALLEST_TASK;
    memcpy((int64_t *)work->callers_results + first, (const int64_t *)work->job.results + first,
           sf_least(SMALLEST_TASK, work->job.layout.segments - first) * sizeof(int64_t));
}

static bool may_misfit(const sf_segment_job *job) {
    const sf_operator *op = job->op;
    return op->as_integer &&
           (op->type == SF_I64 || op->inputs == 2 || job->layout.elements > SF_MAX_ELEMENTS);
}

sf_status sf_reduce_segments_on_host(sf_device *device, sf_segment_job job, uint64_t *at_fault) {
    const sf_segment_layout *layout = &job.layout;
    SF_TRY(sf_check_segments(job.op, layout, job.offsets, at_fault));
    if (layout->segments == 0)
        return SF_OK;
    uint64_t cost = cost_before(&job, layout->segments);
    if (cost == layout->segments * SEGMENT_COST) { // there may be no input at all
        memset(job.results, 0, layout->segments * sf_segment_result_bytes(job.op));
        return SF_OK;
    }
    schedule work = {job, loops_of(job.op), .callers_results = job.results};
    work.job.first_misfit = UINT64_MAX;
    work.task_cost = sf_divide_up(cost, (uint64_t)TASKS_PER_THREAD * sf_team_size());
    work.task_cost =
        work.task_cost < SMALLEST_TASK ? SMALLEST_TASK : sf_least(work.task_cost, SF_MAX_ELEMENTS);
    work.tasks = sf_divide_up(cost, work.task_cost);
    SF_TRY(sf_device_keep(device, sizeof *work.kept, empty, (void **)&work.kept));
    if (!work.kept->host)
        SF_TRY(sf_device_open("host", &work.kept->host));
    // The caller gets no result before all are known to fit.
    if (may_misfit(&job)) {
        SF_TRY(sf_buffer_reserve(work.kept->host, layout->segments * sizeof(int64_t),
                                 SF_MEMORY_DEVICE, &work.kept->results));
        work.job.results = work.kept->results.handle;
    }
    SF_TRY(layout->stride == 1 ? reduce_all_runs(&work) : reduce_all_columns(&work));
    *at_fault = work.job.first_misfit;
    if (*at_fault != UINT64_MAX)
        return sf_fail_on_misfit(job.op, layout, *at_fault);
    if (may_misfit(&job))
        sf_team_run(copy_results, &work, sf_divide_up(layout->segments, SMALLEST_TASK), 0);
    return SF_OK;
}

// The plans of the host, whose kernels are plain C: `serial`, `threads` and the exact sum.
#include "reduce/host.h"
#include "kernels/runtime/team.h"
#include "reduce/builder.h"
#include "reduce/exact_slots.h"

#include <string.h>

// What a task needs beside the inputs.
typedef struct {
    sf_fold *fold;
    uint64_t count;
    uint64_t task_elements;
    size_t total_bytes;
} fold_settings;

enum { FIRST_INPUT, SECOND_INPUT, TOTALS, SETTINGS };

static void fold_into(const sf_launch *launch, uint64_t task, void *total) {
    const fold_settings *settings = launch->arguments[SETTINGS].value;
    const void *inputs[] = {sf_host_address(launch->arguments[FIRST_INPUT].buffer),
                            sf_host_address(launch->arguments[SECOND_INPUT].buffer)};
    uint64_t begin = task * settings->task_elements;
    uint64_t end = begin + settings->task_elements;
    settings->fold(inputs, sf_least(begin, settings->count), sf_least(end, settings->count), total);
}

static void fold_task(const sf_launch *launch, uint64_t task) {
    const fold_settings *settings = launch->arguments[SETTINGS].value;
    char *totals = sf_host_address(launch->arguments[TOTALS].buffer);
    fold_into(launch, task, totals + task * settings->total_bytes);
}

// As on a CPU device, each task leaves a column of slots.
static void fill_column(const sf_launch *launch, uint64_t task) {
    const fold_settings *settings = launch->arguments[SETTINGS].value;
    int64_t *columns = sf_host_address(launch->arguments[TOTALS].buffer);
    int64_t slots[SLOTS_FOR(64, SF_MAX_INPUTS)];
    memset(slots, 0, settings->total_bytes);
    fold_into(launch, task, slots);
    for (size_t slot = 0; slot < settings->total_bytes / sizeof *slots; slot++)
        columns[slot * launch->groups[0] + task] = slots[slot];
}

static sf_status add_tasks(sf_piece_plan *plan, const char *name, const sf_kernel *kernel,
                           uint64_t tasks, fold_settings settings) {
    plan->facts.groups = tasks;
    plan->facts.passes = 1;
    plan->facts.bits_repeat = true;
    memcpy(plan->facts.stages, name, strlen(name) + 1);
    const sf_buffer *totals = sf_need_buffer(
        &plan->work, &plan->results, tasks * settings.total_bytes, SF_MEMORY_RESULT, SF_RESULTS);
    sf_pass pass = {
        .launch = {kernel,
                   {tasks, 1},
                   {1, 1},
                   .arguments = {SF_BUFFER_ARGUMENT(&plan->inputs[0]),
                                 SF_BUFFER_ARGUMENT(&plan->inputs[1]), SF_BUFFER_ARGUMENT(totals),
                                 SF_VALUE_ARGUMENT(settings)},
                   .touched_bytes = plan->count * plan->op->inputs * plan->op->element_bytes}};
    return sf_add_pass(&plan->work, &pass);
}

static const sf_kernel folds = SF_HOST_KERNEL(fold_task);

static sf_status build_serial(sf_piece_plan *plan) {
    const sf_operator *op = plan->method.op;
    plan->facts.depth = plan->count;
    plan->result_slots = 1;
    return add_tasks(
        plan, "serial", &folds, 1,
        (fold_settings){op->fold_serial, plan->count, plan->count, op->accumulator_bytes});
}

// The tasks depend on the length alone, so the bits are the same for any number of threads. They
// are as long as allows 64 of them: a stream takes a while to reach full speed.
static sf_status build_threads(sf_piece_plan *plan) {
    enum { LONGEST_TASK = 8 << 20, ENOUGH_TASKS = 64, LINE = 64 };
    const sf_operator *op = plan->method.op;
    uint64_t bytes = plan->count * op->element_bytes * op->inputs;
    uint64_t tasks = 1;
    while (tasks < ENOUGH_TASKS && tasks * sf_shared_from_bytes(op) <= bytes)
        tasks *= 2;
    if (tasks == ENOUGH_TASKS)
        tasks *= sf_divide_up(bytes, tasks * LONGEST_TASK);
    uint64_t task_elements =
        sf_divide_up(plan->count * op->element_bytes, tasks * LINE) * LINE / op->element_bytes;
    plan->facts.depth = sf_depth_of(
        &plan->method, sf_chunk_depth(task_elements, op->element_bytes) + sf_tree_depth(tasks));
    plan->result_slots = tasks;
    return add_tasks(
        plan, "threads", &folds, tasks,
        (fold_settings){op->fold_vector, plan->count, task_elements, op->accumulator_bytes});
}

static sf_fold *exact_fold_of(const sf_operator *op) {
    static sf_fold *const folds[SF_MAX_INPUTS][SF_TYPE_COUNT] = {
        {[SF_F32] = sf_exact_sum_i32, [SF_F64] = sf_exact_sum_i64},
        {[SF_F32] = sf_exact_dot_i32, [SF_F64] = sf_exact_dot_i64}};
    return folds[op->inputs - 1][op->type];
}

void sf_long_sum_add_range(sf_long_sum *sum, const sf_operator *op,
                           const void *const inputs[SF_MAX_INPUTS], uint64_t begin, uint64_t end) {
    int64_t slots[SLOTS_FOR(64, SF_MAX_INPUTS)];
    memset(slots, 0, sf_slot_count(op) * sizeof *slots);
    exact_fold_of(op)(inputs, begin, end, slots);
    sf_long_sum_add_slots(sum, op, slots, 1);
}

// Long tasks let a stream reach full speed; enough of them keep every core busy to the end.
static sf_status build_exact(sf_piece_plan *plan) {
    enum {
        SHORTEST_TASK = SF_EXACT_SHARED_FROM,
        LONGEST_TASK = 1 << 20,
        TASKS_PER_THREAD = 8,
        BLOCK = 1024
    };
    _Static_assert(LONGEST_TASK <= MOST_ELEMENTS_IN_SLOTS, "a task could overflow its slots");
    static const sf_kernel fills_columns = SF_HOST_KERNEL(fill_column);
    const sf_operator *op = plan->op;
    uint64_t enough = TASKS_PER_THREAD * sf_device_describe(plan->work.device)->compute_units;
    uint64_t most = sf_divide_up(plan->count, SHORTEST_TASK);
    uint64_t fewest = sf_divide_up(plan->count, LONGEST_TASK);
    uint64_t tasks = most < enough ? most : fewest > enough ? fewest : enough;
    uint64_t task_elements = tasks ? sf_divide_up(plan->count, tasks * BLOCK) * BLOCK : 0;
    return add_tasks(plan, "exact", &fills_columns, tasks,
                     (fold_settings){exact_fold_of(op), plan->count, task_elements,
                                     sf_slot_count(op) * sizeof(int64_t)});
}

static sf_status check(const sf_device_info *device, const sf_method *method) {
    if (device->prelude)
        return sf_fail(SF_UNSUPPORTED, "%s runs on the host, not on %s", method->request.name,
                       device->id);
    if (method->request.group_size || method->request.lanes != SF_LANES_DEFAULT)
        return sf_fail(SF_UNSUPPORTED, "the host has no groups or lanes");
    if (!method->op->combine)
        return sf_fail(SF_UNSUPPORTED,
                       "an operator given as text needs a compiler, which the host "
                       "lacks; an OpenCL device for the CPU, such as PoCL, has one");
    return SF_OK;
}

const sf_builder sf_serial_builder = {.check = check, .build = build_serial};
const sf_builder sf_threads_builder = {.check = check, .build = build_threads};
const sf_builder sf_exact_host_builder = {
    .check = check, .build = build_exact, .add_up = sf_add_up_columns};

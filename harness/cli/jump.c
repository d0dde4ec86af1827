// The commands `rank` and `roots`.
#include "pointer_jump/jump.h"
#include "harness/cli/commands.h"
#include "harness/input/text.h"
#include "harness/numbers.h"
#include "harness/output.h"
#include "harness/support.h"
#include "pointer_jump/reference.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const command_line *line;
    sf_jump_task task;
    const char *variant;
    number_list next;
    number_list weights;
    sf_device *device;
    sf_jump_plan *plan;
    sf_buffer on_device[3]; // next, weights and results
    void *results;
    bool wrong;
} jumping;

static sf_status read_per_node(const char *path, const sf_type *type, number_list *numbers) {
    SF_TRY(read_numbers(path, type, SF_MAX_NODES, numbers));
    if (numbers->has_two_columns)
        return sf_fail(
            SF_INVALID,
            "%s has two columns, which may be a table of nodes and their values or a list of "
            "values: give the values alone, in the nodes' order, one per line",
            path);
    return SF_OK;
}

static sf_status read_weights(jumping *job, const char *path) {
    if (strcmp(path, "-") == 0 && strcmp(job->line->operands[0], "-") == 0)
        return sf_fail(SF_INVALID,
                       "the links and the weights cannot both come from standard input");
    SF_TRY(read_per_node(path, NULL, &job->weights));
    if (job->weights.count != job->next.count)
        return sf_fail(SF_INVALID, "%s has %llu weights, but there are %llu nodes", path,
                       (unsigned long long)job->weights.count, (unsigned long long)job->next.count);
    job->task = job->weights.type == SF_F64 ? SF_F64_WEIGHTED_RANKS : SF_I64_WEIGHTED_RANKS;
    return SF_OK;
}

static size_t value_bytes(const jumping *job) {
    return sf_type_bytes(sf_jump_result_type(job->task));
}

static sf_status solve(jumping *job) {
    uint64_t count = job->next.count;
    uint64_t room = count ? count : 1; // a list of numbers always has that much
    const char *id = job->line->options[OPTION_DEVICE];
    SF_TRY(open_chosen_device(!id && sf_jump_variant_find(job->variant)->on_host ? "host" : id,
                              &job->device));
    SF_TRY(sf_jump_create(job->device, job->task, count, &job->plan));
    SF_TRY(sf_buffer_share(job->device, job->next.elements, room * sizeof(int32_t),
                           &job->on_device[0]));
    if (job->weights.elements)
        SF_TRY(sf_buffer_share(job->device, job->weights.elements, room * value_bytes(job),
                               &job->on_device[1]));
    SF_TRY(sf_buffer_allocate(job->device, count * value_bytes(job), SF_MEMORY_SCATTERED,
                              &job->on_device[2]));
    SF_TRY(sf_jump_run(job->plan, job->variant, &job->on_device[0],
                       job->weights.elements ? &job->on_device[1] : NULL, &job->on_device[2]));
    job->results = allocate(count, value_bytes(job));
    return sf_buffer_read(&job->on_device[2], job->results, count * value_bytes(job));
}

static sf_value value_at(const jumping *job, const void *values, uint64_t node) {
    if (job->task == SF_F64_WEIGHTED_RANKS)
        return (sf_value){SF_F64, .real = ((const double *)values)[node]};
    return (sf_value){SF_I64, .integer = job->task == SF_I64_WEIGHTED_RANKS
                                             ? ((const int64_t *)values)[node]
                                             : ((const int32_t *)values)[node]};
}

static sf_status check_results(jumping *job) {
    uint64_t node = 0;
    SF_TRY(sf_jump_compare(job->task, job->next.elements, job->weights.elements, job->next.count,
                           job->results, &node));
    if (node == job->next.count)
        return SF_OK;
    job->wrong = true;
    return sf_fail(SF_INVALID, "%s is wrong here: %s for node %llu disagrees with the reference",
                   job->variant, value_text(value_at(job, job->results, node)).text,
                   (unsigned long long)node);
}

static sf_status answer(jumping *job, FILE *out) {
    const char *weights = job->line->options[OPTION_WEIGHTS];
    SF_TRY(read_per_node(job->line->operands[0], &(sf_type){SF_I32}, &job->next));
    if (weights)
        SF_TRY(read_weights(job, weights));
    SF_TRY(solve(job));
    SF_TRY(check_results(job));
    for (uint64_t node = 0; node < job->next.count; node++)
        fprintf(out, "%s\n", value_text(value_at(job, job->results, node)).text);
    return SF_OK;
}

static sf_status answer_where_asked(jumping *job) {
    const char *path = job->line->options[OPTION_OUT_FILE];
    if (!sf_jump_variant_find(job->variant))
        return SF_INVALID;
    if (!path || strcmp(path, "-") == 0)
        return answer(job, stdout);
    output target;
    sf_status status = output_begin(path, &target);
    return output_end(&target, status == SF_OK ? answer(job, target.file) : status);
}

static int run(const command_line *line, sf_jump_task task) {
    jumping job = {line, task, .variant = option_or(line, OPTION_JUMP_VARIANT, "auto")};
    int code = exit_code_for(answer_where_asked(&job));
    for (size_t i = 0; i < SF_COUNT(job.on_device); i++)
        sf_buffer_free(&job.on_device[i]);
    sf_jump_destroy(job.plan);
    sf_device_close(job.device);
    free(job.next.elements);
    free(job.weights.elements);
    free(job.results);
    return job.wrong ? EXIT_WRONG : code;
}

static int run_rank(const command_line *line) { return run(line, SF_RANKS); }

static int run_roots(const command_line *line) { return run(line, SF_ROOTS); }

static void explain_file(void) {
    puts("\nNumber i of the file, from 0, is node i's successor or parent. A tail or root has -1 "
         "or its own\n"
         "index. The limit is 2^30 nodes.");
}

const command rank_command = {
    .name = "rank",
    .operands = "FILE ",
    .summary = "Print each node's distance to the end of its list, or to its root.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTION_WEIGHTS, OPTION_JUMP_VARIANT, OPTION_DEVICE, OPTION_OUT_FILE},
    .run = run_rank,
    .print_more_help = explain_file,
};

const command roots_command = {
    .name = "roots",
    .operands = "FILE ",
    .summary = "Print the last node of each node's list, or the root of its tree.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTION_JUMP_VARIANT, OPTION_DEVICE, OPTION_OUT_FILE},
    .run = run_roots,
    .print_more_help = explain_file,
};

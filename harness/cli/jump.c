// The commands `rank` and `roots`.
#include "pointer_jump/jump.h"
#include "harness/base/numbers.h"
#include "harness/base/output.h"
#include "harness/base/support.h"
#include "harness/cli/commands.h"
#include "harness/data/writer.h"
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
    number_list results;
    bool wrong;
} jumping;

static bool is_raw(const char *path) { return path && format_by_name(path) == FORMAT_RAW; }

static sf_status collect_per_node(number_reader *reader, bool are_links, number_list *numbers) {
    const input_facts *facts = reader_facts(reader);
    if (are_links)
        reader_convert(reader, SF_I32);
    else if (!facts->undecided)
        reader_convert(reader, sf_type_is_float(facts->type) ? SF_F64 : SF_I64);
    SF_TRY(collect_numbers(reader, SF_MAX_NODES, numbers));
    if (facts->has_two_columns)
        return sf_fail(
            SF_INVALID,
            "%s has two columns, which may be a table of nodes and their values or a list of "
            "values: give the values alone, in the nodes' order, one per line",
            facts->name);
    return SF_OK;
}

// Only a raw file needs to be told its type.
static sf_status read_per_node(const char *path, const char *raw_type, bool are_links,
                               number_list *numbers) {
    sf_type type = SF_I32;
    if (raw_type)
        SF_TRY(sf_type_find(raw_type, &type));
    number_reader *reader;
    sf_status status = reader_open(path, raw_type && is_raw(path) ? &type : NULL, &reader);
    if (status == SF_OK)
        status = collect_per_node(reader, are_links, numbers);
    reader_close(reader);
    return status;
}

static sf_status read_weights(jumping *job, const char *path) {
    if (strcmp(path, "-") == 0 && strcmp(job->line->operands[0], "-") == 0)
        return sf_fail(SF_INVALID,
                       "the links and the weights cannot both come from standard input");
    const char *raw_type =
        option_or(job->line, OPTION_WEIGHTS_TYPE, job->line->options[OPTION_RAW_TYPE]);
    SF_TRY(read_per_node(path, raw_type, false, &job->weights));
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
    const char *id = job->line->options[OPTION_DEVICE];
    SF_TRY(open_chosen_device(!id && sf_jump_variant_find(job->variant)->on_host ? "host" : id,
                              &job->device));
    job->results =
        (number_list){sf_jump_result_type(job->task), count, allocate(count, value_bytes(job))};
    return sf_jump_solve(job->device, job->task, job->variant, job->next.elements,
                         job->weights.elements, count, job->results.elements);
}

static sf_status check_results(jumping *job) {
    uint64_t node = 0;
    SF_TRY(sf_jump_compare(job->task, job->next.elements, job->weights.elements, job->next.count,
                           job->results.elements, &node));
    if (node == job->next.count)
        return SF_OK;
    job->wrong = true;
    return sf_fail(SF_INVALID, "%s is wrong here: %s for node %llu disagrees with the reference",
                   job->variant, value_text(number_at(&job->results, node)).text,
                   (unsigned long long)node);
}

static void note_idle_types(const command_line *line) {
    bool raw_weights = is_raw(line->options[OPTION_WEIGHTS]);
    bool own_type = line->options[OPTION_WEIGHTS_TYPE] != NULL;
    if (own_type && !raw_weights)
        note("--weights-type has no effect: it is for weights in a raw file");
    if (line->options[OPTION_RAW_TYPE] && !is_raw(line->operands[0]) && (own_type || !raw_weights))
        note("--type has no effect: it is for raw files");
}

static sf_status answer(jumping *job, FILE *out, file_format format) {
    const char *weights = job->line->options[OPTION_WEIGHTS];
    SF_TRY(read_per_node(job->line->operands[0], job->line->options[OPTION_RAW_TYPE], true,
                         &job->next));
    if (weights)
        SF_TRY(read_weights(job, weights));
    note_idle_types(job->line);
    SF_TRY(solve(job));
    SF_TRY(check_results(job));
    write_numbers(out, format, &job->results);
    return SF_OK;
}

static sf_status answer_where_asked(jumping *job) {
    const char *path = job->line->options[OPTION_OUT_FILE];
    if (!sf_jump_variant_find(job->variant))
        return SF_INVALID;
    if (!path || strcmp(path, "-") == 0)
        return answer(job, stdout, FORMAT_TEXT);
    output target;
    sf_status status = output_begin(path, &target);
    if (status == SF_OK)
        status = answer(job, target.file, format_by_name(path));
    return output_end(&target, status);
}

static int run(const command_line *line, sf_jump_task task) {
    jumping job = {line, task, .variant = option_or(line, OPTION_JUMP_VARIANT, "auto")};
    int code = exit_code_for(answer_where_asked(&job));
    sf_device_close(job.device);
    free(job.next.elements);
    free(job.weights.elements);
    free(job.results.elements);
    return job.wrong ? EXIT_WRONG : code;
}

static int run_rank(const command_line *line) { return run(line, SF_RANKS); }

static int run_roots(const command_line *line) { return run(line, SF_ROOTS); }

static void explain_file(void) {
    puts("\nNumber i of the file, from 0, is node i's successor or parent. A tail or root has -1 "
         "or its own\n"
         "index. The limit is 2^30 nodes. Files are text, NumPy's .npy, or raw .bin; the ending of "
         "--out\n"
         "chooses among the same.");
}

const command rank_command = {
    .name = "rank",
    .operands = "FILE ",
    .summary = "Print each node's distance to the end of its list, or to its root.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTION_WEIGHTS, OPTION_RAW_TYPE, OPTION_WEIGHTS_TYPE, OPTION_JUMP_VARIANT,
                OPTION_DEVICE, OPTION_OUT_FILE},
    .run = run_rank,
    .print_more_help = explain_file,
};

const command roots_command = {
    .name = "roots",
    .operands = "FILE ",
    .summary = "Print the last node of each node's list, or the root of its tree.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTION_RAW_TYPE, OPTION_JUMP_VARIANT, OPTION_DEVICE, OPTION_OUT_FILE},
    .run = run_roots,
    .print_more_help = explain_file,
};

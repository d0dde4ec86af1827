#include "harness/base/numbers.h"
#include "harness/base/support.h"
#include "harness/cli/commands.h"
#include "harness/cli/input_options.h"
#include "harness/cli/kernel_options.h"
#include "harness/cli/reduce_segments.h"
#include "harness/data/input/operands.h"
#include "harness/experiments/variants.h"
#include "harness/kernel/check/surveying.h"
#include "harness/kernel/trace/sim_recorder.h"
#include "harness/kernel/user_variant.h"
#include "harness/measure/checked_total.h"
#include "kernels/runtime/sim/sim.h"
#include "reduce/operators.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

static const uint64_t MOST_GENERATED = UINT64_C(1) << 40;

// The reduction of the input as one type. It may fail before the input's type is known.
typedef struct {
    reduction_variant who;
    checked_total *total;
    sf_status status;
    char *failure;
} reading;

typedef struct {
    const command_line *line;
    const sf_operator *op; // of the type asked for, or else f64
    sf_device *host;
    sf_device *device;  // as the user chose it; NULL until something needs it
    kernel_file kernel; // empty unless the user brings one
    char **columns;     // one for each input, or one for both
    operands source;
    reading readings[SF_TYPE_COUNT];
    bool wrong;
} reduction;

static sf_status generate_input(reduction *job) {
    static const char *const patterns[] = {
        [SF_ONES] = "ones", [SF_IOTA] = "iota", [SF_UNIFORM] = "uniform"};
    const char *pattern = job->line->options[OPTION_GENERATE];
    sf_recipe recipe = {job->op->type, .seed = 1};
    while (recipe.pattern < SF_COUNT(patterns) && strcmp(patterns[recipe.pattern], pattern) != 0)
        recipe.pattern++;
    if (recipe.pattern == SF_COUNT(patterns))
        return sf_fail(SF_INVALID, "--generate takes ones, iota or uniform, not '%s'", pattern);
    if (!job->line->options[OPTION_SIZE])
        return sf_fail(SF_INVALID, "--generate needs --size");
    SF_TRY(parse_size(job->line->options[OPTION_SIZE], &recipe.count));
    SF_TRY(option_count(job->line, OPTION_SEED, 0, INT64_MAX, &recipe.seed));
    if (recipe.count > MOST_GENERATED)
        return sf_fail(SF_INVALID, "size %s is above the limit of --generate, %s",
                       size_text(recipe.count).text, size_text(MOST_GENERATED).text);
    return operands_generate(&job->source, job->host, recipe, job->op->inputs);
}

static sf_status open_files(reduction *job) {
    const command_line *line = job->line;
    unsigned inputs = job->op->inputs;
    unsigned files = (unsigned)line->operand_count;
    job->columns = g_strsplit(option_or(line, OPTION_COLUMN, ""), ",", (int)inputs);
    unsigned columns = g_strv_length(job->columns);
    if (files != inputs && (inputs == 1 || columns != 2))
        return sf_fail(SF_INVALID, "%s takes %s", job->op->name,
                       inputs == 2 ? "two files, or two columns of one: --column A,B" : "one file");
    input_request requests[SF_MAX_INPUTS];
    for (unsigned i = 0; i < inputs; i++) {
        SF_TRY(option_input(line, line->operands[i % files],
                            files == 2 ? line->operands[1 - i] : NULL, &requests[i]));
        requests[i].column =
            columns && *job->columns[i % columns] ? job->columns[i % columns] : NULL;
        requests[i].is_matrix = line->options[OPTION_AXIS] != NULL;
        requests[i].type = line->options[OPTION_TYPE] || job->kernel.text ? &job->op->type : NULL;
    }
    return operands_open(&job->source, requests, inputs,
                         job->op->move_index || asks_for_segments(line));
}

static sf_status open_input(reduction *job) {
    const command_line *line = job->line;
    if ((line->operand_count > 0) == (line->options[OPTION_GENERATE] != NULL))
        return sf_fail(SF_INVALID, "give either a file (- for standard input) or --generate");
    static const option_id for_files[] = {INPUT_OPTIONS};
    for (size_t i = 0; line->options[OPTION_GENERATE] && i < SF_COUNT(for_files); i++)
        if (line->options[for_files[i]])
            return sf_fail(SF_INVALID, "--%s goes with a file, not with --generate",
                           option_name(for_files[i]));
    if (line->options[OPTION_GENERATE])
        return generate_input(job);
    if (line->options[OPTION_SIZE] || line->options[OPTION_SEED])
        return sf_fail(SF_INVALID, "--size and --seed go with --generate, not with a file");
    return open_files(job);
}

static sf_status find_variant(const reduction *job, const sf_operator *op, reduction_variant *who) {
    const command_line *line = job->line;
    if (job->kernel.text) {
        *who = user_variant(&job->kernel);
        return line->options[OPTION_VARIANT] || line->options[OPTION_LANES]
                   ? sf_fail(SF_INVALID, "--variant and --lanes do not go with --kernel-file")
                   : SF_OK;
    }
    SF_TRY(variant_find(option_or(line, OPTION_VARIANT, op->rounds ? "exact" : "auto"), who));
    SF_TRY(option_request(line, &who->request));
    if (who->is_peer && (who->request.group_size || who->request.lanes))
        return sf_fail(SF_INVALID, "%s chooses its own groups and lanes", who->name);
    return SF_OK;
}

static sf_status open_device(reduction *job) {
    if (job->device)
        return SF_OK;
    SF_TRY(open_chosen_device(option_device_for(job->line, &job->kernel), &job->device));
    note_unused_tuning(job->device);
    trace_watch(job->device, job->kernel.text ? &job->op : NULL);
    return SF_OK;
}

static sf_status begin_reading(reduction *job, sf_type type, reading *own) {
    const char *const *options = job->line->options;
    const sf_operator *op;
    SF_TRY(sf_operator_find(job->op->name, type, &op));
    SF_TRY(find_variant(job, op, &own->who));
    // These have the same bits everywhere, and the host is done before a device has started.
    bool is_usual =
        text_is(own->who.name, "exact") || (!options[OPTION_VARIANT] && !job->kernel.text);
    bool on_host =
        variant_runs_on_host(&own->who) || (is_usual && !options[OPTION_DEVICE] &&
                                            !options[OPTION_GROUP_SIZE] && !options[OPTION_LANES]);
    if (!on_host)
        SF_TRY(open_device(job));
    own->total = checked_total_create(&own->who, on_host ? job->host : job->device, op);
    return SF_OK;
}

static void add_batch(reduction *job, sf_type type, const void *const inputs[SF_MAX_INPUTS],
                      uint64_t count) {
    reading *own = &job->readings[type];
    if (own->status == SF_OK && !own->total)
        own->status = begin_reading(job, type, own);
    if (own->status == SF_OK)
        own->status = checked_total_add(own->total, inputs, count);
    if (own->status != SF_OK && !own->failure)
        own->failure = format_text("%s", sf_last_error());
}

static sf_status read_all(reduction *job) {
    operands *source = &job->source;
    do {
        // OpenMP's idle threads would spin on the cores that have to parse the next batch.
        if (source->readers[0] && !reader_facts(source->readers[0])->knows_count)
            omp_pause_resource_all(omp_pause_soft);
        SF_TRY(operands_next(source));
        add_batch(job, source->type, source->elements, source->count);
        if (source->may_turn_f64)
            add_batch(job, SF_F64, source->as_f64, source->count);
        if (source->remainder_count > 0)
            add_batch(job, SF_F64, (const void *[]){source->remainders[0], source->remainders[1]},
                      source->remainder_count);
        const reading *own = &job->readings[source->type];
        if (own->status != SF_OK &&
            (!source->may_turn_f64 || job->readings[SF_F64].status != SF_OK))
            return sf_fail(own->status, "%s", own->failure);
    } while (!source->is_last);
    return SF_OK;
}

static void print_result(const reduction *job, const checked_total *total, sf_value value) {
    if (!job->line->options[OPTION_JSON]) {
        puts(value_text(value).text);
        return;
    }
    // JSON has no number for inf and nan.
    json_t *number =
        !sf_type_is_float(value.type) ? json_integer(value.integer) : json_real(value.real);
    print_json(json_pack(
        "{s:o?, s:s, s:s, s:s, s:I, s:s, s:s, s:o}", "value", number, "text",
        value_text(value).text, "op", job->op->name, "type", sf_type_name(job->source.type), "n",
        (json_int_t)job->source.total_count, "variant", total->instance.who->name, "device",
        sf_device_describe(total->instance.device)->id, "ran", ran_to_json(&total->ran)));
}

static sf_status take_type_from_kernel(reduction *job) {
    SF_TRY(open_device(job));
    user_program program;
    sf_status status = user_variant_build(&job->kernel, job->device, job->op, true, &program);
    job->op = status == SF_OK ? program.op : job->op;
    user_program_release(&program);
    return status;
}

static sf_status reduce_in_segments(reduction *job) {
    SF_TRY(check_segment_options(job->line));
    SF_TRY(option_operator(job->line, SF_F64, &job->op));
    SF_TRY(sf_device_open("host", &job->host));
    SF_TRY(open_input(job));
    return reduce_segments(job->line, job->op, &job->source, job->host, &job->wrong);
}

static sf_status reduce(reduction *job) {
    if (asks_for_segments(job->line))
        return reduce_in_segments(job);
    reduction_variant who;
    SF_TRY(option_kernel_file(job->line, job->line->options[OPTION_KERNEL_FILE], &job->kernel));
    SF_TRY(option_operator(job->line, job->kernel.text ? SF_F32 : SF_F64, &job->op));
    if (job->kernel.text)
        survey_for_running(&job->kernel, job->op->name);
    // Before a long file is read.
    SF_TRY(find_variant(job, job->op, &who));
    if (job->kernel.text && !job->line->options[OPTION_TYPE])
        SF_TRY(take_type_from_kernel(job));
    if (job->line->options[OPTION_DEVICE])
        SF_TRY(open_device(job));
    if (variant_runs_on_host(&who) && job->device && sf_device_describe(job->device)->prelude)
        note("%s runs on the host; name a kernel variant, such as --variant auto, to use %s",
             who.name, sf_device_describe(job->device)->id);
    SF_TRY(sf_device_open("host", &job->host));
    SF_TRY(open_input(job));
    SF_TRY(read_all(job));
    checked_total *total = job->readings[job->source.type].total;
    sf_value value;
    sf_status status = checked_total_finish(total, &value);
    job->wrong = total->wrong;
    if (status == SF_OK && job->op->move_index)
        value.integer += (int64_t)job->source.gaps.leading;
    if (status == SF_OK)
        print_result(job, total, value);
    return status;
}

static int run(const command_line *line) {
    reduction job = {.line = line};
    int code = exit_code_for(reduce(&job));
    job.wrong |= sf_sim_first_fault(job.device) != NULL;
    for (int type = 0; type < SF_TYPE_COUNT; type++) {
        checked_total_destroy(job.readings[type].total);
        free(job.readings[type].failure);
    }
    kernel_file_release(&job.kernel);
    operands_close(&job.source);
    g_strfreev(job.columns);
    sf_device_close(job.device);
    sf_device_close(job.host);
    return job.wrong ? EXIT_WRONG : code;
}

static void explain_files(void) {
    puts("\nFiles are lists or tables in text, NumPy's .npy or .npz, or raw .bin with --type. They "
         "may\n"
         "be packed with gzip, and have any length. dot takes two files, or --column A,B of one.\n"
         "With --axis or --segments, a variant is thread, warp, group, even or auto.");
}

const command reduce_command = {
    .name = "reduce",
    .operands = "FILE [FILE2] ",
    .summary = "Reduce a file of numbers, or a generated input, and check the result.",
    .most_operands = 2,
    .options = {OPTION_OP, INPUT_OPTIONS, OPTION_TYPE, OPTION_AXIS, OPTION_SEGMENTS,
                OPTION_OUT_FILE, OPTION_VARIANT, OPTION_GROUP_SIZE, OPTION_LANES, OPTION_DEVICE,
                OPTION_GENERATE, OPTION_SIZE, OPTION_SEED, OPTION_JSON, OPTION_KERNEL_FILE,
                KERNEL_OPTIONS},
    .run = run,
    .print_more_help = explain_files,
};

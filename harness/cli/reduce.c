#include "harness/cli/commands.h"
#include "harness/contender.h"
#include "harness/input/reader.h"
#include "harness/numbers.h"
#include "harness/support.h"
#include "reduce/generate.h"
#include "reduce/reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const command_line *line;
    const sf_operator *op;
    contender who;
    entrant entrant;
    sf_device *host;
    sf_device *device; // as the user chose it; NULL if nothing asked for it
    uint64_t count;
    number_list numbers[SF_MAX_INPUTS];
    sf_buffer on_host[SF_MAX_INPUTS];
    sf_buffer on_device[SF_MAX_INPUTS];
    json_t *ran;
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

    uint64_t bytes = recipe.count * sf_type_bytes(recipe.type) * job->op->inputs;
    uint64_t memory = sf_device_describe(job->host)->memory_bytes;
    if (bytes > memory / 10 * 9)
        return sf_fail(SF_NO_MEMORY,
                       "size %s is beyond memory: it needs %s and this machine has %s",
                       size_text(recipe.count).text, bytes_text((double)bytes).text,
                       bytes_text((double)memory).text);
    if (recipe.count > SF_MAX_ELEMENTS)
        return sf_fail(SF_INVALID, "size %s is above the limit of 4G",
                       size_text(recipe.count).text);
    job->count = recipe.count;
    for (unsigned i = 0; i < job->op->inputs; i++, recipe.seed++) {
        SF_TRY(sf_buffer_allocate(job->host, bytes / job->op->inputs, SF_MEMORY_DEVICE,
                                  &job->on_host[i]));
        SF_TRY(sf_generate(&recipe, &job->on_host[i]));
    }
    return SF_OK;
}

static void make_real(number_list *numbers) {
    for (uint64_t i = 0; numbers->type == SF_I64 && i < numbers->count; i++)
        memcpy((double *)numbers->elements + i,
               &(double){(double)((int64_t *)numbers->elements)[i]}, sizeof(double));
    numbers->type = SF_F64;
}

static sf_status obtain_input(reduction *job) {
    const command_line *line = job->line;
    unsigned inputs = job->op->inputs;
    if ((line->operand_count > 0) == (line->options[OPTION_GENERATE] != NULL))
        return sf_fail(SF_INVALID, "give either a file (- for standard input) or --generate");
    if (line->options[OPTION_GENERATE])
        return generate_input(job);
    if (line->options[OPTION_SIZE] || line->options[OPTION_SEED])
        return sf_fail(SF_INVALID, "--size and --seed go with --generate, not with a file");
    if ((unsigned)line->operand_count != inputs)
        return sf_fail(SF_INVALID, "%s takes %s", job->op->name,
                       inputs == 2 ? "two files" : "one file");
    number_list *numbers = job->numbers;
    for (unsigned i = 0; i < inputs; i++)
        SF_TRY(read_numbers(line->operands[i], line->options[OPTION_TYPE] ? &job->op->type : NULL,
                            SF_MAX_ELEMENTS, &numbers[i]));
    job->count = numbers->count;
    if (numbers[inputs - 1].count != job->count)
        return sf_fail(SF_INVALID, "the two files differ in length");
    if (numbers[inputs - 1].type != numbers->type) {
        make_real(&numbers[0]);
        make_real(&numbers[1]);
    }
    SF_TRY(option_operator(line, numbers->type, &job->op));
    // A list has room for one element even if it is empty.
    uint64_t bytes = (job->count ? job->count : 1) * sf_type_bytes(numbers->type);
    for (unsigned i = 0; i < inputs; i++)
        SF_TRY(sf_buffer_wrap(job->host, numbers[i].elements, bytes, &job->on_host[i]));
    return SF_OK;
}

static bool sums_floats(const sf_operator *op) {
    return sf_type_is_float(op->type) && strcmp(op->name, "sum") == 0;
}

static sf_status choose_contender(reduction *job) {
    const command_line *line = job->line;
    SF_TRY(contender_find(option_or(line, OPTION_VARIANT, sums_floats(job->op) ? "exact" : "auto"),
                          &job->who));
    SF_TRY(option_request(line, &job->who.request));
    if (job->who.is_peer && (job->who.request.group_size || job->who.request.lanes))
        return sf_fail(SF_INVALID, "%s chooses its own groups and lanes", job->who.name);
    bool on_host = contender_runs_on_host(&job->who);
    if (!on_host || line->options[OPTION_DEVICE])
        SF_TRY(open_chosen_device(line->options[OPTION_DEVICE], &job->device));
    if (on_host && job->device && sf_device_describe(job->device)->prelude)
        note("%s runs on the host; name a kernel variant, such as --variant auto, to use %s",
             job->who.name, sf_device_describe(job->device)->id);
    if (!on_host && strcmp(job->who.name, "auto") == 0)
        note_unused_tuning(job->device);
    job->entrant =
        (entrant){&job->who, on_host ? job->host : job->device, job->op, .count = job->count};
    return job->who.functions->prepare(&job->entrant, job->ran);
}

static sf_status run_contender(reduction *job, sf_accumulator *total) {
    for (unsigned i = 0; i < job->op->inputs; i++)
        SF_TRY(sf_buffer_share(job->entrant.device, job->on_host[i].handle, job->on_host[i].bytes,
                               &job->on_device[i]));
    SF_TRY(job->who.functions->poison(&job->entrant));
    return job->who.functions->run(&job->entrant, job->on_device, total);
}

static sf_status check_value(reduction *job, sf_status finished, sf_value value) {
    sf_reference reference;
    SF_TRY(sf_reference_compute(job->op, job->on_host[0].handle, job->on_host[1].handle, job->count,
                                &reference));
    if (finished != SF_OK && !reference.exists)
        return finished;
    if (finished == SF_OK && sf_reference_judge(&reference, value, job->entrant.depth).right &&
        (isfinite(value.real) || !reference.all_finite))
        return SF_OK;
    double largest = job->op->type == SF_F32 ? FLT_MAX : DBL_MAX;
    if (!isfinite(value.real) && reference.magnitude > largest / 2)
        return sf_fail(SF_INVALID, "%s does not fit in %s",
                       fabs(reference.value.real) > largest ? "the sum"
                                                            : "a partial sum of this variant",
                       sf_type_name(job->op->type));
    job->wrong = true;
    return sf_fail(SF_INVALID, "%s is wrong here: it gave %s, and the reference is %s",
                   job->who.name, finished == SF_OK ? value_text(value).text : "no result",
                   value_text(reference.value).text);
}

static void print_result(const reduction *job, sf_value value) {
    if (!job->line->options[OPTION_JSON]) {
        puts(value_text(value).text);
        return;
    }
    // JSON has no number for inf and nan.
    json_t *number =
        !sf_type_is_float(value.type) ? json_integer(value.integer) : json_real(value.real);
    print_json(json_pack("{s:o?, s:s, s:s, s:s, s:I, s:s, s:s, s:O}", "value", number, "text",
                         value_text(value).text, "op", job->op->name, "type",
                         sf_type_name(job->op->type), "n", (json_int_t)job->count, "variant",
                         job->who.name, "device", sf_device_describe(job->entrant.device)->id,
                         "ran", job->ran));
}

static sf_status reduce(reduction *job) {
    SF_TRY(option_operator(job->line, SF_F64, &job->op));
    // Before a long file is read.
    SF_TRY(contender_find(option_or(job->line, OPTION_VARIANT, "auto"), &job->who));
    SF_TRY(sf_device_open("host", &job->host));
    SF_TRY(obtain_input(job));
    SF_TRY(choose_contender(job));
    sf_accumulator total;
    SF_TRY(run_contender(job, &total));
    sf_value value = {0};
    sf_status finished = job->op->finish(&total, &value);
    SF_TRY(check_value(job, finished, value));
    print_result(job, value);
    return SF_OK;
}

static int run(const command_line *line) {
    reduction job = {line, .ran = json_object()};
    int code = exit_code_for(reduce(&job));
    if (job.entrant.who)
        job.who.functions->release(&job.entrant);
    for (int i = 0; i < SF_MAX_INPUTS; i++) {
        sf_buffer_free(&job.on_device[i]);
        sf_buffer_free(&job.on_host[i]);
        free(job.numbers[i].elements);
    }
    sf_device_close(job.device);
    sf_device_close(job.host);
    json_decref(job.ran);
    return job.wrong ? EXIT_WRONG : code;
}

const command reduce_command = {
    .name = "reduce",
    .operands = "FILE [FILE2] ",
    .summary = "Reduce a text file of numbers, or a generated input, and check the result.",
    .most_operands = 2,
    .options = {OPTION_OP, OPTION_TYPE, OPTION_VARIANT, OPTION_GROUP_SIZE, OPTION_LANES,
                OPTION_DEVICE, OPTION_GENERATE, OPTION_SIZE, OPTION_SEED, OPTION_JSON},
    .run = run,
};

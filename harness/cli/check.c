#include "harness/base/numbers.h"
#include "harness/cli/commands.h"
#include "harness/cli/kernel_options.h"
#include "harness/kernel/check/trials.h"
#include "harness/kernel/check/verdict.h"
#include "reduce/operators.h"

#include <string.h>

enum { USUAL_TIMEOUT_SECONDS = 20, LARGEST_SIZE = 1 << 28 };

static sf_status parse_operator(const command_line *line, check_request *request) {
    const char *name = option_or(line, OPTION_PLAIN_OP, "sum");
    if (strcmp(name, "sum") != 0 && strcmp(name, "min") != 0 && strcmp(name, "max") != 0)
        return sf_fail(SF_INVALID, "--op takes sum, min or max, not '%s'", name);
    sf_type type;
    SF_TRY(sf_type_find(option_or(line, OPTION_TYPE, "f32"), &type));
    return sf_operator_find(name, type, &request->op);
}

enum { ITEMS_OF_A_STRIDE = 8 };

static sf_status parse_request(const command_line *line, check_request *request) {
    *request = (check_request){.path = line->operands[line->operand_count - 1],
                               .has_type = line->options[OPTION_TYPE],
                               .has_device = line->options[OPTION_DEVICE],
                               .timeout_seconds = USUAL_TIMEOUT_SECONDS,
                               .has_timeout = line->options[OPTION_CHECK_TIMEOUT]};
    uint64_t seed = 1;
    SF_TRY(parse_operator(line, request));
    SF_TRY(option_count(line, OPTION_SEED, 0, UINT32_MAX, &seed));
    request->seed = (uint32_t)seed;
    SF_TRY(option_seconds(line, OPTION_CHECK_TIMEOUT, &request->timeout_seconds));
    if (line->options[OPTION_SIZE]) {
        SF_TRY(parse_size(line->options[OPTION_SIZE], &request->size));
        if (request->size == 0 || request->size > LARGEST_SIZE)
            return sf_fail(SF_INVALID, "--size takes 1 to %s", size_text(LARGEST_SIZE).text);
    }
    SF_TRY(option_kernel_file(line, request->path, &request->file));
    // With one item, such a loop would never go round.
    if (!line->options[OPTION_ITEMS] && kernel_file_strides(&request->file))
        request->file.items = ITEMS_OF_A_STRIDE;
    request->device = option_device_for(line, &request->file);
    return SF_OK;
}

static int check_and_show(const command_line *line, const check_request *request) {
    check_verdict verdict;
    sf_status status = check_kernel(request, &verdict);
    if (status != SF_OK)
        return exit_code_for(status);
    if (line->options[OPTION_JSON])
        print_json(verdict_json(&verdict));
    else
        print_verdict(&verdict);
    return verdict.kind == VERDICT_PASS ? EXIT_FINE : EXIT_WRONG;
}

static int run(const command_line *line) {
    check_request request;
    sf_status status = parse_request(line, &request);
    int code = status == SF_OK ? check_and_show(line, &request) : exit_code_for(status);
    kernel_file_release(&request.file);
    return code;
}

static int run_as_child(const command_line *line) {
    check_request request;
    sf_status status = parse_request(line, &request);
    if (status == SF_OK)
        run_trials(&request, line->operands[0]);
    kernel_file_release(&request.file);
    return exit_code_for(status);
}

static void explain_kernels(void) {
    puts("\nThe kernel takes an input pointer, an output pointer with a slot per group, a length,\n"
         "and optionally local scratch, in any order. T and GROUP_SIZE (usually 256) are defined.\n"
         "Without --device, a .cu file runs on cuda:0, and any other, as OpenCL C, on opencl:0.\n"
         "This is no sandbox: the kernel runs with your rights.");
}

#define CHECK_OPTIONS                                                                              \
    {                                                                                              \
        OPTION_KERNEL, OPTION_TYPE, OPTION_PLAIN_OP, OPTION_ITEMS, OPTION_GROUP_SIZE, OPTION_SIZE, \
            OPTION_SEED, OPTION_DEVICE, OPTION_CHECK_TIMEOUT, OPTION_JSON                          \
    }

const command check_command = {
    .name = "check",
    .operands = "FILE ",
    .summary = "Check a reduction kernel of your own for wrong results and races.",
    .least_operands = 1,
    .most_operands = 1,
    .options = CHECK_OPTIONS,
    .run = run,
    .print_more_help = explain_kernels,
};

const command check_trials_command = {
    .name = TRIALS_COMMAND,
    .operands = "MODE FILE ",
    .summary = "The child process of `syncfold check`.",
    .least_operands = 2,
    .most_operands = 2,
    .options = CHECK_OPTIONS,
    .run = run_as_child,
};

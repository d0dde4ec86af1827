#include "harness/base/numbers.h"
#include "harness/cli/commands.h"
#include "harness/cli/grading.h"
#include "harness/cli/kernel_options.h"
#include "harness/kernel/check/whole_file.h"
#include "harness/kernel/grading/submission.h"
#include "pointer_jump/jump.h"
#include "reduce/operators.h"
#include "reduce/piece_plan.h"
#include "reduce/scan/variant.h"

#include <string.h>
#include <unistd.h>

enum { LARGEST_SIZE = 1 << 28, LEAST_MEMORY = 256 << 20 };

static bool names_a_reduction(const char *name) {
    sf_device_info device;
    const sf_operator *sum;
    return sf_device_typical("cuda", &device) == SF_OK &&
           sf_operator_find("sum", SF_F32, &sum) == SF_OK &&
           sf_piece_plan_check(&device, sum, &(sf_request){.name = name}) != SF_INVALID;
}

static sf_status parse_scan(const char *name, check_request *request) {
    if (!names_a_scan(name))
        return sf_fail(SF_INVALID, "%s is a scan, so --op takes scan, %s or %s", request->path,
                       INCLUSIVE_SCAN, EXCLUSIVE_SCAN);
    if (request->file.contract.result == RESULT_ATOMIC)
        return sf_fail(SF_INVALID, "--result of a scan is slots, total or in-place");
    g_strlcpy(request->file.contract.op, name, sizeof request->file.contract.op);
    return request->is_variant ? sf_scan_check_name(request->path) : SF_OK;
}

static sf_status parse_operator(const command_line *line, check_request *request) {
    kernel_contract *pins = &request->file.contract;
    pins->has_type = line->options[OPTION_TYPE];
    SF_TRY(sf_type_find(option_or(line, OPTION_TYPE, "f32"), &pins->type));
    if (names_a_scan(option_or(line, OPTION_PLAIN_OP, "")) ||
        (request->is_variant && sf_is_scan_pairing(request->path)))
        return parse_scan(option_or(line, OPTION_PLAIN_OP, "scan"), request);
    bool can_rank = request->is_variant && sf_jump_variant_find(request->path);
    bool can_reduce = !request->is_variant || names_a_reduction(request->path);
    const char *name = option_or(line, OPTION_PLAIN_OP, can_reduce ? "" : "rank");
    request->is_ranking = can_rank && strcmp(name, "rank") == 0;
    if (request->is_ranking && (line->options[OPTION_TYPE] || line->options[OPTION_GROUP_SIZE]))
        return sf_fail(SF_INVALID, "a ranking takes neither --type nor --group-size");
    if (!can_reduce && !request->is_ranking)
        return sf_fail(SF_INVALID, "%s is a ranking, and computes no %s", request->path, name);
    bool is_dot = strcmp(name, "dot") == 0 && !request->is_variant;
    if (!request->is_ranking && !is_dot &&
        !g_strv_contains((const char *[]){"", "sum", "min", "max", NULL}, name))
        return sf_fail(SF_INVALID, "--op takes sum, min, max or scan, or dot for a file, not '%s'",
                       name);
    g_strlcpy(pins->op, name, sizeof pins->op);
    return SF_OK;
}

static sf_status parse_file(const command_line *line, check_request *request) {
    if (!strpbrk(request->path, "./") && strcmp(request->path, "-") != 0 &&
        access(request->path, F_OK) != 0)
        return sf_fail(SF_INVALID,
                       "'%s' is neither a file nor a variant (syncfold variants lists them)",
                       request->path);
    SF_TRY(read_kernel_file(request->path, &request->file));
    request->device = option_device_for(line, &request->file);
    return SF_OK;
}

static sf_status parse_variant(const command_line *line, check_request *request) {
    const char *misplaced = any_kernel_option(line);
    if (misplaced)
        return sf_fail(SF_INVALID, "options such as --%s go with a file, and %s is a variant",
                       misplaced, request->path);
    request->device = option_or(line, OPTION_DEVICE, "sim");
    if (strcmp(request->device, "sim") != 0)
        return sf_fail(SF_INVALID, "a variant is checked on sim, not on %s", request->device);
    return SF_OK;
}

// It reads no file, so that it can run outside the sandbox.
static sf_status parse_options(const command_line *line, check_request *request) {
    *request = usual_request(line->operands[line->operand_count - 1]);
    request->has_device = line->options[OPTION_DEVICE];
    request->has_timeout = line->options[OPTION_CHECK_TIMEOUT];
    request->is_variant =
        access(request->path, F_OK) != 0 &&
        (names_a_reduction(request->path) || sf_jump_variant_find(request->path) ||
         sf_is_scan_pairing(request->path));
    uint64_t seed = 1;
    SF_TRY(option_kernel_pins(line, &request->file));
    SF_TRY(parse_operator(line, request));
    SF_TRY(option_count(line, OPTION_SEED, 0, UINT32_MAX, &seed));
    request->seed = (uint32_t)seed;
    SF_TRY(option_seconds(line, OPTION_CHECK_TIMEOUT, &request->timeout_seconds));
    if (line->options[OPTION_SIZE]) {
        SF_TRY(parse_size(line->options[OPTION_SIZE], &request->size));
        if (request->size == 0 || request->size > LARGEST_SIZE)
            return sf_fail(SF_INVALID, "--size takes 1 to %s", size_text(LARGEST_SIZE).text);
    }
    if (line->options[OPTION_MEMORY]) {
        SF_TRY(parse_size(line->options[OPTION_MEMORY], &request->memory_bytes));
        if (request->memory_bytes < LEAST_MEMORY)
            return sf_fail(SF_INVALID, "--memory takes at least %s", size_text(LEAST_MEMORY).text);
    }
    return parse_limits(line->options[OPTION_LIMIT], &request->limits);
}

static sf_status parse_request(const command_line *line, check_request *request) {
    SF_TRY(parse_options(line, request));
    return request->is_variant ? parse_variant(line, request) : parse_file(line, request);
}

static int check_and_show(const command_line *line, const check_request *request) {
    g_autoptr(GArray) verdicts = g_array_new(false, true, sizeof(check_verdict));
    sf_status status = check_file(request, verdicts);
    if (status != SF_OK)
        return exit_code_for(status);
    if (line->options[OPTION_JSON])
        print_json(verdicts_json(verdicts));
    else
        print_verdicts(verdicts);
    const check_verdict *worst = worst_verdict(verdicts);
    return worst->kind == VERDICT_PASS        ? EXIT_FINE
           : worst->kind == VERDICT_UNCHECKED ? EXIT_DEVICE_FAILURE
                                              : EXIT_WRONG;
}

static int run(const command_line *line) {
    check_request request;
    sf_status status = parse_request(line, &request);
    int code = status == SF_OK ? check_and_show(line, &request) : exit_code_for(status);
    kernel_file_release(&request.file);
    return code;
}

static int run_outside(const command_line *line) {
    check_request request;
    sf_status status = parse_options(line, &request);
    return status == SF_OK ? grade(line, request.timeout_seconds, run) : exit_code_for(status);
}

static int run_as_submission(const command_line *line) { return grade_submission(line, run); }

static int run_as_child(const command_line *line) {
    check_request request;
    sf_status status = parse_request(line, &request);
    const char *mode = line->operands[0];
    if (status == SF_OK) {
        become_child(&request);
        (g_str_has_suffix(mode, SURVEY_IN_FULL) ? run_survey : run_trials)(&request, mode);
    }
    kernel_file_release(&request.file);
    return exit_code_for(status);
}

static void explain_kernels(void) {
    puts(
        "\nThe file may be a whole program. Each reduction in it gets a verdict, under the "
        "contract\n"
        "that its declarations and accesses show; the options pin that down. T and GROUP_SIZE are\n"
        "defined for a file that leaves them open.\n"
        "Without --device, a .cu file runs on cuda:0, or else on sim, the simulated GPU. Any "
        "other\n"
        "runs, as OpenCL C, on opencl:0. A variant runs on sim; `--op rank` means the ranking.\n"
        "With `--op scan` a kernel must leave running sums; inclusive-scan or exclusive-scan pins\n"
        "which.\n"
        "A file runs in a sandbox, with no network and none of your other files.");
}

#define CHECK_OPTIONS                                                                              \
    {                                                                                              \
        KERNEL_OPTIONS, OPTION_TYPE, OPTION_PLAIN_OP, OPTION_GROUP_SIZE, OPTION_SIZE, OPTION_SEED, \
            OPTION_DEVICE, OPTION_CHECK_TIMEOUT, OPTION_MEMORY, OPTION_JSON, GRADING_OPTIONS       \
    }

const command check_command = {
    .name = "check",
    .operands = "FILE...|VARIANT ",
    .summary = "Check a reduction kernel of your own, or a variant, for wrong results and races.",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = CHECK_OPTIONS,
    .run = run_outside,
    .print_more_help = explain_kernels,
};

const command check_submission_command = {
    .name = SUBMISSION_COMMAND,
    .operands = "PROGRAM FILE ",
    .summary = "The check of one file, in its sandbox.",
    .least_operands = 2,
    .most_operands = 2,
    .options = CHECK_OPTIONS,
    .run = run_as_submission,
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

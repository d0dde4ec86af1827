#include "harness/kernel/trace/trace.h"
#include "harness/base/endings.h"
#include "harness/cli/commands.h"
#include "harness/data/reader.h"
#include "harness/experiments/shapes.h"
#include "harness/kernel/trace/files.h"
#include "harness/kernel/trace/subject.h"
#include "kernels/runtime/sim/sim.h"
#include "reduce/method.h"
#include "reduce/operators.h"
#include "reduce/scan/stages.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// At this width a tree of 16 elements has two warps, and two slots in each bank.
enum { USUAL_WARP_WIDTH = 8, WIDEST_WARP = 64 };
// One node in 32 starts a sublist.
enum { SEVERAL_SUBLISTS = 128 };

typedef struct {
    const command_line *line;
    trace run;
    trace_files files;
    int32_t next[TRACE_MOST_ELEMENTS];
} tracing;

static sf_status refuse(const command_line *line, option_id id, const char *subject) {
    if (line->options[id])
        return sf_fail(SF_INVALID, "--%s does not apply to %s", option_name(id), subject);
    return SF_OK;
}

static sf_status check_size(uint64_t size, unsigned most) {
    if (size >= 1 && size <= most)
        return SF_OK;
    return sf_fail(SF_INVALID, "a trace takes from 1 to %u elements, not %s", most,
                   size_text(size).text);
}

static sf_status read_list(tracing *job, const char *path) {
    SF_TRY(refuse(job->line, OPTION_TRACED_SIZE, "a given list"));
    SF_TRY(refuse(job->line, OPTION_SEED, "a given list"));
    number_list list = {0};
    sf_status status = read_numbers(path, &(sf_type){SF_I32}, TRACE_MOST_ELEMENTS, &list);
    if (status == SF_OK)
        status = check_size(list.count, TRACE_MOST_ELEMENTS);
    if (status == SF_OK)
        memcpy(job->next, list.elements, list.count * sizeof *job->next);
    job->run.request.size = list.count;
    free(list.elements);
    return status;
}

static sf_status choose_list(tracing *job) {
    const command_line *line = job->line;
    const option_id idle[] = {OPTION_OP, OPTION_TRACED_TYPE, OPTION_GROUP_SIZE};
    for (size_t i = 0; i < SF_COUNT(idle); i++)
        SF_TRY(refuse(line, idle[i], "list ranking"));
    job->run.request.next = job->next;
    if (line->options[OPTION_LIST])
        return read_list(job, line->options[OPTION_LIST]);
    uint64_t seed = 1;
    if (!job->run.request.size)
        job->run.request.size =
            strcmp(job->run.request.subject, "sublists") == 0 ? SEVERAL_SUBLISTS : TRACE_USUAL_SIZE;
    int32_t ranks[TRACE_MOST_ELEMENTS];
    SF_TRY(option_count(line, OPTION_SEED, 0, INT64_MAX, &seed));
    shape_generate(shape_find("random"), job->run.request.size, seed, job->next, ranks);
    return SF_OK;
}

static sf_status choose_kind(trace_request *request) {
    const char *subject = request->subject;
    const sf_jump_lesson *ranking = sf_jump_variant_find(subject);
    const sf_algorithm *algorithm = sf_algorithm_find(subject);
    if (sf_short_name_find(subject) ||
        ((strchr(subject, '+') || (algorithm && algorithm->on_device)) &&
         access(subject, F_OK) != 0))
        request->kind = TRACE_VARIANT;
    else if (ranking && !ranking->on_host)
        request->kind = TRACE_RANKING;
    else if (access(subject, F_OK) == 0)
        request->kind = TRACE_KERNEL_FILE;
    else
        return sf_fail(SF_INVALID,
                       "'%s' is neither a file nor a variant made of stages or jumps; see "
                       "`syncfold variants`",
                       subject);
    return SF_OK;
}

static sf_status choose_op(const command_line *line, trace_request *request) {
    sf_type type = trace_usual_type(request);
    SF_TRY(sf_type_find(option_or(line, OPTION_TRACED_TYPE, sf_type_name(type)), &type));
    request->is_scan = request->kind == TRACE_VARIANT && sf_is_scan_pairing(request->subject);
    const char *name = option_or(line, OPTION_OP, request->is_scan ? "scan" : "sum");
    if (request->is_scan != (strcmp(name, "scan") == 0) ||
        (request->is_scan && !sf_type_is_float(type)))
        return sf_fail(SF_INVALID, "a traced scan is a pairing of stages, such as "
                                   "sklansky+recursive, and a running sum of f32 or f64");
    return sf_operator_find(request->is_scan ? "sum" : name, type, &request->op);
}

static sf_status choose_device(const command_line *line, trace_request *request) {
    const char *device = line->options[OPTION_TRACED_DEVICE];
    if (device && strcmp(device, "sim") != 0 && strcmp(device, "oclgrind") != 0)
        return sf_fail(SF_INVALID, "a trace runs on oclgrind or sim, not on '%s'", device);
    request->on_sim = device ? strcmp(device, "sim") == 0 : trace_needs_sim(request);
    if (request->kind == TRACE_KERNEL_FILE && request->on_sim != trace_needs_sim(request))
        return sf_fail(SF_INVALID, "sim runs CUDA files, and Oclgrind runs OpenCL files");
    return SF_OK;
}

static sf_status choose_machine(const command_line *line, trace_request *request) {
    request->warp_width = request->on_sim ? SF_SIM_WARP : USUAL_WARP_WIDTH;
    SF_TRY(option_count(line, OPTION_WARP_WIDTH, 2, WIDEST_WARP, &request->warp_width));
    if (request->warp_width & (request->warp_width - 1))
        return sf_fail(SF_INVALID, "--warp-width takes a power of two, not %s",
                       line->options[OPTION_WARP_WIDTH]);
    if (request->on_sim && request->warp_width != SF_SIM_WARP)
        return sf_fail(SF_INVALID, "%s is traced on sim, whose warps have %d lanes",
                       request->subject, SF_SIM_WARP);
    request->banks = request->warp_width;
    return option_count(line, OPTION_BANKS, 1, WIDEST_WARP, &request->banks);
}

static sf_status choose_size(const command_line *line, trace_request *request) {
    if (!line->options[OPTION_TRACED_SIZE])
        return SF_OK;
    SF_TRY(parse_size(line->options[OPTION_TRACED_SIZE], &request->size));
    return check_size(request->size, request->on_sim && request->kind != TRACE_RANKING
                                         ? TRACE_MOST_ELEMENTS_ON_SIM
                                         : TRACE_MOST_ELEMENTS);
}

static sf_status read_request(tracing *job) {
    const command_line *line = job->line;
    trace_request *request = &job->run.request;
    *request = (trace_request){.subject = line->operands[0]};
    SF_TRY(choose_kind(request));
    SF_TRY(choose_op(line, request));
    SF_TRY(choose_device(line, request));
    SF_TRY(choose_size(line, request));
    SF_TRY(choose_machine(line, request));
    if (request->kind != TRACE_KERNEL_FILE) {
        SF_TRY(refuse(line, OPTION_KERNEL, "a variant"));
        SF_TRY(refuse(line, OPTION_ITEMS, "a variant"));
    }
    if (request->kind == TRACE_RANKING)
        return choose_list(job);
    SF_TRY(refuse(line, OPTION_LIST, "a reduction"));
    SF_TRY(refuse(line, OPTION_SEED, "a reduction"));
    SF_TRY(option_count(line, OPTION_GROUP_SIZE, 1, TRACE_MOST_ELEMENTS, &request->group_size));
    if (request->kind == TRACE_VARIANT)
        return trace_fit_variant(request);
    uint64_t items = 1;
    SF_TRY(option_count(line, OPTION_ITEMS, 1, TRACE_MOST_ELEMENTS, &items));
    request->type = line->options[OPTION_TRACED_TYPE];
    request->kernel = line->options[OPTION_KERNEL];
    request->items = line->options[OPTION_ITEMS];
    return trace_fit_kernel(request, items);
}

static sf_status trace_and_show(tracing *job) {
    SF_TRY(read_request(job));
    SF_TRY(trace_choose_files(job->run.request.subject, job->line->options[OPTION_OUT_PREFIX],
                              &job->files));
    SF_TRY(trace_run(&job->run));
    SF_TRY(trace_write_files(&job->run, &job->files));
    if (job->line->options[OPTION_JSON])
        print_json(trace_json(&job->run));
    else
        trace_print(stdout, &job->run);
    return SF_OK;
}

static int run(const command_line *line) {
    outlive_readers();
    tracing job = {.line = line};
    int code = exit_code_for(trace_and_show(&job));
    trace_release(&job.run);
    return code;
}

static void explain_subjects(void) {
    puts("\nTry barrier, step1, step2, hybrid, jump, wyllie, one+shuffle+last, auto or the scan\n"
         "sklansky+recursive, or a reduction's kernel file as `syncfold check` takes it. It runs "
         "under\n"
         "Oclgrind or on the simulated GPU, on 1, 2, 3... or on a random list.");
}

const command trace_command = {
    .name = "trace",
    .operands = "VARIANT|KERNEL_FILE ",
    .summary = "Show a small run step by step: as text, as a slide and as a page.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTION_TRACED_DEVICE, OPTION_TRACED_SIZE, OPTION_GROUP_SIZE, OPTION_WARP_WIDTH,
                OPTION_BANKS, OPTION_TRACED_TYPE, OPTION_OP, OPTION_KERNEL, OPTION_ITEMS,
                OPTION_LIST, OPTION_SEED, OPTION_OUT_PREFIX, OPTION_JSON},
    .run = run,
    .print_more_help = explain_subjects,
};

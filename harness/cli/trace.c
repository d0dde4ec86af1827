#include "harness/kernel/trace/trace.h"
#include "harness/base/endings.h"
#include "harness/cli/commands.h"
#include "harness/data/reader.h"
#include "harness/experiments/shapes.h"
#include "harness/kernel/trace/files.h"
#include "reduce/operators.h"
#include "sync/hazards.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// At this width a tree of 16 elements has two warps, and two slots in each bank.
enum { USUAL_SIZE = 16, USUAL_WARP_WIDTH = 8, WIDEST_WARP = 64, ITEMS_OF_A_LOOPING_LOAD = 4 };
// A tree that takes any size loses values only if that is no power of two.
enum { UNEVEN_SIZE = 12 };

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

static sf_status check_size(uint64_t size) {
    if (size >= 1 && size <= TRACE_MOST_ELEMENTS)
        return SF_OK;
    return sf_fail(SF_INVALID, "a trace takes from 1 to %d elements, not %s", TRACE_MOST_ELEMENTS,
                   size_text(size).text);
}

// The smallest group that covers the input, if each thread takes so many items.
static uint64_t covering_group(const trace_request *request, uint64_t items) {
    return UINT64_C(1) << sf_tree_depth(sf_divide_up(request->size, items));
}

static sf_status choose_variant(const command_line *line, trace_request *request) {
    const sf_short_name *known = sf_short_name_find(request->subject);
    const sf_stage *stages[SF_STAGE_KINDS];
    if (known && !known->on_gpu)
        return sf_fail(SF_INVALID, "%s differs from device to device: name a variant to trace",
                       known->name);
    SF_TRY(sf_stages_parse(known ? known->on_gpu : request->subject, stages));
    const sf_stage *load = stages[SF_LOAD], *group = stages[SF_GROUP];
    request->has_vector_lanes = group->warps != SF_NO_WARPS;
    request->sums_by_jumping = group->keeps_pointers;
    request->group_size = covering_group(request, sf_load_is_fixed(load) ? load->least_items
                                                                         : ITEMS_OF_A_LOOPING_LOAD);
    if (group->warps == SF_ONE_WARP ||
        (request->has_vector_lanes && request->group_size < request->warp_width))
        request->group_size = request->warp_width;
    const sf_hazard *hazard = sf_hazard_find(request->subject);
    if ((hazard ? &hazard->stage : group)->takes_any_size) {
        request->group_size = UNEVEN_SIZE;
        if (!line->options[OPTION_TRACED_SIZE])
            request->size = UNEVEN_SIZE;
    }
    return SF_OK;
}

static sf_status choose_kernel(const command_line *line, trace_request *request) {
    uint64_t items = 1;
    SF_TRY(option_count(line, OPTION_ITEMS, 1, TRACE_MOST_ELEMENTS, &items));
    request->type = line->options[OPTION_TRACED_TYPE];
    request->kernel = line->options[OPTION_KERNEL];
    request->items = line->options[OPTION_ITEMS];
    request->group_size = covering_group(request, items);
    return SF_OK;
}

static sf_status read_list(tracing *job, const char *path) {
    SF_TRY(refuse(job->line, OPTION_TRACED_SIZE, "a given list"));
    SF_TRY(refuse(job->line, OPTION_SEED, "a given list"));
    number_list list = {0};
    sf_status status = read_numbers(path, &(sf_type){SF_I32}, TRACE_MOST_ELEMENTS, &list);
    if (status == SF_OK)
        status = check_size(list.count);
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
    int32_t ranks[TRACE_MOST_ELEMENTS];
    SF_TRY(option_count(line, OPTION_SEED, 0, INT64_MAX, &seed));
    shape_generate(shape_find("random"), job->run.request.size, seed, job->next, ranks);
    return SF_OK;
}

static sf_status choose_kind(trace_request *request) {
    const char *subject = request->subject;
    const sf_jump_lesson *ranking = sf_jump_variant_find(subject);
    if (sf_short_name_find(subject) || (strchr(subject, '+') && access(subject, F_OK) != 0))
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

static sf_status choose_machine(const command_line *line, trace_request *request) {
    request->warp_width = USUAL_WARP_WIDTH;
    SF_TRY(option_count(line, OPTION_WARP_WIDTH, 2, WIDEST_WARP, &request->warp_width));
    if (request->warp_width & (request->warp_width - 1))
        return sf_fail(SF_INVALID, "--warp-width takes a power of two, not %s",
                       line->options[OPTION_WARP_WIDTH]);
    request->banks = request->warp_width;
    return option_count(line, OPTION_BANKS, 1, WIDEST_WARP, &request->banks);
}

static sf_status read_request(tracing *job) {
    const command_line *line = job->line;
    trace_request *request = &job->run.request;
    *request = (trace_request){line->operands[0], .size = USUAL_SIZE};
    SF_TRY(choose_kind(request));
    if (line->options[OPTION_TRACED_SIZE])
        SF_TRY(parse_size(line->options[OPTION_TRACED_SIZE], &request->size));
    SF_TRY(check_size(request->size));
    SF_TRY(choose_machine(line, request));
    sf_type type = request->kind == TRACE_RANKING ? SF_I32 : SF_F32;
    SF_TRY(sf_type_find(option_or(line, OPTION_TRACED_TYPE, sf_type_name(type)), &type));
    SF_TRY(sf_operator_find(option_or(line, OPTION_OP, "sum"), type, &request->op));
    if (request->kind != TRACE_KERNEL_FILE) {
        SF_TRY(refuse(line, OPTION_KERNEL, "a variant"));
        SF_TRY(refuse(line, OPTION_ITEMS, "a variant"));
    }
    if (request->kind == TRACE_RANKING)
        return choose_list(job);
    SF_TRY(refuse(line, OPTION_LIST, "a reduction"));
    SF_TRY(refuse(line, OPTION_SEED, "a reduction"));
    SF_TRY(request->kind == TRACE_VARIANT ? choose_variant(line, request)
                                          : choose_kernel(line, request));
    // Passes of one element each would never end.
    if (request->group_size < 2)
        request->group_size = 2;
    return option_count(line, OPTION_GROUP_SIZE, 1, TRACE_MOST_ELEMENTS, &request->group_size);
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
    puts("\nTry barrier, step1, step2, hybrid, jump or wyllie, or an OpenCL file as `syncfold "
         "check`\n"
         "takes it. It runs under Oclgrind, on 1, 2, 3... or on a random list.");
}

const command trace_command = {
    .name = "trace",
    .operands = "VARIANT|KERNEL_FILE ",
    .summary = "Show a small run step by step: as text, as a slide and as a page.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTION_TRACED_SIZE, OPTION_GROUP_SIZE, OPTION_WARP_WIDTH, OPTION_BANKS,
                OPTION_TRACED_TYPE, OPTION_OP, OPTION_KERNEL, OPTION_ITEMS, OPTION_LIST,
                OPTION_SEED, OPTION_OUT_PREFIX, OPTION_JSON},
    .run = run,
    .print_more_help = explain_subjects,
};

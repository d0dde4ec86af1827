#include "harness/kernel/trace/subject.h"

#include "harness/kernel/kernel_file.h"
#include "kernels/runtime/plain_kernel.h"
#include "kernels/runtime/sim/sim.h"
#include "pointer_jump/jump.h"
#include "reduce/method.h"
#include "reduce/scan/stages.h"
#include "sync/hazards.h"
#include "sync/needs.h"
#include "sync/schedule.h"

#include <string.h>

enum { ITEMS_OF_A_LOOPING_LOAD = 4 };
// A tree that takes any size loses values only if that is no power of two.
enum { UNEVEN_SIZE = 12 };
// Groups that need no whole warp share the width of one, at which a slide is still legible.
enum { SMALL_GROUPS = 4 };

// What the simulated GPU lacks too is left for Oclgrind to decline.
static const sf_device_info oclgrind = {.id = "Oclgrind",
                                        .prelude = "",
                                        .features = SF_FEATURE_F64 | SF_FEATURE_ATOMIC_64 |
                                                    SF_FEATURE_SUB_GROUP_REDUCE |
                                                    SF_FEATURE_WORK_GROUP_REDUCE};

static bool has_fixed_stages(const char *subject) {
    const sf_short_name *known = sf_short_name_find(subject);
    return known ? known->on_gpu != NULL : !sf_algorithm_find(subject);
}

static sf_status find_stages(const char *subject, const sf_stage *stages[SF_STAGE_KINDS]) {
    const sf_short_name *known = sf_short_name_find(subject);
    const sf_hazard *hazard = sf_hazard_find(subject);
    SF_TRY(sf_stages_parse(known ? known->on_gpu : subject, stages));
    if (hazard)
        stages[hazard->stage.kind] = &hazard->stage;
    return SF_OK;
}

static bool is_made_of_stages(const trace_request *request,
                              const sf_stage *stages[SF_STAGE_KINDS]) {
    return request->kind == TRACE_VARIANT && has_fixed_stages(request->subject) &&
           find_stages(request->subject, stages) == SF_OK;
}

sf_type trace_usual_type(const trace_request *request) {
    const sf_stage *stages[SF_STAGE_KINDS];
    bool needs_integers =
        is_made_of_stages(request, stages) && stages[SF_GROUP]->carries == SF_CARRIES_INTEGERS;
    return request->kind == TRACE_RANKING || needs_integers ? SF_I32 : SF_F32;
}

bool trace_needs_sim(const trace_request *request) {
    if (request->kind == TRACE_KERNEL_FILE)
        return strcmp(sf_plain_backend_for(request->subject), "cuda") == 0;
    if (request->kind == TRACE_RANKING) // Oclgrind takes the relaxed accesses of claims for a fault
        return strcmp(request->subject, "claims") == 0 ||
               sf_jump_check(&oclgrind, SF_RANKS, request->subject) != SF_OK;
    const sf_scan_stage *group, *grid;
    if (request->is_scan && sf_scan_stages_parse(request->subject, &group, &grid) == SF_OK)
        return group->stage.needs || grid->stage.needs;
    const sf_stage *stages[SF_STAGE_KINDS];
    if (!is_made_of_stages(request, stages))
        return !has_fixed_stages(request->subject);
    for (int kind = 0; kind < SF_STAGE_KINDS; kind++)
        if (sf_stage_check(stages[kind], &oclgrind, request->op, SF_LANES_DEFAULT) != SF_OK)
            return true;
    return false;
}

static void settle(uint64_t *value, uint64_t usual) { *value = *value ? *value : usual; }

// The smallest group that covers the input, if each thread takes so many items. Passes of one
// element each would never end.
static uint64_t covering_group(const trace_request *request, uint64_t items) {
    uint64_t threads = UINT64_C(1) << sf_tree_depth(sf_divide_up(request->size, items));
    return CLAMP(threads, 2, TRACE_MOST_ELEMENTS);
}

static void fit_one_group(trace_request *request, const sf_stage *const stages[SF_STAGE_KINDS],
                          uint64_t usual_size) {
    const sf_stage *load = stages[SF_LOAD], *group = stages[SF_GROUP];
    settle(&request->size, group->takes_any_size ? UNEVEN_SIZE : usual_size);
    uint64_t threads = covering_group(request, sf_load_is_fixed(load) ? load->least_items
                                                                      : ITEMS_OF_A_LOOPING_LOAD);
    if (group->warps == SF_ONE_WARP || (group->warps && threads < request->warp_width))
        threads = request->warp_width;
    settle(&request->group_size, group->takes_any_size ? UNEVEN_SIZE : threads);
}

static void fit_groups(trace_request *request, uint64_t threads, uint64_t groups, uint64_t items) {
    settle(&request->group_size, threads);
    settle(&request->size, MIN(request->group_size * groups * items, TRACE_MOST_ELEMENTS_ON_SIM));
}

static void fit_to_sim(trace_request *request, const sf_stage *const stages[SF_STAGE_KINDS]) {
    const sf_stage *load = stages[SF_LOAD], *group = stages[SF_GROUP];
    const sf_schedule *schedule = stages[SF_GRID]->schedule;
    uint64_t width = request->warp_width, warps = group->warps == SF_WHOLE_WARPS ? 2 : 1;
    uint64_t groups = schedule == &sf_schedule_cluster ? SF_CLUSTER_SIZE : SMALL_GROUPS;
    if (schedule == &sf_schedule_crowded)
        groups = 2 * (uint64_t)SF_SIM_RESIDENT_BLOCKS;
    if (schedule == &sf_schedule_recursive || schedule->has_one_group)
        fit_one_group(request, stages,
                      warps * width * (sf_load_is_fixed(load) ? load->least_items : 1));
    else if (group->warps)
        fit_groups(request, width, 2, load->least_items);
    else
        fit_groups(request, width / groups, groups, load->least_items);
}

// `auto`, or a way to sum.
static sf_status fit_algorithm(trace_request *request) {
    sf_device *device;
    sf_method method;
    SF_TRY(sf_device_open("sim", &device));
    sf_device_info info = *sf_device_describe(device);
    sf_device_close(device);
    SF_TRY(
        sf_method_choose(&info, request->op, &(sf_request){.name = request->subject}, 0, &method));
    request->parts = method.parts;
    if (strcmp(request->subject, "exact") == 0 && request->op->rounds) {
        fit_groups(request, request->warp_width / SMALL_GROUPS, 1, 2);
        return SF_OK;
    }
    fit_groups(request, request->warp_width, 2, sf_choose_auto(&info, method.op).least_items);
    return SF_OK;
}

// One group shows a group stage. A single pass takes two windows of tiles to show its point.
static sf_status fit_scan(trace_request *request) {
    const sf_scan_stage *group, *grid;
    SF_TRY(sf_scan_stages_parse(request->subject, &group, &grid));
    bool is_one_pass = grid->schedule == SF_SCAN_AT_ONCE;
    if (group->stage.warps)
        fit_groups(request, request->warp_width, 1 + is_one_pass, 1);
    else if (is_one_pass)
        fit_groups(request, 2, SMALL_GROUPS, 1);
    settle(&request->size, TRACE_USUAL_SIZE);
    settle(&request->group_size, covering_group(request, 1));
    return SF_OK;
}

sf_status trace_fit_variant(trace_request *request) {
    if (request->is_scan)
        return fit_scan(request);
    const sf_stage *stages[SF_STAGE_KINDS];
    if (!has_fixed_stages(request->subject))
        return request->on_sim ? fit_algorithm(request)
                               : sf_fail(SF_INVALID, "%s is traced on sim only", request->subject);
    SF_TRY(find_stages(request->subject, stages));
    request->has_vector_lanes = stages[SF_GROUP]->warps && !request->on_sim;
    request->sums_by_jumping = stages[SF_GROUP]->keeps_pointers;
    if (request->on_sim)
        fit_to_sim(request, stages);
    else
        fit_one_group(request, stages, TRACE_USUAL_SIZE);
    return SF_OK;
}

static bool mentions(const kernel_file *file, const char *pattern) {
    return g_regex_match_simple(pattern, file->text, G_REGEX_RAW, 0);
}

static void fit_cuda_kernel(trace_request *request, const kernel_file *file, uint64_t items) {
    uint64_t width = request->warp_width;
    bool uses_warps = mentions(file, "_sync\\b|__syncwarp|warpSize|tiled_partition|\\b32\\b");
    settle(&request->group_size, kernel_file_own_group_size(file));
    if (mentions(file, "\\batomic[A-Z]|__threadfence\\b|atomic_ref"))
        fit_groups(request, uses_warps ? width : width / SMALL_GROUPS,
                   uses_warps ? 2 : SMALL_GROUPS, items);
    else if (!request->size)
        fit_groups(request, uses_warps ? 2 * width : width, 1, items);
    settle(&request->group_size, MAX(covering_group(request, items), width));
}

sf_status trace_fit_kernel(trace_request *request, uint64_t items) {
    if (!request->on_sim) {
        settle(&request->size, TRACE_USUAL_SIZE);
        settle(&request->group_size, covering_group(request, items));
        return SF_OK;
    }
    kernel_file file = {0};
    sf_status status = kernel_file_read(request->subject, &file);
    if (status == SF_OK)
        fit_cuda_kernel(request, &file, items);
    kernel_file_release(&file);
    return status;
}

// The plan of a variant of three stages.
#include "reduce/builder.h"
#include "sync/compose.h"

#include <stdlib.h>

// Up to this, results go straight to memory that the host can read.
enum { SMALL_RESULT_BYTES = 64 << 10 };

typedef struct {
    sf_variant variant;
    uint64_t resident_groups;
    const sf_kernel *kernels[SF_MAX_PASSES];
    sf_layout layout;
    const sf_buffer *results;
} staged;

static sf_status check(const sf_device_info *device, const sf_method *method) {
    return sf_variant_resolve(device, method->op, &method->request, &(sf_variant){0});
}

static sf_status source_of(const sf_device_info *device, const sf_method *method, char **source) {
    sf_variant variant;
    SF_TRY(sf_variant_resolve(device, method->op, &method->request, &variant));
    return sf_compose_variant(device, method->op, &variant, source);
}

static void lay_out(const sf_piece_plan *plan, staged *own) {
    sf_grid_rule rule = {&own->variant, plan->op->element_bytes, own->resident_groups};
    own->layout = (sf_layout){0};
    own->variant.stages[SF_GRID]->schedule->lay_out(&rule, plan->count, &own->layout);
}

static sf_status find_kernels(sf_piece_plan *plan, const char *source, sf_device_info *limits) {
    staged *own = (staged *)plan->state;
    const sf_variant *variant = &own->variant;
    sf_device *device = plan->work.device;
    SF_TRY(sf_kernel_get(device, source, variant->stages[SF_GRID]->schedule->main_kernel,
                         variant->work_items, &plan->kernel));
    own->resident_groups = plan->kernel->resident_groups ? plan->kernel->resident_groups : 1;
    lay_out(plan, own);
    for (unsigned i = 0; i < own->layout.launch_count; i++) {
        SF_TRY(sf_kernel_get(device, source, own->layout.launches[i].kernel_name,
                             variant->work_items, &own->kernels[i]));
        unsigned width = own->kernels[i]->warp_width;
        if (own->kernels[i]->max_group_size < variant->work_items)
            limits->max_group_size = own->kernels[i]->max_group_size;
        else if (variant->lanes == SF_LANES_SUBGROUP && width && width != variant->warp_width)
            return sf_fail(SF_UNSUPPORTED, "%s compiled it for sub-groups of %u, not %u",
                           limits->id, width, variant->warp_width);
    }
    if (!variant->finishes)
        return SF_OK;
    SF_TRY(sf_kernel_get(device, source, "finish_total", variant->work_items, &plan->finisher));
    if (plan->finisher->max_group_size < variant->work_items)
        limits->max_group_size = plan->finisher->max_group_size;
    return SF_OK;
}

static sf_status compile(sf_piece_plan *plan, sf_device_info *limits) {
    staged *own = (staged *)plan->state;
    char *source;
    SF_TRY(sf_variant_resolve(limits, plan->method.op, &plan->method.request, &own->variant));
    SF_TRY(sf_compose_variant(limits, plan->method.op, &own->variant, &source));
    sf_status status = find_kernels(plan, source, limits);
    free(source);
    return status;
}

static void need_buffers(sf_piece_plan *plan, staged *own) {
    const sf_stage *grid = own->variant.stages[SF_GRID];
    size_t slot_bytes = plan->method.op->accumulator_bytes;
    plan->result_slots = own->layout.result_slots;
    plan->may_give_up = grid->schedule->waits;
    uint64_t bytes = (plan->result_slots + plan->may_give_up) * slot_bytes;
    // An atomic on the host's memory would cross the bus and back.
    bool near_host = bytes <= SMALL_RESULT_BYTES && !grid->uses_atomics;
    own->results = sf_need_results(plan, bytes, near_host ? SF_MEMORY_RESULT : SF_MEMORY_DEVICE);
    for (int i = 0; i < SF_SCRATCH_BUFFERS; i++)
        if (own->layout.scratch_slots[i])
            sf_need_buffer(&plan->work, &plan->scratch[i],
                           own->layout.scratch_slots[i] * slot_bytes, SF_MEMORY_DEVICE, SF_SCRATCH);
    if (own->layout.needs_counters)
        sf_need_buffer(&plan->work, &plan->counters, SF_COUNTER_WORDS * sizeof(uint32_t),
                       SF_MEMORY_DEVICE, SF_COUNTERS);
}

// Whether its kernel has the RESULT_PARAMETERS of finish/kernel.cl.
static bool delivers(const staged *own) {
    return own->variant.finishes && own->variant.stages[SF_GRID]->schedule->delivers;
}

static sf_status add_pass(sf_piece_plan *plan, const staged *own, unsigned index) {
    const sf_scheduled_launch *wanted = &own->layout.launches[index];
    const sf_argument meanings[] = {
        [SF_PASS_COUNT] = SF_VALUE_ARGUMENT(wanted->count),
        [SF_PASS_SHARES] = SF_VALUE_ARGUMENT(wanted->shares),
        [SF_PASS_SCRATCH_0] = SF_BUFFER_ARGUMENT(&plan->scratch[0].buffer),
        [SF_PASS_SCRATCH_1] = SF_BUFFER_ARGUMENT(&plan->scratch[1].buffer),
        [SF_PASS_RESULTS] = SF_BUFFER_ARGUMENT(own->results),
        [SF_PASS_COUNTERS] = SF_BUFFER_ARGUMENT(&plan->counters.buffer)};
    sf_pass pass = {.launch = {own->kernels[index],
                               {wanted->groups, 1},
                               {own->variant.work_items, 1},
                               .cooperative = wanted->cooperative,
                               .cluster_size = wanted->cluster_size}};
    plan->work.may_replay &= !wanted->cooperative && !wanted->cluster_size;
    uint64_t offsets[SF_MAX_INPUTS];
    uint64_t outcome_index = sf_outcome_index(plan);
    sf_argument *next = pass.launch.arguments;
    for (size_t i = 0; i < SF_COUNT(wanted->arguments) && wanted->arguments[i]; i++) {
        if (wanted->arguments[i] == SF_PASS_INPUTS)
            next = sf_pass_inputs(plan, offsets, &pass.launch);
        else
            *next++ = meanings[wanted->arguments[i]];
        if (wanted->arguments[i] == SF_PASS_RESULTS && delivers(own)) {
            *next++ = SF_VALUE_ARGUMENT(plan->facts.depth);
            *next++ = SF_BUFFER_ARGUMENT(plan->outcome.handle ? &plan->outcome : own->results);
            *next++ = SF_VALUE_ARGUMENT(outcome_index);
        }
    }
    return sf_add_pass(&plan->work, &pass);
}

static sf_status build(sf_piece_plan *plan) {
    staged *own = (staged *)plan->state;
    const sf_variant *variant = &own->variant;
    const sf_layout *layout = &own->layout;
    const sf_device_info *device = sf_device_describe(plan->work.device);
    lay_out(plan, own);
    // Half of the rounds are left for the loops around those over the items.
    uint64_t rounds = layout->most_items * (variant->group_size / variant->work_items);
    if (device->most_rounds && rounds > device->most_rounds / 2)
        return sf_fail_on_rounds(device, "a thread's share of this length");
    plan->facts = (sf_piece_plan_facts){.lanes = variant->lanes,
                                        .warp_width = variant->warp_width,
                                        .group_size = variant->group_size,
                                        .groups = layout->groups,
                                        .passes = layout->launch_count,
                                        .depth = sf_depth_of(&plan->method, layout->depth),
                                        .bits_repeat = sf_variant_bits_repeat(variant, plan->op),
                                        .is_tuned = plan->method.is_tuned};
    sf_stages_name(variant->stages, plan->facts.stages);
    // The caller may be recording an outcome's launches already.
    plan->work.replays = variant->stages[SF_GRID]->schedule->replays && !plan->outcome.handle;
    need_buffers(plan, own);
    for (unsigned i = 0; i < layout->launch_count; i++)
        SF_TRY(add_pass(plan, own, i));
    return delivers(own) ? SF_OK : sf_add_finish(plan, plan->result_slots, variant->work_items);
}

const sf_builder sf_staged_builder = {sizeof(staged), check, source_of, compile, build, NULL};

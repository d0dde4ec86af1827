#include "sync/variant.h"

#include "sync/auto.h"
#include "sync/hazards.h"
#include "sync/needs.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { USUAL_GPU_GROUP = 256, USUAL_CPU_GROUP = 64 };

sf_status sf_stages_parse(const char *name, const sf_stage *stages[SF_STAGE_KINDS]) {
    const char *part = name;
    for (int kind = 0; kind < SF_STAGE_KINDS; kind++) {
        size_t length = strcspn(part, "+");
        if ((part[length] == '+') != (kind != SF_GRID))
            return sf_fail(SF_INVALID, "unknown variant '%s'; `syncfold variants` lists them",
                           name);
        stages[kind] = sf_stage_find(kind, part, length);
        if (!stages[kind])
            return sf_fail(SF_INVALID, "unknown variant '%s': there is no %s stage '%.*s'", name,
                           sf_stage_kind_name(kind), (int)length, part);
        part += length + 1;
    }
    if (!sf_stages_pair(stages))
        return sf_fail(SF_INVALID, "the stages of '%s' do not pair; see `syncfold variants`", name);
    return SF_OK;
}

sf_status sf_variant_check_name(const char *name) {
    const sf_stage *stages[SF_STAGE_KINDS];
    return sf_short_name_find(name) ? SF_OK : sf_stages_parse(name, stages);
}

static sf_status choose(const sf_device_info *device, const sf_operator *op,
                        const sf_request *request, sf_choice *choice, sf_variant *variant) {
    const sf_short_name *known = sf_short_name_find(request->name);
    *choice = (sf_choice){.group_size = known ? known->group_size : 0};
    if (!known)
        return sf_stages_parse(request->name, variant->stages);
    if (!known->on_gpu) {
        *choice = sf_choose_auto(device, op);
        return sf_stages_parse(choice->stages, variant->stages);
    }
    // A GPU's load may reorder; the CPU's never does.
    bool as_on_cpu = known->on_cpu && (device->is_cpu || !op->commutative);
    return sf_stages_parse(as_on_cpu ? known->on_cpu : known->on_gpu, variant->stages);
}

static sf_status check_needs(const sf_device_info *device, const sf_operator *op,
                             const sf_variant *variant) {
    if (!device->prelude)
        return sf_fail(SF_UNSUPPORTED, "it is a kernel, and the host runs none");
    if (op->type == SF_F64 && !(device->features & SF_FEATURE_F64))
        return sf_fail(SF_UNSUPPORTED, "%s has no f64 arithmetic", device->id);
    if (device->is_faulty && !op->combine)
        return sf_fail(
            SF_UNSUPPORTED,
            "the driver of %s is known to be faulty, and there are no known answers for %s",
            device->id, op->name);
    for (int kind = 0; kind < SF_STAGE_KINDS; kind++)
        SF_TRY(sf_stage_check(variant->stages[kind], device, op, variant->lanes));
    return SF_OK;
}

static sf_status choose_lanes(const sf_device_info *device, sf_lanes asked, sf_variant *variant) {
    if (asked != SF_LANES_DEFAULT && asked != SF_LANES_VECTOR && asked != device->lanes)
        return sf_fail(SF_UNSUPPORTED, "%s has no %s lanes", device->id, sf_lanes_name(asked));
    if (variant->stages[SF_GROUP]->warps == SF_NO_WARPS)
        return SF_OK;
    // Emulated sub-groups wait at a work-group barrier, which must never pass for a warp.
    sf_lanes usual = device->lanes == SF_LANES_SUBGROUP_EMULATED ? SF_LANES_VECTOR : device->lanes;
    variant->lanes = asked != SF_LANES_DEFAULT ? asked : usual;
    variant->warp_width =
        variant->lanes == SF_LANES_VECTOR ? device->vector_width : device->warp_width;
    return SF_OK;
}

static uint64_t slots_for(const sf_operator *op, const sf_variant *variant, uint64_t group_size) {
    uint64_t pointer_bytes =
        variant->stages[SF_GROUP]->keeps_pointers * group_size * sizeof(uint32_t);
    return group_size + sf_divide_up(pointer_bytes, op->accumulator_bytes);
}

// A CPU runtime may keep the vector lanes of all a group's work-items on one thread's stack.
static bool fits_stack(const sf_device_info *device, const sf_operator *op,
                       const sf_variant *variant, uint64_t group_size) {
    enum { STACK_BYTES = 2 << 20 };
    return !device->is_cpu ||
           group_size * variant->warp_width * op->accumulator_bytes <= STACK_BYTES;
}

static unsigned default_group_size(const sf_device_info *device, const sf_operator *op,
                                   const sf_variant *variant, unsigned preferred) {
    if (variant->stages[SF_GROUP]->warps == SF_ONE_WARP)
        return variant->warp_width;
    if (variant->stages[SF_GROUP]->takes_any_size)
        return preferred;
    if (!preferred && sf_load_is_fixed(variant->stages[SF_LOAD]))
        preferred = device->max_group_size;
    if (!preferred)
        preferred = device->is_cpu ? USUAL_CPU_GROUP : USUAL_GPU_GROUP;
    uint64_t size = 1;
    // Half of the local memory is left to the stages and the driver.
    while (2 * size <= preferred && 2 * size <= device->max_group_size &&
           fits_stack(device, op, variant, 2 * size) &&
           2 * slots_for(op, variant, 2 * size) * op->accumulator_bytes <=
               device->local_memory_bytes)
        size *= 2;
    return (unsigned)size;
}

static sf_status check_group_size(const sf_device_info *device, const sf_operator *op,
                                  const sf_variant *variant) {
    const sf_stage *group = variant->stages[SF_GROUP];
    unsigned size = variant->group_size;
    if (size & (size - 1) && !group->takes_any_size)
        return sf_fail(SF_UNSUPPORTED,
                       "a tree halves its group at every step, and %u is no power of two", size);
    if (group->warps == SF_ONE_WARP && size != variant->warp_width)
        return sf_fail(SF_UNSUPPORTED, "a group of stage %s is one warp: %u threads here, not %u",
                       group->name, variant->warp_width, size);
    if (size < variant->warp_width)
        return sf_fail(SF_UNSUPPORTED, "a group of stage %s holds at least a warp: %u, not %u",
                       group->name, variant->warp_width, size);
    if (size * variant->least_items == 1)
        return sf_fail(SF_UNSUPPORTED, "groups of one thread with one element reduce nothing");
    // A grid stage keeps up to an accumulator and a few words in local memory too.
    SF_TRY(sf_group_check(device, size, variant->work_items,
                          (variant->slots + 1) * op->accumulator_bytes + 16));
    if (!fits_stack(device, op, variant, size))
        return sf_fail(SF_UNSUPPORTED, "a group of %u could overflow the stack of %s", size,
                       device->id);
    return SF_OK;
}

static sf_status size_grid(const sf_device_info *device, const sf_request *request,
                           const sf_choice *choice, sf_variant *variant) {
    const sf_stage *load = variant->stages[SF_LOAD];
    uint64_t items = request->least_items ? request->least_items : choice->least_items;
    variant->least_items = items ? items : load->least_items;
    variant->wave = request->wave ? request->wave : choice->wave;
    if (!variant->wave && !device->is_cpu && load->packet_bytes) {
        variant->wave = sf_busy_groups(device, variant->group_size);
        if (variant->group_size >= USUAL_GPU_GROUP)
            variant->groups_per_unit = SF_BUSY_THREADS_PER_UNIT / variant->group_size;
    }
    if (variant->least_items > load->most_items ||
        (sf_load_is_fixed(load) && variant->least_items != load->least_items))
        return sf_fail(SF_UNSUPPORTED, "load stage %s cannot give a thread %" PRIu64 " items",
                       load->name, variant->least_items);
    uint64_t allowed = sf_most_items(device) / (variant->group_size / variant->work_items);
    variant->most_items = load->most_items < allowed ? load->most_items : allowed;
    if (variant->least_items > variant->most_items)
        variant->least_items = variant->most_items;
    return SF_OK;
}

sf_status sf_variant_resolve(const sf_device_info *device, const sf_operator *op,
                             const sf_request *request, sf_variant *variant) {
    sf_choice choice;
    *variant = (sf_variant){.preamble = request->preamble, .finishes = request->finishes};
    SF_TRY(choose(device, op, request, &choice, variant));
    const sf_hazard *hazard = sf_hazard_find(request->name);
    if (hazard && hazard->may_hang && device->has_watchdog)
        return sf_fail(SF_UNSUPPORTED, "it may hang, and %s may drive a display", device->id);
    if (hazard)
        variant->stages[hazard->stage.kind] = &hazard->stage;
    if (request->replacement)
        variant->stages[request->replacement->kind] = request->replacement;
    SF_TRY(choose_lanes(device, request->lanes, variant));
    SF_TRY(check_needs(device, op, variant));

    variant->group_size = request->group_size
                              ? request->group_size
                              : default_group_size(device, op, variant, choice.group_size);
    bool holds_warp = !hazard && variant->lanes == SF_LANES_VECTOR &&
                      variant->stages[SF_GROUP]->warps == SF_ONE_WARP;
    variant->work_items = holds_warp ? 1 : variant->group_size;
    variant->slots = (unsigned)slots_for(op, variant, variant->group_size);
    SF_TRY(size_grid(device, request, &choice, variant));
    return check_group_size(device, op, variant);
}

bool sf_variant_bits_repeat(const sf_variant *variant, const sf_operator *op) {
    for (int kind = 0; kind < SF_STAGE_KINDS; kind++)
        if (variant->stages[kind]->bits_vary && op->rounds)
            return false;
    return true;
}

void sf_stages_name(const sf_stage *const stages[SF_STAGE_KINDS], char name[SF_STAGES_NAME_BYTES]) {
    snprintf(name, SF_STAGES_NAME_BYTES, "%s+%s+%s", stages[SF_LOAD]->name, stages[SF_GROUP]->name,
             stages[SF_GRID]->name);
}

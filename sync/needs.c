#include "sync/needs.h"

#include "sync/schedule.h"

#include <inttypes.h>

// What vector lanes cannot do, as they are all one work-item's.
enum { BETWEEN_LANES = SF_FEATURE_SHUFFLE | SF_FEATURE_SUB_GROUP_REDUCE | SF_FEATURE_REDUX };

const char *sf_feature_text(unsigned feature) {
    switch (feature) {
    case SF_FEATURE_SHUFFLE:
        return "shuffles between lanes";
    case SF_FEATURE_DEVICE_FENCE:
        return "a memory fence that reaches other groups";
    case SF_FEATURE_SUB_GROUP_REDUCE:
        return "OpenCL's sub-group functions";
    case SF_FEATURE_WORK_GROUP_REDUCE:
        return "OpenCL's work-group functions";
    case SF_FEATURE_REDUX:
        return "CUDA on sm_80 or later";
    case SF_FEATURE_ATOMIC_64:
        return "atomics of 64 bits";
    case SF_FEATURE_ATOMIC_F32:
        return "an atomic addition of f32";
    case SF_FEATURE_ATOMIC_F64:
        return "an atomic addition of f64";
    case SF_FEATURE_COOPERATIVE:
        return "CUDA's cooperative launch and the toolkit's headers";
    case SF_FEATURE_CLUSTERS:
        return "CUDA on sm_90 or later";
    case SF_FEATURE_GRAPHS:
        return "the graphs of CUDA 11.4 or later";
    default:
        return "a feature";
    }
}

const char *sf_accumulator_kinds_text(sf_accumulator_kinds kinds) {
    static const char *const texts[] = {[SF_CARRIES_ANY] = "any accumulator",
                                        [SF_CARRIES_SCALARS] = "plain additions and minima",
                                        [SF_CARRIES_INTEGERS] = "additions and minima of integers",
                                        [SF_CARRIES_ONE_WORD] = "accumulators of 4 or 8 bytes"};
    return texts[kinds];
}

static bool can_carry(sf_accumulator_kinds kinds, const sf_operator *op) {
    if (kinds == SF_CARRIES_ONE_WORD)
        return op->accumulator_bytes == 4 || op->accumulator_bytes == 8;
    return kinds == SF_CARRIES_ANY ||
           (op->scalar_bytes && (kinds == SF_CARRIES_SCALARS || !op->rounds));
}

static unsigned atomics_needed(const sf_stage *stage, const sf_operator *op) {
    if (!stage->uses_atomics)
        return 0;
    if (stage->carries == SF_CARRIES_ONE_WORD)
        return op->accumulator_bytes == 8 ? SF_FEATURE_ATOMIC_64 : 0;
    if (op->rounds)
        return op->scalar_bytes == 8 ? SF_FEATURE_ATOMIC_F64 : SF_FEATURE_ATOMIC_F32;
    return op->scalar_bytes == 8 ? SF_FEATURE_ATOMIC_64 : 0;
}

sf_status sf_stage_check(const sf_stage *stage, const sf_device_info *device, const sf_operator *op,
                         sf_lanes lanes) {
    const char *kind = sf_stage_kind_name(stage->kind);
    if (stage->reorders && !op->commutative)
        return sf_fail(SF_UNSUPPORTED, "%s stage %s reorders operands, and %s does not commute",
                       kind, stage->name, op->name);
    if (stage->schedule && stage->schedule->ends_on_host && !op->combine)
        return sf_fail(SF_UNSUPPORTED, "grid stage %s ends on the host, which cannot compile %s",
                       stage->name, op->name);
    if (stage->packet_bytes % op->element_bytes)
        return sf_fail(SF_UNSUPPORTED, "load stage %s needs elements that divide %u bytes",
                       stage->name, stage->packet_bytes);
    unsigned missing = stage->needs & ~device->features;
    if (!missing && !can_carry(stage->carries, op))
        return sf_fail(SF_UNSUPPORTED, "%s stage %s carries only %s, and so not this accumulator",
                       kind, stage->name, sf_accumulator_kinds_text(stage->carries));
    missing |= atomics_needed(stage, op) & ~device->features;
    if (missing)
        return sf_fail(SF_UNSUPPORTED, "%s stage %s needs %s, which %s lacks", kind, stage->name,
                       sf_feature_text(missing & -missing), device->id);
    bool retries =
        stage->carries == SF_CARRIES_ONE_WORD || (stage->schedule && stage->schedule->waits);
    if (device->most_rounds && retries)
        return sf_fail_on_rounds(device, "waiting for another thread");
    if (stage->needs & BETWEEN_LANES && lanes == SF_LANES_VECTOR)
        return sf_fail(SF_UNSUPPORTED,
                       "%s stage %s works between %s lanes, and vector lanes are chosen", kind,
                       stage->name, sf_lanes_name(device->lanes));
    return SF_OK;
}

sf_status sf_group_check(const sf_device_info *device, unsigned size, unsigned work_items,
                         uint64_t local_bytes) {
    if (work_items > device->max_group_size)
        return sf_fail(SF_UNSUPPORTED, "a group of %u is above the limit of %s, %u", size,
                       device->id, device->max_group_size);
    if (local_bytes > device->local_memory_bytes)
        return sf_fail(SF_UNSUPPORTED,
                       "a group of %u needs more than the %" PRIu64 " bytes of local memory on %s",
                       size, device->local_memory_bytes, device->id);
    return SF_OK;
}

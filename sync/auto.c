#include "sync/auto.h"

#include "sync/schedule.h"

#include <stdio.h>

// One round of loads in load/wide.cl: until the GPU is full, no thread waits for memory twice.
enum { GPU_BYTES_IN_FLIGHT = 64 };

// With fewer totals than threads, the last group reads them all at once.
enum { GPU_GROUP = 512 };

// Less than this is read sooner than a second core wakes up.
enum { CPU_BYTES_WORTH_A_CORE = 512 << 10, ITEMS_WORTH_A_LANE = 1024 };

// A CPU runs a group's threads one after another, so a group of one loses nothing and needs no
// synchronization. Its few results are cheaper to add on the host than to launch for.
static sf_choice choose_for_cpu(const sf_device_info *device, const sf_operator *op) {
    // The driver that cuts loops short runs threads as vector lanes, and would take minutes to
    // compile the many totals that a chunk of floats has.
    if (device->most_rounds && op->rounds)
        return (sf_choice){"stride+barrier+host", .least_items = ITEMS_WORTH_A_LANE};
    sf_choice choice = {"", 1,
                        .least_items = CPU_BYTES_WORTH_A_CORE / op->element_bytes / op->inputs};
    snprintf(choice.stages, sizeof choice.stages, "chunk+barrier+%s",
             op->combine ? "host" : "recursive");
    return choice;
}

uint64_t sf_busy_groups(const sf_device_info *device, unsigned group_size) {
    uint64_t per_unit = sf_least(SF_BUSY_THREADS_PER_UNIT, device->threads_per_unit);
    return sf_divide_up(device->compute_units * per_unit, group_size);
}

sf_choice sf_choose_auto(const sf_device_info *device, const sf_operator *op) {
    if (device->is_cpu)
        return choose_for_cpu(device, op);
    sf_choice choice = {.group_size = (unsigned)sf_least(GPU_GROUP, device->max_group_size),
                        .least_items = sf_divide_up(GPU_BYTES_IN_FLIGHT, op->element_bytes)};
    const char *load = 16 % op->element_bytes ? "stride" : "wide";
    // To keep the order, a thread takes one cache line, so that a warp still reads side by side.
    if (!op->commutative) {
        load = "chunk";
        choice.least_items = sf_divide_up(SF_CHUNK_STEP_BYTES, op->element_bytes);
        choice.wave = INT32_MAX;
    }
    // A launch costs a GPU more than a small input does, so there is one if the device allows it.
    snprintf(choice.stages, sizeof choice.stages, "%s+%s+%s", load,
             device->features & SF_FEATURE_SHUFFLE ? "shuffle" : "barrier",
             device->features & SF_FEATURE_DEVICE_FENCE ? "last" : "recursive");
    return choice;
}

sf_request sf_choice_request(const sf_choice *choice) {
    return (sf_request){choice->stages, choice->group_size, .least_items = choice->least_items,
                        .wave = choice->wave};
}

sf_status sf_choice_check(const sf_device_info *device, const sf_operator *op,
                          const sf_choice *choice) {
    sf_request request = sf_choice_request(choice);
    sf_variant variant;
    SF_TRY(sf_stages_parse(choice->stages, variant.stages));
    SF_TRY(sf_variant_resolve(device, op, &request, &variant));
    const sf_schedule *schedule = variant.stages[SF_GRID]->schedule;
    if (!sf_variant_bits_repeat(&variant, op))
        return sf_fail(SF_INVALID, "the bits of %s may vary", choice->stages);
    if (schedule->waits)
        return sf_fail(SF_INVALID, "%s spins on other groups", choice->stages);
    if (schedule->has_one_group)
        return sf_fail(SF_INVALID, "a long f32 sum would stall in %s", choice->stages);
    return SF_OK;
}

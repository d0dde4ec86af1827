#include "reduce/exact_device.h"

#include "reduce/exact_slots.h"
#include "sync/compose.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    USUAL_GPU_GROUP = 256,
    LARGEST_CPU_GROUP = 256,
    GPU_BYTES_PER_THREAD = 64,       // one round of exact/rounds.cl
    CPU_BYTES_PER_GROUP = 256 << 10, // less is added sooner than a second core wakes up
    SHARED_COPIES = 16,              // as in exact/shared.cl
};

static unsigned choose_group_size(const sf_device_info *device, unsigned asked) {
    if (asked)
        return asked;
    if (device->is_cpu)
        return 1;
    return device->max_group_size < USUAL_GPU_GROUP ? device->max_group_size : USUAL_GPU_GROUP;
}

// A CPU runtime may keep a whole group's private arrays on one stack, and a thread that adds blocks
// has 5 KiB of them. Larger groups share their slots as on a GPU, which is slower but safe.
static bool adds_blocks(const sf_device_info *device, unsigned group_size) {
    return device->is_cpu && choose_group_size(device, group_size) <= LARGEST_CPU_GROUP;
}

sf_status sf_exact_device_check(const sf_device_info *device, const sf_operator *op,
                                unsigned group_size) {
    if (!device->prelude)
        return sf_fail(SF_UNSUPPORTED, "it is a kernel, and the host runs none");
    if (!sf_type_is_float(op->type))
        return sf_fail(SF_UNSUPPORTED, "exact is for sums of type f32 or f64; nothing else rounds");
    unsigned size = choose_group_size(device, group_size);
    if (size > device->max_group_size)
        return sf_fail(SF_UNSUPPORTED, "a group of %u is above the limit of %s, %u", size,
                       device->id, device->max_group_size);
    uint64_t copies = size < SHARED_COPIES ? size : SHARED_COPIES;
    if (!adds_blocks(device, size) &&
        copies * sf_slot_count(op) * sizeof(int64_t) > device->local_memory_bytes)
        return sf_fail(SF_UNSUPPORTED,
                       "a group of %u needs more than the %" PRIu64 " bytes of local memory on %s",
                       size, device->local_memory_bytes, device->id);
    return SF_OK;
}

// The kernels read floats as integers of the same width.
static sf_tool tool_for(const sf_device_info *device, const sf_operator *op, unsigned group_size) {
    bool cpu = adds_blocks(device, group_size);
    const char *elements = cpu ? "exact/blocks.cl" : "exact/rounds.cl";
    return (sf_tool){
        .type = op->type == SF_F32 ? SF_I32 : SF_I64,
        .group_size = choose_group_size(device, group_size),
        .templates = {"exact/format.cl", "exact/extent.cl", "exact/window.cl", "exact/slots.cl",
                      cpu ? "exact/private.cl" : "exact/shared.cl", "exact/deposit.cl",
                      op->inputs == 2 ? "exact/products.cl" : elements,
                      cpu ? "exact/cpu.cl" : "exact/gpu.cl"},
        .definitions = op->inputs == 2 ? "#define INPUT_COUNT 2" : "#define INPUT_COUNT 1"};
}

sf_status sf_exact_device_source(const sf_device_info *device, const sf_operator *op,
                                 unsigned group_size, char **source) {
    SF_TRY(sf_exact_device_check(device, op, group_size));
    sf_tool tool = tool_for(device, op, group_size);
    return sf_compose_tool(device, &tool, source);
}

// As many as have enough to do, up to what the device runs at once; more only where slots could
// overflow. Half of their limit is left for shares that are uneven.
static uint64_t groups_for(const sf_exact_device *exact, bool blocks) {
    uint64_t least_bytes = blocks ? CPU_BYTES_PER_GROUP : GPU_BYTES_PER_THREAD * exact->group_size;
    uint64_t worthwhile = sf_divide_up(exact->count * exact->op->element_bytes, least_bytes);
    uint64_t resident = exact->kernels[0]->resident_groups ? exact->kernels[0]->resident_groups : 1;
    uint64_t needed = sf_divide_up(exact->count, MOST_ELEMENTS_IN_SLOTS / 2);
    uint64_t waves = sf_divide_up(needed, resident) * resident;
    uint64_t groups = worthwhile < waves ? worthwhile : waves;
    uint64_t fewest = sf_divide_up(exact->count, sf_most_items(sf_device_describe(exact->device)) *
                                                     exact->group_size);
    groups = groups > fewest ? groups : fewest;
    return groups ? groups : 1;
}

// Lowers the limit on groups to that of the kernels.
static sf_status compile(sf_exact_device *exact, sf_device_info *limits, unsigned group_size) {
    SF_TRY(sf_exact_device_check(limits, exact->op, group_size));
    sf_tool tool = tool_for(limits, exact->op, group_size);
    exact->group_size = tool.group_size;
    SF_TRY(sf_tool_kernel(exact->device, &tool, "sum_elements", &exact->kernels[0]));
    bool blocks = adds_blocks(limits, group_size);
    exact->groups = groups_for(exact, blocks);
    exact->result_columns = blocks ? exact->groups * exact->group_size : 1;
    exact->passes = blocks || exact->groups == 1 ? 1 : 2;
    if (exact->passes == 2 && exact->groups / exact->group_size > sf_most_items(limits))
        return sf_fail_on_rounds(limits, "a thread's share of this length");
    if (exact->passes == 2)
        SF_TRY(sf_tool_kernel(exact->device, &tool, "sum_columns", &exact->kernels[1]));
    for (unsigned pass = 0; pass < exact->passes; pass++)
        if (exact->kernels[pass]->max_group_size < limits->max_group_size)
            limits->max_group_size = exact->kernels[pass]->max_group_size;
    return SF_OK;
}

static sf_status prepare(sf_exact_device *exact, unsigned group_size) {
    // Only the compiler knows if a kernel takes smaller groups than its device. A default group
    // size then shrinks; one that was asked for is refused.
    sf_device_info limits = *sf_device_describe(exact->device);
    do
        SF_TRY(compile(exact, &limits, group_size));
    while (limits.max_group_size < exact->group_size);

    uint64_t column_bytes = sf_slot_count(exact->op) * sizeof(int64_t);
    exact->host_result = malloc(exact->result_columns * column_bytes);
    if (!exact->host_result)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    if (exact->passes == 2)
        SF_TRY(sf_buffer_allocate(exact->device, exact->groups * column_bytes, SF_MEMORY_DEVICE,
                                  &exact->scratch));
    return sf_buffer_allocate(exact->device, exact->result_columns * column_bytes, SF_MEMORY_RESULT,
                              &exact->result);
}

sf_status sf_exact_device_create(sf_device *device, const sf_operator *op, uint64_t count,
                                 unsigned group_size, sf_exact_device *exact) {
    *exact = (sf_exact_device){.device = device, .op = op, .count = count};
    if (count > SF_MAX_ELEMENTS)
        return sf_fail(SF_INVALID, "%" PRIu64 " elements are more than the limit of 2^32", count);
    sf_status status = prepare(exact, group_size);
    if (status != SF_OK)
        sf_exact_device_release(exact);
    return status;
}

void sf_exact_device_release(sf_exact_device *exact) {
    sf_buffer_free(&exact->scratch);
    sf_buffer_free(&exact->result);
    free(exact->host_result);
    *exact = (sf_exact_device){0};
}

sf_status sf_exact_device_poison(sf_exact_device *exact) {
    SF_TRY(sf_buffer_fill(&exact->scratch, SF_POISON));
    return sf_buffer_fill(&exact->result, SF_POISON);
}

static sf_status launch_passes(const sf_exact_device *exact, const sf_buffer *inputs) {
    const sf_buffer *partners = &inputs[exact->op->inputs - 1];
    uint64_t offset = inputs->offset / exact->op->element_bytes;
    uint64_t partner_offset = partners->offset / exact->op->element_bytes;
    const sf_buffer *columns = exact->passes == 2 ? &exact->scratch : &exact->result;
    sf_launch first = {.kernel = exact->kernels[0],
                       .groups = {exact->groups, 1},
                       .group_size = {exact->group_size, 1},
                       .arguments = {SF_BUFFER_ARGUMENT(inputs), SF_VALUE_ARGUMENT(offset),
                                     SF_BUFFER_ARGUMENT(partners),
                                     SF_VALUE_ARGUMENT(partner_offset),
                                     SF_VALUE_ARGUMENT(exact->count), SF_BUFFER_ARGUMENT(columns)}};
    SF_TRY(sf_device_launch(exact->device, &first));
    if (exact->passes == 1)
        return SF_OK;
    sf_launch second = {.kernel = exact->kernels[1],
                        .groups = {sf_slot_count(exact->op), 1},
                        .group_size = {exact->group_size, 1},
                        .arguments = {SF_BUFFER_ARGUMENT(columns), SF_VALUE_ARGUMENT(exact->groups),
                                      SF_BUFFER_ARGUMENT(&exact->result)}};
    return sf_device_launch(exact->device, &second);
}

sf_status sf_exact_device_run(sf_exact_device *exact, const sf_buffer *inputs, sf_long_sum *sum) {
    *sum = (sf_long_sum){0};
    if (!exact->count)
        return SF_OK;
    SF_TRY(launch_passes(exact, inputs));
    SF_TRY(sf_buffer_read(&exact->result, exact->host_result, exact->result.bytes));
    sf_long_sum_add_slots(sum, exact->op, exact->host_result, exact->result_columns);
    return SF_OK;
}

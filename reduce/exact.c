// The plan of the exact sum, or dot product, on a device that runs kernels.
#include "reduce/builder.h"
#include "reduce/exact_slots.h"
#include "sync/compose.h"
#include "sync/needs.h"

enum {
    USUAL_GPU_GROUP = 256,
    LARGEST_CPU_GROUP = 256,
    GPU_BYTES_PER_THREAD = 64,       // one round of exact/rounds.cl
    CPU_BYTES_PER_GROUP = 256 << 10, // less is added sooner than a second core wakes up
    SHARED_COPIES = 16,              // as in exact/shared.cl
};

typedef struct {
    unsigned group_size;
    bool adds_blocks;
    const sf_kernel *hands_over; // NULL if it takes no second launch
} exact;

static unsigned choose_group_size(const sf_device_info *device, unsigned asked) {
    if (asked)
        return asked;
    if (device->is_cpu)
        return 1;
    return (unsigned)sf_least(device->max_group_size, USUAL_GPU_GROUP);
}

// A CPU runtime may keep a whole group's private arrays on one stack, and a thread that adds blocks
// has 5 KiB of them. Larger groups share their slots as on a GPU, which is slower but safe.
static bool adds_blocks(const sf_device_info *device, unsigned group_size) {
    return device->is_cpu && choose_group_size(device, group_size) <= LARGEST_CPU_GROUP;
}

// A group size of 0 is the default; any other, a power of two or not, is either used or refused.
static sf_status check(const sf_device_info *device, const sf_method *method) {
    const sf_operator *op = method->op;
    unsigned group_size = method->request.group_size;
    if (method->request.lanes != SF_LANES_DEFAULT)
        return sf_fail(SF_UNSUPPORTED, "exact uses no lanes");
    unsigned size = choose_group_size(device, group_size);
    uint64_t copies = adds_blocks(device, size) ? 0 : sf_least(size, SHARED_COPIES);
    return sf_group_check(device, size, size, copies * sf_slot_count(op) * sizeof(int64_t));
}

// The kernels read floats as integers of the same width.
static sf_tool tool_for(const sf_device_info *device, const sf_method *method,
                        unsigned group_size) {
    const sf_operator *op = method->op;
    bool cpu = adds_blocks(device, group_size);
    const char *elements = cpu ? "exact/blocks.cl" : "exact/rounds.cl";
    return (sf_tool){
        .type = op->type == SF_F32 ? SF_I32 : SF_I64,
        .group_size = choose_group_size(device, group_size),
        .needs = cpu ? 0 : device->features & SF_FEATURE_DEVICE_FENCE,
        .templates = {"exact/format.cl", "exact/extent.cl", "exact/window.cl", "exact/slots.cl",
                      cpu ? "exact/private.cl" : "exact/shared.cl", "exact/deposit.cl",
                      op->inputs == 2 ? "exact/products.cl" : elements,
                      cpu ? "exact/cpu.cl" : "exact/gpu.cl",
                      method->request.finishes ? "finish/outcome.cl" : NULL, "finish/exact.cl"},
        .definitions = op->inputs == 2 ? "#define INPUT_COUNT 2" : "#define INPUT_COUNT 1"};
}

static sf_status source_of(const sf_device_info *device, const sf_method *method, char **source) {
    sf_tool tool = tool_for(device, method, method->request.group_size);
    return sf_compose_tool(device, &tool, source);
}

// As many as have enough to do, up to what keeps the device busy; more only where slots could
// overflow or loops be cut short. Half of the slots' limit is left for shares that are uneven.
static uint64_t groups_for(const sf_piece_plan *plan, const exact *own) {
    uint64_t least_bytes =
        own->adds_blocks ? CPU_BYTES_PER_GROUP : GPU_BYTES_PER_THREAD * own->group_size;
    uint64_t worthwhile = sf_divide_up(plan->count * plan->op->element_bytes, least_bytes);
    const sf_device_info *device = sf_device_describe(plan->work.device);
    uint64_t wave =
        device->is_cpu ? device->compute_units : sf_busy_groups(device, own->group_size);
    wave = plan->method.request.wave ? plan->method.request.wave : wave;
    uint64_t waves =
        sf_divide_up(sf_divide_up(plan->count, MOST_ELEMENTS_IN_SLOTS / 2), wave) * wave;
    uint64_t groups = sf_least(worthwhile, waves);
    uint64_t fewest = sf_divide_up(plan->count, sf_most_items(device) * own->group_size);
    return groups > fewest ? groups : fewest;
}

static sf_status find_kernel(sf_piece_plan *plan, const char *name, sf_device_info *limits,
                             const sf_kernel **kernel) {
    const exact *own = (exact *)plan->state;
    sf_tool tool = tool_for(limits, &plan->method, own->group_size);
    SF_TRY(sf_tool_kernel(plan->work.device, &tool, name, kernel));
    if ((*kernel)->max_group_size < own->group_size)
        limits->max_group_size = (*kernel)->max_group_size;
    return SF_OK;
}

static sf_status compile(sf_piece_plan *plan, sf_device_info *limits) {
    exact *own = (exact *)plan->state;
    unsigned asked = plan->method.request.group_size;
    SF_TRY(check(limits, &plan->method));
    *own = (exact){choose_group_size(limits, asked), adds_blocks(limits, asked), NULL};
    SF_TRY(find_kernel(plan, "sum_elements", limits, &plan->kernel));
    if (plan->method.request.finishes)
        SF_TRY(find_kernel(plan, "finish_total", limits, &plan->finisher));
    if (own->adds_blocks || limits->features & SF_FEATURE_DEVICE_FENCE)
        return SF_OK;
    return find_kernel(plan, "hand_over_slots", limits, &own->hands_over);
}

static sf_status build(sf_piece_plan *plan) {
    const exact *own = (exact *)plan->state;
    uint64_t groups = groups_for(plan, own);
    uint64_t column_bytes = sf_slot_count(plan->op) * sizeof(int64_t);
    plan->facts =
        (sf_piece_plan_facts){"exact", .group_size = own->group_size, .groups = groups ? groups : 1,
                              .passes = own->hands_over ? 2 : 1, .bits_repeat = true};
    uint64_t columns = own->adds_blocks ? groups * own->group_size : groups > 0;
    sf_argument results =
        SF_BUFFER_ARGUMENT(sf_need_results(plan, columns * column_bytes, SF_MEMORY_RESULT));
    sf_argument of_grid = {0};
    if (!own->adds_blocks)
        of_grid.buffer =
            sf_need_buffer(&plan->work, &plan->counters, column_bytes + sizeof(uint32_t),
                           SF_MEMORY_DEVICE, SF_COUNTERS);
    uint64_t offsets[SF_MAX_INPUTS];
    sf_pass first = {.launch = {plan->kernel, {groups, 1}, .group_size = {own->group_size, 1}}};
    sf_argument *next = sf_pass_inputs(plan, offsets, &first.launch);
    next[0] = results;
    next[1] = of_grid;
    SF_TRY(sf_add_pass(&plan->work, &first));
    sf_launch second = {
        own->hands_over, {columns, 1}, {own->group_size, 1}, .arguments = {results, of_grid}};
    if (own->hands_over)
        SF_TRY(sf_add_pass(&plan->work, &(sf_pass){.launch = second}));
    return sf_add_finish(plan, columns, own->group_size);
}

void sf_add_up_columns(sf_piece_plan *plan) {
    uint64_t columns = plan->results.bytes / (sf_slot_count(plan->op) * sizeof(int64_t));
    if (columns)
        sf_long_sum_add_slots(&plan->exact_sum, plan->op, plan->results.on_host, columns);
}

const sf_builder sf_exact_builder = {sizeof(exact), check, source_of,
                                     compile,       build, sf_add_up_columns};

#include "reduce/generate.h"

#include "kernels/runtime/team.h"
#include "sync/compose.h"
#include "sync/executor.h"

// Defined in per_type/.
typedef void generator(void *elements, sf_recipe recipe, uint64_t begin, uint64_t end);
generator sf_generate_f32, sf_generate_f64, sf_generate_i32, sf_generate_i64;

enum { TASK_ELEMENTS = 1 << 18, GROUP_SIZE = 32 };

typedef struct {
    const sf_recipe *recipe;
    void *elements;
} host_job;

static void generate_task(void *context, uint64_t task) {
    static generator *const generators[SF_TYPE_COUNT] = {sf_generate_f32, sf_generate_f64,
                                                         sf_generate_i32, sf_generate_i64};
    const host_job *job = context;
    const sf_recipe *recipe = job->recipe;
    uint64_t begin = task * TASK_ELEMENTS;
    uint64_t end = begin + TASK_ELEMENTS < recipe->count ? begin + TASK_ELEMENTS : recipe->count;
    generators[recipe->type](job->elements, *recipe, begin, end);
}

void sf_generate_on_host(const sf_recipe *recipe, void *elements) {
    host_job job = {recipe, elements};
    sf_team_run(generate_task, &job, sf_divide_up(recipe->count, TASK_ELEMENTS),
                recipe->count * sf_type_bytes(recipe->type));
}

static sf_status generate_on_device(const sf_recipe *recipe, const sf_buffer *buffer) {
    const sf_kernel *kernel;
    sf_tool tool = {recipe->type, GROUP_SIZE, .templates = {"common/generate.cl"}};
    SF_TRY(sf_tool_kernel(buffer->device, &tool, "generate_elements", &kernel));
    uint64_t offset = buffer->offset / sf_type_bytes(recipe->type);
    uint32_t pattern = recipe->pattern;
    uint64_t groups = recipe->count / GROUP_SIZE + 1;
    groups = sf_least(groups, kernel->resident_groups);
    uint64_t fewest =
        sf_divide_up(recipe->count, GROUP_SIZE * sf_most_items(sf_device_describe(buffer->device)));
    sf_launch launch = {.kernel = kernel,
                        .groups = {groups > fewest ? groups : fewest, 1},
                        .group_size = {GROUP_SIZE, 1},
                        .arguments = {SF_BUFFER_ARGUMENT(buffer), SF_VALUE_ARGUMENT(offset),
                                      SF_VALUE_ARGUMENT(recipe->count), SF_VALUE_ARGUMENT(pattern),
                                      SF_VALUE_ARGUMENT(recipe->seed),
                                      SF_VALUE_ARGUMENT(recipe->first),
                                      SF_VALUE_ARGUMENT(recipe->shift)}};
    SF_TRY(sf_enqueue_launch(buffer->device, &launch));
    return sf_device_finish(buffer->device);
}

sf_status sf_recipe_check(const sf_recipe *recipe) {
    if (recipe->pattern == SF_IOTA && recipe->type == SF_I32 &&
        recipe->first + recipe->count > (uint64_t)INT32_MAX + 1)
        return sf_fail(SF_INVALID, "iota leaves the range of i32 after 2^31 elements");
    return SF_OK;
}

sf_status sf_generate(const sf_recipe *recipe, const sf_buffer *buffer) {
    if (recipe->count > buffer->bytes / sf_type_bytes(recipe->type))
        return sf_fail(SF_INVALID, "the buffer is too small for the input");
    SF_TRY(sf_recipe_check(recipe));
    if (sf_device_describe(buffer->device)->prelude)
        return generate_on_device(recipe, buffer);
    sf_generate_on_host(recipe, sf_host_address(buffer));
    return SF_OK;
}

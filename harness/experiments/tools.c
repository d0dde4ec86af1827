#include "harness/experiments/tools.h"

#include "kernels/runtime/team.h"

sf_type type_of(const cell_key *key) {
    sf_type type = SF_F32;
    sf_type_find(key->type, &type);
    return type;
}

static sf_status check_group(const sf_device_info *info, unsigned size, unsigned limit) {
    if (size <= limit)
        return SF_OK;
    return sf_fail(SF_UNSUPPORTED, "%s runs this kernel in groups of at most %u", info->id, limit);
}

sf_status get_kernel(cell *self, const sf_tool *tool, const char *name, const sf_kernel **kernel) {
    const sf_device_info *info = sf_device_describe(self->device);
    if (tool->type == SF_F64 && !(info->features & SF_FEATURE_F64))
        return sf_fail(SF_UNSUPPORTED, "%s has no f64", info->id);
    SF_TRY(check_group(info, tool->group_size, info->max_group_size));
    SF_TRY(sf_tool_kernel(self->device, tool, name, kernel));
    self->ran.group_size = some_count(tool->group_size);
    return check_group(info, tool->group_size, (*kernel)->max_group_size);
}

typedef struct {
    range_work *work;
    void *context;
    uint64_t count;
    uint64_t grain;
} ranges;

static void run_range(void *context, uint64_t task) {
    const ranges *loop = context;
    uint64_t begin = task * loop->grain;
    loop->work(loop->context, begin,
               loop->count - begin > loop->grain ? begin + loop->grain : loop->count);
}

void in_threads(range_work *work, void *context, uint64_t count, uint64_t grain, uint64_t bytes) {
    sf_team_run(run_range, &(ranges){work, context, count, grain}, sf_divide_up(count, grain),
                bytes);
}

void run_host_variant(const cell *self, range_work *work, void *context, uint64_t count,
                      uint64_t grain, uint64_t bytes) {
    if (!text_is(self->key->variant, "serial")) {
        in_threads(work, context, count, grain, bytes);
        return;
    }
    for (uint64_t task = 0; task < sf_divide_up(count, grain); task++)
        run_range(&(ranges){work, context, count, grain}, task);
}

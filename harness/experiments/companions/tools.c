#include "harness/experiments/companions/tools.h"

#include "kernels/runtime/team.h"

#include <math.h>

uint64_t size_of(const json_t *key) { return count_field(key, "n"); }

sf_type type_of(const json_t *key) {
    sf_type type = SF_F32;
    sf_type_find(text_field(key, "type"), &type);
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
    json_object_set_new(self->ran, "group_size", json_integer(tool->group_size));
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

void run_host_form(const cell *self, range_work *work, void *context, uint64_t count,
                   uint64_t grain, uint64_t bytes) {
    if (!field_is(self->key, "variant", "serial")) {
        in_threads(work, context, count, grain, bytes);
        return;
    }
    for (uint64_t task = 0; task < sf_divide_up(count, grain); task++)
        run_range(&(ranges){work, context, count, grain}, task);
}

bool is_within_bound(cell *self, const char *what, double error, double bound) {
    if (!(fabs(error) <= bound && isfinite(bound))) {
        sf_set_error("%s is off by %g, and its bound is %g", what, error, bound);
        return false;
    }
    double kept_error = json_number_value(json_object_get(self->metrics, "error"));
    double kept_bound = json_number_value(json_object_get(self->metrics, "error_bound"));
    if (kept_bound == 0 || fabs(error) * kept_bound > kept_error * bound)
        json_object_update_new(self->metrics,
                               json_pack("{s:f, s:f}", "error", fabs(error), "error_bound", bound));
    return true;
}

// Takes `empty` over.
static json_t *member(json_t *object, const char *name, json_t *empty) {
    if (!json_object_get(object, name))
        json_object_set(object, name, empty);
    json_decref(empty);
    return json_object_get(object, name);
}

void record_count(json_t *metrics_or_ran, const char *name, uint64_t count) {
    json_object_set_new(member(metrics_or_ran, "counts", json_object()), name,
                        json_integer((json_int_t)count));
}

void record_part(cell *self, const char *name, double nanoseconds) {
    json_t *parts = member(self->metrics, "parts_ns", json_object());
    json_array_append_new(member(parts, name, json_array()), json_real(nanoseconds));
}

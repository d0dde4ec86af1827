#include "reduce/method.h"

#include "reduce/exact_device.h"
#include "reduce/tuning.h"

#include <string.h>

enum { COMPENSATED, EXACT };

static const sf_accurate_sum accurate_sums[] = {
    [COMPENSATED] = {"compensated", "auto's stages, also adding up what each addition rounds away"},
    [EXACT] = {"exact", "the correctly rounded sum or dot product, with the same bits everywhere"}};

const sf_accurate_sum *sf_accurate_sum_at(size_t position) {
    return position < SF_COUNT(accurate_sums) ? &accurate_sums[position] : NULL;
}

const sf_accurate_sum *sf_accurate_sum_find(const char *name) {
    for (size_t i = 0; i < SF_COUNT(accurate_sums); i++)
        if (strcmp(accurate_sums[i].name, name) == 0)
            return &accurate_sums[i];
    return NULL;
}

static void run_in_parts(const sf_sum_in_parts *parts, sf_method *method) {
    method->parts = parts;
    method->op = &parts->op;
}

static sf_status choose_accurate(const sf_accurate_sum *way, sf_method *method) {
    const sf_operator *op = method->op;
    bool is_exact = way == &accurate_sums[EXACT];
    if (strcmp(op->name, "sum") != 0 && !(is_exact && strcmp(op->name, "dot") == 0))
        return sf_fail(SF_UNSUPPORTED, "%s is a way to sum, and does not serve %s", way->name,
                       op->name);
    method->request.name = "auto"; // which is exact for integers
    method->is_compensated = op->rounds && !is_exact;
    if (method->is_compensated)
        run_in_parts(sf_compensated_form(op), method);
    else if (op->rounds)
        method->kind = SF_EXACTLY;
    return SF_OK;
}

static sf_status check_on_host(const sf_device_info *device, const sf_method *method) {
    if (device->prelude)
        return sf_fail(SF_UNSUPPORTED, "%s runs on the host, not on %s", method->host->name,
                       device->id);
    if (method->request.group_size || method->request.lanes != SF_LANES_DEFAULT)
        return sf_fail(SF_UNSUPPORTED, "the host has no groups or lanes");
    if (!method->op->combine)
        return sf_fail(SF_UNSUPPORTED,
                       "an operator given as text needs a compiler, which the host "
                       "lacks; an OpenCL device for the CPU, such as PoCL, has one");
    return SF_OK;
}

sf_status sf_method_choose(const sf_device_info *device, const sf_operator *op,
                           const sf_request *request, uint64_t count, sf_method *method) {
    *method = (sf_method){SF_BY_KERNELS, op, .request = *request};
    if (sf_accurate_sum_find(request->name))
        SF_TRY(choose_accurate(sf_accurate_sum_find(request->name), method));
    else if (strcmp(request->name, "auto") == 0 && op->rounds && op->finish)
        run_in_parts(sf_guarded_form(op), method);
    bool auto_on_host = !device->prelude && strcmp(method->request.name, "auto") == 0;
    method->host = sf_host_variant_find(auto_on_host ? "threads" : request->name);
    if (method->host) {
        method->kind = method->kind == SF_EXACTLY ? SF_EXACTLY : SF_ON_HOST;
        return check_on_host(device, method);
    }
    if (method->kind == SF_EXACTLY && request->lanes != SF_LANES_DEFAULT)
        return sf_fail(SF_UNSUPPORTED, "exact uses no lanes");
    if (method->kind == SF_EXACTLY)
        return sf_exact_device_check(device, op, request->group_size);
    method->is_tuned =
        sf_tuning_applies(device, method->op, &method->request, count, &method->winner);
    if (method->is_tuned)
        method->request = sf_choice_request(&method->winner);
    return sf_variant_resolve(device, method->op, &method->request, &(sf_variant){0});
}

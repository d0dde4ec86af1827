#include "reduce/method.h"

#include "reduce/builder.h"
#include "reduce/tuning.h"

#include <string.h>

static const sf_algorithm algorithms[] = {
    {"compensated",
     "auto's stages, also adding up what each addition rounds away",
     &sf_threads_builder,
     &sf_staged_builder,
     sf_compensated_form,
     {"sum"}},
    {"exact", "the correctly rounded sum or dot product, with the same bits everywhere",
     &sf_exact_host_builder, &sf_exact_builder, .operators = {"sum", "dot"}},
    {"serial", "a plain loop on one core", .on_host = &sf_serial_builder},
    {"threads", "every core, each with vectors and prefetching", .on_host = &sf_threads_builder},
};

static const sf_algorithm automatic = {"auto", NULL, &sf_threads_builder, &sf_staged_builder,
                                       .parts_for = sf_guarded_form};
static const sf_algorithm of_stages = {.on_host = &sf_staged_builder, &sf_staged_builder};

const sf_algorithm *sf_algorithm_at(size_t position) {
    return position < SF_COUNT(algorithms) ? &algorithms[position] : NULL;
}

const sf_algorithm *sf_algorithm_find(const char *name) {
    for (size_t i = 0; i < SF_COUNT(algorithms); i++)
        if (strcmp(algorithms[i].name, name) == 0)
            return &algorithms[i];
    return NULL;
}

static bool serves(const sf_algorithm *algorithm, const sf_operator *op) {
    for (size_t i = 0; i < SF_COUNT(algorithm->operators) && algorithm->operators[i]; i++)
        if (strcmp(algorithm->operators[i], op->name) == 0)
            return true;
    return false;
}

sf_status sf_method_choose(const sf_device_info *device, const sf_operator *op,
                           const sf_request *request, uint64_t count, sf_method *method) {
    *method = (sf_method){.op = op, .request = *request};
    const sf_algorithm *algorithm =
        strcmp(request->name, automatic.name) == 0 ? &automatic : sf_algorithm_find(request->name);
    algorithm = algorithm ? algorithm : &of_stages;
    if (algorithm->operators[0]) {
        if (!serves(algorithm, op))
            return sf_fail(SF_UNSUPPORTED, "%s is a way to sum, and does not serve %s",
                           algorithm->name, op->name);
        method->request.name = automatic.name;
        algorithm = op->rounds ? algorithm : &automatic;
    }
    if (algorithm->parts_for && sf_is_plain_sum(op)) {
        method->parts = algorithm->parts_for(op);
        method->op = &method->parts->op;
    }
    method->may_replay = algorithm != &of_stages;
    method->builder =
        device->prelude && algorithm->on_device ? algorithm->on_device : algorithm->on_host;
    method->is_tuned =
        method->builder == &sf_staged_builder &&
        sf_tuning_applies(device, method->op, &method->request, count, &method->winner);
    if (method->is_tuned) {
        method->request = sf_choice_request(&method->winner);
        method->request.preamble = request->preamble;
        method->request.finishes = request->finishes;
    }
    return method->builder->check(device, method);
}

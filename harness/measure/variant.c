#include "harness/measure/variant.h"

#include "harness/experiments/peers/peers.h"
#include "reduce/method.h"

#include <assert.h>
#include <string.h>

static const reduction_variant *registered[32];
static size_t registered_count;

static sf_status plan_check(const reduction_variant *who, const sf_device_info *device,
                            const sf_operator *op) {
    return sf_piece_plan_check(device, op, &who->request);
}

static sf_status plan_prepare(variant_instance *self, json_t *ran) {
    sf_piece_plan *plan;
    SF_TRY(sf_piece_plan_create(self->device, self->op, &self->who->request, self->count, &plan));
    const sf_piece_plan_facts *facts = sf_piece_plan_describe(plan);
    self->state = plan;
    self->exact_sum = sf_piece_plan_exact_sum(plan);
    self->depth = facts->depth;
    self->bits_repeat = facts->bits_repeat;
    json_object_set_new(ran, "stages", json_string(facts->stages));
    if (facts->warp_width) {
        json_object_set_new(ran, "lanes", json_string(sf_lanes_name(facts->lanes)));
        json_object_set_new(ran, "warp_width", json_integer(facts->warp_width));
    }
    if (facts->group_size)
        json_object_set_new(ran, "group_size", json_integer(facts->group_size));
    json_object_set_new(ran, "groups", json_integer((json_int_t)facts->groups));
    json_object_set_new(ran, "passes", json_integer(facts->passes));
    json_object_set_new(ran, "bits_repeat", json_boolean(facts->bits_repeat));
    if (facts->is_tuned)
        json_object_set_new(ran, "tuned", json_true());
    return SF_OK;
}

static sf_status plan_poison(variant_instance *self) { return sf_piece_plan_poison(self->state); }

static sf_status plan_run(variant_instance *self, const sf_buffer *inputs, sf_accumulator *total) {
    return sf_piece_plan_run(self->state, inputs, total);
}

static void plan_free_scratch(variant_instance *self) { sf_piece_plan_free_scratch(self->state); }

static void plan_release(variant_instance *self) { sf_piece_plan_destroy(self->state); }

const variant_functions plan_functions = {plan_check, plan_prepare,      plan_poison,
                                          plan_run,   plan_free_scratch, .release = plan_release};

static const reduction_variant *outsider_at(size_t position) {
    return position < registered_count ? registered[position]
                                       : peer_at(position - registered_count);
}

sf_status variant_find(const char *name, reduction_variant *found) {
    const reduction_variant *outsider;
    for (size_t i = 0; (outsider = outsider_at(i)); i++) {
        if (strcmp(outsider->name, name) == 0) {
            *found = *outsider;
            return SF_OK;
        }
    }
    *found = (reduction_variant){name, .functions = &plan_functions, .request = {name}};
    const sf_algorithm *algorithm = sf_algorithm_find(name);
    if (algorithm) {
        found->lesson = algorithm->lesson;
        found->backend = algorithm->on_device ? NULL : "host";
        return SF_OK;
    }
    const sf_short_name *known = sf_short_name_find(name);
    found->lesson = known ? known->lesson : NULL;
    return sf_variant_check_name(name);
}

bool variant_runs_on_host(const reduction_variant *who) {
    return who->backend && strcmp(who->backend, "host") == 0;
}

json_t *variant_names(void) {
    json_t *names = json_array();
    for (size_t i = 0; sf_short_name_at(i); i++)
        json_array_append_new(names, json_string(sf_short_name_at(i)->name));
    for (size_t i = 0; sf_algorithm_at(i); i++)
        json_array_append_new(names, json_string(sf_algorithm_at(i)->name));
    for (size_t i = 0; outsider_at(i); i++)
        json_array_append_new(names, json_string(outsider_at(i)->name));
    const sf_stage *stages[SF_STAGE_KINDS];
    for (size_t cursor = 0; sf_next_pairing(&cursor, stages);) {
        char name[SF_STAGES_NAME_BYTES];
        sf_stages_name(stages, name);
        json_array_append_new(names, json_string(name));
    }
    return names;
}

void variant_register(const reduction_variant *variant) {
    assert(registered_count < SF_COUNT(registered));
    registered[registered_count++] = variant;
}

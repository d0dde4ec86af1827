#include "harness/measure/contender.h"

#include "harness/experiments/peers/peers.h"
#include "reduce/method.h"

#include <assert.h>
#include <string.h>

static const contender *guests[32];
static size_t guest_count;

static sf_status plan_check(const contender *who, const sf_device_info *device,
                            const sf_operator *op) {
    return sf_piece_plan_check(device, op, &who->request);
}

static sf_status plan_prepare(entrant *self, json_t *ran) {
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

static sf_status plan_poison(entrant *self) { return sf_piece_plan_poison(self->state); }

static sf_status plan_run(entrant *self, const sf_buffer *inputs, sf_accumulator *total) {
    return sf_piece_plan_run(self->state, inputs, total);
}

static void plan_free_scratch(entrant *self) { sf_piece_plan_free_scratch(self->state); }

static void plan_release(entrant *self) { sf_piece_plan_destroy(self->state); }

const contender_functions plan_functions = {plan_check, plan_prepare,      plan_poison,
                                            plan_run,   plan_free_scratch, .release = plan_release};

static const contender *outsider_at(size_t position) {
    return position < guest_count ? guests[position] : peer_at(position - guest_count);
}

sf_status contender_find(const char *name, contender *found) {
    const contender *outsider;
    for (size_t i = 0; (outsider = outsider_at(i)); i++) {
        if (strcmp(outsider->name, name) == 0) {
            *found = *outsider;
            return SF_OK;
        }
    }
    *found = (contender){name, .functions = &plan_functions, .request = {name}};
    const sf_host_variant *host = sf_host_variant_find(name);
    if (host) {
        found->lesson = host->lesson;
        found->backend = "host";
        return SF_OK;
    }
    if (sf_accurate_sum_find(name)) {
        found->lesson = sf_accurate_sum_find(name)->lesson;
        return SF_OK;
    }
    const sf_short_name *known = sf_short_name_find(name);
    found->lesson = known ? known->lesson : NULL;
    return sf_variant_check_name(name);
}

bool contender_runs_on_host(const contender *who) {
    return who->backend && strcmp(who->backend, "host") == 0;
}

json_t *contender_names(void) {
    json_t *names = json_array();
    for (size_t i = 0; sf_short_name_at(i); i++)
        json_array_append_new(names, json_string(sf_short_name_at(i)->name));
    for (size_t i = 0; sf_accurate_sum_at(i); i++)
        json_array_append_new(names, json_string(sf_accurate_sum_at(i)->name));
    for (size_t i = 0; sf_host_variant_at(i); i++)
        json_array_append_new(names, json_string(sf_host_variant_at(i)->name));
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

void contender_add_guest(const contender *guest) {
    assert(guest_count < SF_COUNT(guests));
    guests[guest_count++] = guest;
}

#include "reduce/kept.h"

#include "reduce/custom.h"
#include "reduce/proof.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PLANS = 16 };

typedef struct {
    const sf_operator *op;
    sf_operator custom; // which `op` points at, if it is a user's
    const char *variant;
    uint64_t capacity;
    sf_piece_plan *plan;
} kept_plan;

typedef struct {
    sf_buffer inputs[SF_MAX_INPUTS];
    kept_plan plans[MOST_PLANS];
    unsigned made; // the oldest gives way
} kept;

static void drop_plan(kept_plan *entry) {
    sf_piece_plan_destroy(entry->plan);
    sf_custom_release(&entry->custom);
    *entry = (kept_plan){0};
}

static void empty(void *memory) {
    kept *all = memory;
    for (int i = 0; i < SF_MAX_INPUTS; i++)
        sf_buffer_free(&all->inputs[i]);
    for (int i = 0; i < MOST_PLANS; i++)
        drop_plan(&all->plans[i]);
}

static sf_status kept_by(sf_device *device, kept **all) {
    return sf_device_keep(device, sizeof **all, empty, (void **)all);
}

sf_status sf_kept_inputs(sf_device *device, sf_buffer **inputs) {
    kept *all;
    SF_TRY(kept_by(device, &all));
    *inputs = all->inputs;
    return SF_OK;
}

static bool is_for(const kept_plan *entry, const sf_operator *op, const char *variant) {
    return entry->plan && strcmp(entry->variant, variant) == 0 &&
           sf_is_same_operator(entry->op, op);
}

sf_status sf_kept_plan(sf_device *device, const sf_operator *op, const char *variant,
                       uint64_t count, sf_piece_plan **plan) {
    kept *all;
    SF_TRY(kept_by(device, &all));
    kept_plan *entry = all->plans;
    while (entry < all->plans + MOST_PLANS && !is_for(entry, op, variant))
        entry++;
    if (entry == all->plans + MOST_PLANS)
        entry = &all->plans[all->made++ % MOST_PLANS];
    // A tuning holds for one length, and so a plan with one does.
    else if (count == entry->capacity ||
             (count < entry->capacity && !sf_piece_plan_describe(entry->plan)->is_tuned)) {
        *plan = entry->plan;
        return SF_OK;
    }
    drop_plan(entry);
    *entry = (kept_plan){op, .variant = variant, count};
    if (!op->combine) {
        entry->custom = *op;
        entry->op = &entry->custom;
        if (!(entry->custom.template_text = strdup(op->template_text)))
            return sf_fail(SF_NO_MEMORY, "out of host memory");
    }
    SF_TRY(sf_proven_plan_create(device, entry->op, &(sf_request){.name = variant}, count,
                                 &entry->plan));
    *plan = entry->plan;
    return SF_OK;
}

void sf_drop_kept(sf_device *device) {
    kept *all;
    if (kept_by(device, &all) == SF_OK)
        empty(all);
}

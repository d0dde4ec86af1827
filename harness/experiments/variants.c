#include "harness/experiments/variants.h"

#include "harness/experiments/peers/peers.h"
#include "harness/kernel/user_variant.h"
#include "reduce/method.h"

static const reduction_variant *registered[32];
static size_t registered_count;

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

bool is_peer(const char *name) {
    reduction_variant who;
    return variant_find(name, &who) == SF_OK && who.is_peer;
}

GStrv variant_names(void) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; sf_short_name_at(i); i++)
        g_strv_builder_add(names, sf_short_name_at(i)->name);
    for (size_t i = 0; sf_algorithm_at(i); i++)
        g_strv_builder_add(names, sf_algorithm_at(i)->name);
    for (size_t i = 0; outsider_at(i); i++)
        g_strv_builder_add(names, outsider_at(i)->name);
    const sf_stage *stages[SF_STAGE_KINDS];
    for (size_t cursor = 0; sf_next_pairing(&cursor, stages);) {
        char name[SF_STAGES_NAME_BYTES];
        sf_stages_name(stages, name);
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

void variant_register(const reduction_variant *variant) {
    g_assert(registered_count < SF_COUNT(registered));
    registered[registered_count++] = variant;
}

const reduction_variant *variant_register_kernel(kernel_file file) {
    static kernel_file kept;
    static reduction_variant variant;
    if (variant.name) {
        kernel_file_release(&file);
        return &variant;
    }
    kept = file;
    variant = user_variant(&kept);
    variant_register(&variant);
    return &variant;
}

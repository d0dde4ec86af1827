#include "harness/base/support.h"
#include "harness/cli/catalogue_tables.h"
#include "harness/cli/commands.h"
#include "harness/measure/variant.h"
#include "sync/hazards.h"
#include "sync/needs.h"

#include <string.h>

static void add_stages(const reduction_variant *who, const sf_device_info *device,
                       const sf_operator *op, json_t *entry) {
    sf_variant variant;
    if (sf_stages_parse(who->name, variant.stages) == SF_OK)
        json_object_set_new(entry, "only_on",
                            json_string(sf_only_backend(variant.stages[SF_GROUP]->needs |
                                                        variant.stages[SF_GRID]->needs)));
    if (who->functions != &plan_functions ||
        sf_variant_resolve(device, op, &who->request, &variant) != SF_OK)
        return;
    char stages[SF_STAGES_NAME_BYTES];
    sf_stages_name(variant.stages, stages);
    json_object_set_new(entry, "stages", json_string(stages));
    json_object_set_new(entry, "group_size", json_integer(variant.group_size));
    json_object_set_new(entry, "bits_repeat", json_boolean(sf_variant_bits_repeat(&variant, op)));
    if (variant.warp_width)
        json_object_set_new(entry, "lanes", json_string(sf_lanes_name(variant.lanes)));
}

// Takes the reason from the latest failure.
static json_t *entry_for(const char *name, const char *lesson, const sf_device_info *device,
                         bool supported, bool is_peer) {
    return json_pack("{s:s, s:b, s:b, s:s?, s:b, s:s, s:s*}", "name", name, "safe",
                     !sf_is_unsafe(name), "supported", supported, "reason",
                     supported ? NULL : sf_last_error(), "peer", is_peer, "device", device->id,
                     "lesson", lesson);
}

static sf_status add_reductions(const command_line *line, sf_device *chosen, sf_device *host,
                                json_t *entries) {
    const sf_operator *op;
    SF_TRY(option_operator(line, SF_F64, &op));
    json_t *names = variant_names();
    for (size_t i = 0; i < json_array_size(names); i++) {
        reduction_variant who;
        variant_find(json_string_value(json_array_get(names, i)), &who);
        const sf_device_info *device =
            sf_device_describe(variant_runs_on_host(&who) ? host : chosen);
        bool supported = who.functions->check(&who, device, op) == SF_OK;
        json_t *entry = entry_for(who.name, who.lesson, device, supported, who.is_peer);
        add_stages(&who, device, op, entry);
        json_array_append_new(entries, entry);
    }
    json_decref(names);
    return SF_OK;
}

static sf_status add_jumps(const command_line *line, sf_device *chosen, sf_device *host,
                           json_t *entries) {
    sf_jump_task task;
    SF_TRY(option_jump_task(line, &task));
    const sf_jump_lesson *variant;
    for (size_t i = 0; (variant = sf_jump_variant_at(i)); i++) {
        const sf_device_info *device = sf_device_describe(variant->on_host ? host : chosen);
        bool supported = sf_jump_check(device, task, variant->name) == SF_OK;
        json_array_append_new(entries,
                              entry_for(variant->name, variant->lesson, device, supported, false));
    }
    return SF_OK;
}

static bool is_pairing(const json_t *entry) { return strchr(text_field(entry, "name"), '+'); }

static void print_entry(const json_t *entry) {
    if (!json_is_true(json_object_get(entry, "supported")))
        printf("%-13s unsupported: %s\n", text_field(entry, "name"), text_field(entry, "reason"));
    else if (json_object_get(entry, "lesson"))
        printf("%-13s %s%s\n", text_field(entry, "name"),
               json_is_true(json_object_get(entry, "peer")) ? "peer: " : "",
               text_field(entry, "lesson"));
    else
        puts(text_field(entry, "name"));
}

static sf_status print_stages(const command_line *line, const sf_device_info *device,
                              const json_t *entries) {
    const sf_operator *op;
    SF_TRY(option_operator(line, SF_F64, &op));
    size_t pairings = 0;
    size_t supported = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        pairings += is_pairing(entry);
        supported += is_pairing(entry) && json_is_true(json_object_get(entry, "supported"));
    }
    printf(
        "\nThese stages make %zu variants named LOAD+GROUP+GRID. %s runs %zu for the %s of %s.\n",
        pairings, device->id, supported, op->name, sf_type_name(op->type));
    const sf_stage *stage;
    for (size_t i = 0; (stage = sf_stage_at(i)); i++) {
        printf("%-6s %-12s %s\n", sf_stage_kind_name(stage->kind), stage->name, stage->lesson);
        sf_lanes lanes =
            device->lanes == SF_LANES_SUBGROUP_EMULATED ? SF_LANES_VECTOR : device->lanes;
        if (device->prelude && sf_stage_check(stage, device, op, lanes) != SF_OK)
            printf("%19s unsupported: %s\n", "", sf_last_error());
    }
    puts("\n`--json` lists every pairing, and `--op rank` the variants of pointer jumping.");
    return SF_OK;
}

static sf_status list(const command_line *line, sf_device **chosen, sf_device **host,
                      json_t *entries) {
    bool jumps = option_names_jump(line);
    SF_TRY(open_chosen_device(line->options[OPTION_DEVICE], chosen));
    SF_TRY(sf_device_open("host", host));
    SF_TRY((jumps ? add_jumps : add_reductions)(line, *chosen, *host, entries));
    if (line->options[OPTION_JSON]) {
        print_json(json_incref(entries));
        return SF_OK;
    }
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (!is_pairing(json_array_get(entries, i)))
            print_entry(json_array_get(entries, i));
    return jumps ? SF_OK : print_stages(line, sf_device_describe(*chosen), entries);
}

static int run(const command_line *line) {
    if (line->options[OPTION_MARKDOWN]) {
        print_catalogue_tables();
        return EXIT_FINE;
    }
    sf_device *chosen = NULL;
    sf_device *host = NULL;
    json_t *entries = json_array();
    sf_status status = list(line, &chosen, &host, entries);
    json_decref(entries);
    sf_device_close(chosen);
    sf_device_close(host);
    return exit_code_for(status);
}

const command variants_command = {
    .name = "variants",
    .operands = "",
    .summary = "List the variants and peers, and whether a device can run each.",
    .options = {OPTION_DEVICE, OPTION_OP_OR_JUMP, OPTION_TYPE, OPTION_JSON, OPTION_MARKDOWN},
    .run = run,
};

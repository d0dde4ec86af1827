#include "harness/cli/commands.h"
#include "harness/contender.h"
#include "harness/support.h"

static void add_stages(const contender *who, const sf_device_info *device, const sf_operator *op,
                       json_t *entry) {
    sf_variant variant;
    if (who->functions != &plan_functions ||
        sf_variant_resolve(device, op, &who->request, &variant) != SF_OK)
        return;
    char stages[SF_STAGES_NAME_BYTES];
    sf_stages_name(variant.stages, stages);
    json_object_set_new(entry, "stages", json_string(stages));
    json_object_set_new(entry, "group_size", json_integer(variant.group_size));
    if (variant.warp_width)
        json_object_set_new(entry, "lanes", json_string(sf_lanes_name(variant.lanes)));
}

static json_t *describe(const char *name, sf_device *chosen, sf_device *host,
                        const sf_operator *op) {
    contender who;
    contender_find(name, &who);
    const sf_device_info *device = sf_device_describe(contender_runs_on_host(&who) ? host : chosen);
    bool supported = who.functions->check(&who, device, op) == SF_OK;
    json_t *entry = json_pack("{s:s, s:b, s:b, s:s?, s:b, s:s, s:s*}", "name", name, "safe", true,
                              "supported", supported, "reason", supported ? NULL : sf_last_error(),
                              "peer", who.is_peer, "device", device->id, "lesson", who.lesson);
    add_stages(&who, device, op, entry);
    return entry;
}

static void print_entry(const json_t *entry) {
    if (!json_is_true(json_object_get(entry, "supported")))
        printf("%-26s unsupported: %s\n", text_field(entry, "name"), text_field(entry, "reason"));
    else if (json_object_get(entry, "lesson"))
        printf("%-26s %s%s\n", text_field(entry, "name"),
               json_is_true(json_object_get(entry, "peer")) ? "peer: " : "",
               text_field(entry, "lesson"));
    else
        puts(text_field(entry, "name"));
}

static void print_stages(void) {
    puts("\nThe stages of LOAD+GROUP+GRID:");
    const sf_stage *stage;
    for (size_t i = 0; (stage = sf_stage_at(i)); i++)
        printf("%-6s %-19s %s\n", sf_stage_kind_name(stage->kind), stage->name, stage->lesson);
}

static sf_status list(const command_line *line, sf_device **chosen, sf_device **host) {
    const sf_operator *op;
    SF_TRY(option_operator(line, SF_F64, &op));
    SF_TRY(sf_device_open(line->options[OPTION_DEVICE], chosen));
    SF_TRY(sf_device_open("host", host));
    json_t *names = contender_names();
    json_t *entries = json_array();
    for (size_t i = 0; i < json_array_size(names); i++)
        json_array_append_new(
            entries, describe(json_string_value(json_array_get(names, i)), *chosen, *host, op));
    if (line->options[OPTION_JSON]) {
        print_json(json_incref(entries));
    } else {
        for (size_t i = 0; i < json_array_size(entries); i++)
            print_entry(json_array_get(entries, i));
        print_stages();
    }
    json_decref(entries);
    json_decref(names);
    return SF_OK;
}

static int run(const command_line *line) {
    sf_device *chosen = NULL;
    sf_device *host = NULL;
    sf_status status = list(line, &chosen, &host);
    sf_device_close(chosen);
    sf_device_close(host);
    return exit_code_for(status);
}

const command variants_command = {
    .name = "variants",
    .operands = "",
    .summary = "List the variants and peers, and whether a device can run each.",
    .options = {OPTION_DEVICE, OPTION_OP, OPTION_TYPE, OPTION_JSON},
    .run = run,
};

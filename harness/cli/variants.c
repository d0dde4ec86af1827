#include "harness/experiments/variants.h"
#include "harness/base/support.h"
#include "harness/cli/catalogue_tables.h"
#include "harness/cli/commands.h"
#include "reduce/scan/variant.h"
#include "sync/hazards.h"
#include "sync/needs.h"

#include <string.h>

// A line of the list.
typedef struct {
    const char *name, *lesson, *device;
    const char *reason; // why it is not supported; NULL if it is
    bool is_peer;
    const char *only_on;
    // Of a pairing of stages that the device runs.
    const char *stages, *lanes;
    unsigned group_size;
    bool bits_repeat;
} listed_variant;

static void add_stages(const reduction_variant *who, const sf_device_info *device,
                       const sf_operator *op, listed_variant *entry) {
    sf_variant variant;
    if (sf_stages_parse(who->name, variant.stages) == SF_OK)
        entry->only_on =
            sf_only_backend(variant.stages[SF_GROUP]->needs | variant.stages[SF_GRID]->needs);
    if (who->functions != &plan_functions ||
        sf_variant_resolve(device, op, &who->request, &variant) != SF_OK)
        return;
    char stages[SF_STAGES_NAME_BYTES];
    sf_stages_name(variant.stages, stages);
    entry->stages = intern(stages);
    entry->group_size = variant.group_size;
    entry->bits_repeat = sf_variant_bits_repeat(&variant, op);
    entry->lanes = variant.warp_width ? sf_lanes_name(variant.lanes) : NULL;
}

static const char *reason_for(sf_status status) {
    return status == SF_OK ? NULL : intern(sf_last_error());
}

static sf_status add_reductions(const command_line *line, sf_device *chosen, sf_device *host,
                                GArray *entries) {
    const sf_operator *op;
    SF_TRY(option_operator(line, SF_F64, &op));
    g_auto(GStrv) names = variant_names();
    for (char **name = names; *name; name++) {
        reduction_variant who;
        variant_find(intern(*name), &who);
        const sf_device_info *device =
            sf_device_describe(variant_runs_on_host(&who) ? host : chosen);
        listed_variant entry = {who.name, who.lesson, device->id,
                                reason_for(who.functions->check(&who, device, op)),
                                .is_peer = who.is_peer};
        add_stages(&who, device, op, &entry);
        g_array_append_val(entries, entry);
    }
    return SF_OK;
}

static sf_status add_jumps(const command_line *line, sf_device *chosen, sf_device *host,
                           GArray *entries) {
    sf_jump_task task;
    SF_TRY(option_jump_task(line, &task));
    const sf_jump_lesson *variant;
    for (size_t i = 0; (variant = sf_task_variant_at(task, i)); i++) {
        const sf_device_info *device = sf_device_describe(variant->on_host ? host : chosen);
        listed_variant entry = {variant->name, variant->lesson, device->id,
                                .reason = reason_for(sf_jump_check(device, task, variant->name))};
        g_array_append_val(entries, entry);
    }
    return SF_OK;
}

static void add_scan(const char *name, const char *lesson, sf_device *where, const sf_operator *op,
                     GArray *entries) {
    const sf_device_info *device = sf_device_describe(where);
    sf_scan_variant variant;
    sf_status status = sf_scan_resolve(device, op, &(sf_request){.name = name}, &variant);
    listed_variant entry = {intern(name), lesson, device->id, .reason = reason_for(status)};
    if (status == SF_OK && variant.grid) {
        entry.stages = intern(variant.name);
        entry.group_size = variant.group_size;
        entry.bits_repeat = true;
    }
    g_array_append_val(entries, entry);
}

static sf_status add_scans(const command_line *line, sf_device *chosen, sf_device *host,
                           GArray *entries) {
    const sf_operator *op;
    SF_TRY(option_scanned_sum(line, &op));
    add_scan("auto", "the stages that suit the device, with sums that do not drift", chosen, op,
             entries);
    add_scan("serial", "a plain loop on one core", host, op, entries);
    add_scan("threads", "every core, with vectors: what `auto` is on the host", host, op, entries);
    char name[SF_SCAN_NAME_BYTES];
    for (size_t i = 0; sf_scan_pairing_at(i, name); i++)
        add_scan(name, NULL, chosen, op, entries);
    return SF_OK;
}

static void print_as_json(const GArray *entries) {
    json_t *list = json_array();
    FOR_EACH (const listed_variant, entry, entries)
        json_array_append_new(
            list,
            json_pack("{s:s, s:b, s:b, s:s?, s:b, s:s, s:s*, s:s*, s:s*, s:o*, s:o*, s:s*}", "name",
                      entry->name, "safe", !sf_is_unsafe(entry->name), "supported", !entry->reason,
                      "reason", entry->reason, "peer", entry->is_peer, "device", entry->device,
                      "lesson", entry->lesson, "only_on", entry->only_on, "stages", entry->stages,
                      "group_size", entry->stages ? json_integer(entry->group_size) : NULL,
                      "bits_repeat", entry->stages ? json_boolean(entry->bits_repeat) : NULL,
                      "lanes", entry->lanes));
    print_json(list);
}

static bool is_pairing(const listed_variant *entry) { return strchr(entry->name, '+'); }

static void print_entry(const listed_variant *entry) {
    if (entry->reason)
        printf("%-13s unsupported: %s\n", entry->name, entry->reason);
    else if (entry->lesson)
        printf("%-13s %s%s\n", entry->name, entry->is_peer ? "peer: " : "", entry->lesson);
    else
        puts(entry->name);
}

static void print_stage(const sf_stage *stage, const sf_device_info *device, const sf_operator *op,
                        int width) {
    printf("%-6s %-*s %s\n", sf_stage_kind_name(stage->kind), width, stage->name, stage->lesson);
    sf_lanes lanes = device->lanes == SF_LANES_SUBGROUP_EMULATED ? SF_LANES_VECTOR : device->lanes;
    if (device->prelude && sf_stage_check(stage, device, op, lanes) != SF_OK)
        printf("%*s unsupported: %s\n", 7 + width, "", sf_last_error());
}

static sf_status print_stages(const command_line *line, const sf_device_info *device,
                              const GArray *entries) {
    const sf_operator *op;
    bool scans = option_names_scan(line);
    SF_TRY(scans ? option_scanned_sum(line, &op) : option_operator(line, SF_F64, &op));
    size_t pairings = 0;
    size_t supported = 0;
    FOR_EACH (const listed_variant, entry, entries) {
        pairings += is_pairing(entry);
        supported += is_pairing(entry) && !entry->reason;
    }
    printf("\nThese stages make %zu variants named %sGROUP+GRID. %s runs %zu for the %s of %s.\n",
           pairings, scans ? "" : "LOAD+", device->id, supported, scans ? "running sum" : op->name,
           sf_type_name(op->type));
    for (size_t i = 0; scans && sf_scan_stage_at(i); i++)
        print_stage(&sf_scan_stage_at(i)->stage, device, op, 16);
    for (size_t i = 0; !scans && sf_stage_at(i); i++)
        print_stage(sf_stage_at(i), device, op, 12);
    puts(scans ? "\n`--json` lists every pairing."
               : "\n`--json` lists every pairing, `--op scan` the scans, and `--op rank` the "
                 "variants of pointer jumping.");
    return SF_OK;
}

static sf_status list(const command_line *line, sf_device **chosen, sf_device **host) {
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(listed_variant));
    bool jumps = option_names_jump(line);
    SF_TRY(open_chosen_device(line->options[OPTION_DEVICE], chosen));
    SF_TRY(sf_device_open("host", host));
    SF_TRY((jumps                     ? add_jumps
            : option_names_scan(line) ? add_scans
                                      : add_reductions)(line, *chosen, *host, entries));
    if (line->options[OPTION_JSON]) {
        print_as_json(entries);
        return SF_OK;
    }
    FOR_EACH (const listed_variant, entry, entries)
        if (!is_pairing(entry))
            print_entry(entry);
    return jumps ? SF_OK : print_stages(line, sf_device_describe(*chosen), entries);
}

static int run(const command_line *line) {
    if (line->options[OPTION_MARKDOWN]) {
        print_catalogue_tables();
        return EXIT_FINE;
    }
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
    .options = {OPTION_DEVICE, OPTION_OP_OR_JUMP, OPTION_TYPE, OPTION_JSON, OPTION_MARKDOWN},
    .run = run,
};

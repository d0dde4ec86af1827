#include "harness/base/numbers.h"
#include "harness/base/support.h"
#include "harness/cli/commands.h"
#include "harness/experiments/variants.h"
#include "harness/kernel/brief/brief.h"
#include "reduce/method.h"
#include "reduce/scan/variant.h"

#include <stdlib.h>
#include <string.h>

// With no device named, other lanes than the typical device's mean the hardware that has them.
static void assume_lanes(sf_lanes lanes, sf_device_info *device) {
    if (lanes == SF_LANES_DEFAULT || device->lanes != SF_LANES_VECTOR || lanes == SF_LANES_VECTOR)
        return;
    device->lanes = lanes;
    device->warp_width = lanes == SF_LANES_WARP ? 32 : 16;
    device->features |=
        SF_FEATURE_SHUFFLE | SF_FEATURE_DEVICE_FENCE |
        (lanes == SF_LANES_WARP ? SF_FEATURE_INLINE_PTX : SF_FEATURE_FIXED_SUBGROUP);
}

static sf_status describe_target(const command_line *line, sf_lanes lanes, sf_device_info *target) {
    const char *backend = line->options[OPTION_BACKEND];
    if (!line->options[OPTION_DEVICE]) {
        SF_TRY(sf_device_typical(backend ? backend : "opencl", target));
        assume_lanes(lanes, target);
        bool adapts =
            strcmp(line->operands[0], "auto") == 0 || sf_algorithm_find(line->operands[0]);
        // A variant that needs more is asked for by somebody whose device has it.
        for (size_t i = 0; sf_backend_name(i) && !adapts; i++)
            if (strcmp(sf_backend_name(i), target->backend) == 0)
                target->features |= sf_backend_possible_features(i);
        if (target->lanes == SF_LANES_WARP)
            target->features &= ~(unsigned)SF_FEATURE_SUB_GROUP_REDUCE;
        return SF_OK;
    }
    sf_device *device;
    SF_TRY(open_chosen_device(line->options[OPTION_DEVICE], &device));
    *target = *sf_device_describe(device);
    sf_device_close(device);
    if (backend && strcmp(backend, target->backend) != 0)
        return sf_fail(SF_INVALID, "%s is no device of back end %s", target->id, backend);
    return SF_OK;
}

static sf_status compose_jump(const command_line *line, char **source) {
    sf_jump_task task;
    sf_device_info target;
    if (line->options[OPTION_GROUP_SIZE] || line->options[OPTION_LANES])
        return sf_fail(SF_INVALID, "pointer jumping chooses its own groups, and uses no lanes");
    SF_TRY(option_jump_task(line, &task));
    SF_TRY(describe_target(line, SF_LANES_DEFAULT, &target));
    return sf_jump_source(&target, task, line->operands[0], source);
}

static sf_status compose_scan(const command_line *line, char **source) {
    sf_request request = {.name = line->operands[0]};
    const sf_operator *op;
    sf_device_info target;
    sf_scan_variant variant;
    SF_TRY(option_scanned_sum(line, &op));
    SF_TRY(option_request(line, &request));
    bool needs_lanes = g_str_has_prefix(request.name, "shuffle") && !request.lanes;
    SF_TRY(describe_target(line, needs_lanes ? SF_LANES_SUBGROUP : request.lanes, &target));
    SF_TRY(sf_scan_resolve(&target, op, &request, &variant));
    return sf_scan_source(&target, &variant, source);
}

static sf_status compose_reduction(const command_line *line, char **source) {
    reduction_variant who;
    SF_TRY(variant_find(line->operands[0], &who));
    if (who.backend)
        return sf_fail(SF_INVALID, "%s is %s, so it has no kernel source", who.name,
                       who.is_peer ? "another library" : "host code");
    const sf_operator *op;
    sf_device_info target;
    SF_TRY(option_operator(line, SF_F64, &op));
    SF_TRY(option_request(line, &who.request));
    const sf_stage *stages[SF_STAGE_KINDS];
    bool needs_lanes = sf_stages_parse(who.name, stages) == SF_OK &&
                       stages[SF_GROUP]->needs & (SF_FEATURE_SHUFFLE | SF_FEATURE_SUB_GROUP_REDUCE);
    SF_TRY(describe_target(
        line, needs_lanes && !who.request.lanes ? SF_LANES_SUBGROUP : who.request.lanes, &target));
    uint64_t count = 0;
    if (line->options[OPTION_SIZE])
        SF_TRY(parse_size(line->options[OPTION_SIZE], &count));
    return sf_piece_plan_source(&target, op, &who.request, count, source);
}

static sf_status emit(const command_line *line) {
    const char *name = line->operands[0];
    bool jumps = line->options[OPTION_OP_OR_JUMP]
                     ? option_names_jump(line)
                     : sf_jump_variant_find(name) && !sf_short_name_find(name);
    bool scans =
        line->options[OPTION_OP_OR_JUMP] ? option_names_scan(line) : sf_is_scan_pairing(name);
    char *source;
    SF_TRY((jumps ? compose_jump : scans ? compose_scan : compose_reduction)(line, &source));
    sf_status status = SF_OK;
    if (line->options[OPTION_BRIEF])
        status = brief_print(stdout, source);
    else
        fputs(source, stdout);
    free(source);
    return status;
}

static int run(const command_line *line) { return exit_code_for(emit(line)); }

const command emit_command = {
    .name = "emit",
    .operands = "VARIANT ",
    .summary = "Print a variant's source, for a typical device or a named one.",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTION_BRIEF, OPTION_BACKEND, OPTION_OP_OR_JUMP, OPTION_TYPE, OPTION_GROUP_SIZE,
                OPTION_LANES, OPTION_DEVICE, OPTION_SIZE},
    .run = run,
};

#include "sync/compose.h"

#include "kernels/runtime/templates.h"
#include "sync/schedule.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FILE *stream;
    char *text;
    size_t bytes;
    sf_status status;
    const char *helpers[SF_STAGE_KINDS * SF_MAX_HELPERS]; // included so far
    size_t helper_count;
} source_writer;

static sf_status begin(source_writer *writer) {
    *writer = (source_writer){0};
    writer->stream = open_memstream(&writer->text, &writer->bytes);
    return writer->stream ? SF_OK : sf_fail(SF_NO_MEMORY, "out of host memory");
}

static sf_status end(source_writer *writer, char **source) {
    if (fclose(writer->stream) != 0)
        writer->status = sf_fail(SF_NO_MEMORY, "out of host memory");
    if (writer->status == SF_OK)
        *source = writer->text;
    else
        free(writer->text);
    return writer->status;
}

static void define(source_writer *writer, const char *name, unsigned value) {
    fprintf(writer->stream, "#define %s %u\n", name, value);
}

// #line makes a compiler's errors point into the template.
static void include_text(source_writer *writer, const char *path, const char *text) {
    if (!text)
        text = sf_template_text(path);
    if (text)
        fprintf(writer->stream, "\n#line 1 \"%s\"\n%s", path, text);
    else
        writer->status = sf_fail(SF_INVALID, "there is no template %s", path);
}

static void include(source_writer *writer, const char *path) { include_text(writer, path, NULL); }

static void include_named(source_writer *writer, const char *folder, const char *name,
                          const char *text) {
    char path[128];
    snprintf(path, sizeof path, "%s/%s.cl", folder, name);
    include_text(writer, path, text);
}

static void include_once(source_writer *writer, const char *helper) {
    for (size_t i = 0; i < writer->helper_count; i++)
        if (strcmp(writer->helpers[i], helper) == 0)
            return;
    writer->helpers[writer->helper_count++] = helper;
    include(writer, helper);
}

static void include_stage(source_writer *writer, const sf_stage *stage) {
    for (size_t i = 0; i < SF_COUNT(stage->helpers) && stage->helpers[i]; i++)
        include_once(writer, stage->helpers[i]);
    include_named(writer, stage->is_hazard ? "hazard" : sf_stage_kind_name(stage->kind),
                  stage->name, stage->template_text);
}

static void include_lanes(source_writer *writer, sf_lanes lanes) {
    if (lanes != SF_LANES_DEFAULT && lanes != SF_LANES_VECTOR)
        include(writer, "lanes/hardware.cl");
    if (lanes == SF_LANES_SUBGROUP_EMULATED)
        lanes = SF_LANES_SUBGROUP;
    include_named(writer, "lanes", sf_lanes_name(lanes), NULL);
}

static void define_device(source_writer *writer, const sf_device_info *device, unsigned needs) {
    if (device->is_cpu)
        define(writer, "ON_CPU", 1);
    if (device->has_watchdog)
        define(writer, "HAS_WATCHDOG", 1);
    if (device->features & SF_FEATURE_INLINE_PTX)
        define(writer, "INLINE_PTX", 1);
    if (needs & SF_FEATURE_DEVICE_FENCE)
        define(writer, "DEVICE_FENCE", 1);
}

static void define_lanes(source_writer *writer, const sf_device_info *device, sf_lanes lanes,
                         unsigned warp_width) {
    if (warp_width)
        define(writer, "WARP_WIDTH", warp_width);
    if (lanes == SF_LANES_SUBGROUP_EMULATED)
        define(writer, "EMULATED_SUB_GROUPS", 1);
    if (lanes == device->lanes && device->features & SF_FEATURE_FIXED_SUBGROUP)
        define(writer, "FIX_SUB_GROUP_SIZE", 1);
}

static void define_parameters(source_writer *writer, const sf_device_info *device,
                              const sf_variant *variant) {
    define(writer, "GROUP_SIZE", variant->group_size);
    define(writer, "WORK_ITEMS", variant->work_items);
    if (variant->groups_per_unit)
        define(writer, "GROUPS_PER_UNIT", variant->groups_per_unit);
    define(writer, "SLOTS", variant->slots);
    define(writer, "STREAMS", SF_CHUNK_STREAMS);
    define(writer, "STEP_BYTES", SF_CHUNK_STEP_BYTES);
    define_lanes(writer, device, variant->lanes, variant->warp_width);
    if (variant->stages[SF_GRID]->needs & SF_FEATURE_CLUSTERS)
        define(writer, "CLUSTER_SIZE", SF_CLUSTER_SIZE);
    define_device(writer, device, variant->stages[SF_GRID]->needs);
}

static void include_atomics(source_writer *writer, const sf_device_info *device,
                            const sf_operator *op) {
    const char *extension = strrchr(device->prelude, '.');
    char path[128];
    snprintf(path, sizeof path, "%.*s-atomics%s", (int)(extension - device->prelude),
             device->prelude, extension);
    define(writer, "ACCUMULATOR_BYTES", (unsigned)op->accumulator_bytes);
    include(writer, path);
}

static void include_operator(source_writer *writer, const sf_operator *op) {
    if (op->combine)
        include_named(writer, "type", sf_type_name(op->type), NULL);
    if (op->template_text)
        include_text(writer, "operator", op->template_text);
    for (size_t i = 0; i < SF_COUNT(op->templates) && op->templates[i]; i++)
        include(writer, op->templates[i]);
}

static void include_finish(source_writer *writer, const sf_operator *op) {
    if (op->combine)
        include(writer, "finish/outcome.cl");
    include(writer, op->finish_template);
    include(writer, "finish/kernel.cl");
}

sf_status sf_compose_variant(const sf_device_info *device, const sf_operator *op,
                             const sf_variant *variant, char **source) {
    source_writer writer;
    SF_TRY(begin(&writer));
    char name[SF_STAGES_NAME_BYTES];
    sf_stages_name(variant->stages, name);
    fprintf(writer.stream, "// syncfold: %s, %s of %s, lanes: %s\n", name, op->name,
            sf_type_name(op->type), sf_lanes_name(variant->lanes));
    if (variant->stages[SF_GROUP]->is_hazard || variant->stages[SF_GRID]->is_hazard)
        fputs("// UNSAFE: an exhibit of a fault. Do not copy it.\n", writer.stream);
    if (variant->preamble)
        fprintf(writer.stream, "%s\n", variant->preamble);
    define_parameters(&writer, device, variant);
    include(&writer, device->prelude);
    if (variant->stages[SF_GROUP]->uses_atomics || variant->stages[SF_GRID]->uses_atomics)
        include_atomics(&writer, device, op);
    include_operator(&writer, op);
    if (variant->finishes)
        include_finish(&writer, op);
    include_lanes(&writer, variant->lanes);
    include(&writer, "common/inputs.cl");
    include_stage(&writer, variant->stages[SF_LOAD]);
    include_stage(&writer, variant->stages[SF_GROUP]);
    include(&writer, "common/fold_group.cl");
    include_stage(&writer, variant->stages[SF_GRID]);
    return end(&writer, source);
}

sf_status sf_compose_tool(const sf_device_info *device, const sf_tool *tool, char **source) {
    source_writer writer;
    SF_TRY(begin(&writer));
    if (tool->title)
        fprintf(writer.stream, "// syncfold: %s\n", tool->title);
    define(&writer, "GROUP_SIZE", tool->group_size);
    define(&writer, "WORK_ITEMS", tool->group_size);
    if (tool->definitions)
        fprintf(writer.stream, "%s\n", tool->definitions);
    if (tool->uses_warps)
        define_lanes(&writer, device, device->lanes, device->warp_width);
    define_device(&writer, device, tool->needs);
    include(&writer, device->prelude);
    if (tool->op)
        include_operator(&writer, tool->op);
    else
        include_named(&writer, "type", sf_type_name(tool->type), NULL);
    if (tool->uses_warps)
        include_named(&writer, "lanes", sf_lanes_name(device->lanes), NULL);
    for (size_t i = 0; i < SF_COUNT(tool->templates) && tool->templates[i]; i++)
        include(&writer, tool->templates[i]);
    return end(&writer, source);
}

sf_status sf_tool_kernel(sf_device *device, const sf_tool *tool, const char *name,
                         const sf_kernel **kernel) {
    char *source;
    SF_TRY(sf_compose_tool(sf_device_describe(device), tool, &source));
    sf_status status = sf_kernel_get(device, source, name, tool->group_size, kernel);
    free(source);
    return status;
}

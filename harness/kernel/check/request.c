#include "harness/kernel/check/request.h"

#include "harness/base/child.h"
#include "harness/data/values.h"

#include <errno.h>
#include <inttypes.h>

static void add_count(GStrvBuilder *words, const char *name, uint64_t count) {
    child_add_option(words, name, intern_format("%" PRIu64, count));
}

GStrv check_arguments(const check_request *request, const char *first, const char *second) {
    const kernel_file *file = &request->file;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, first, second, NULL);
    child_add_option(words, "--kernel", file->kernel);
    if (request->has_type)
        child_add_option(words, "--type", sf_type_name(request->op->type));
    if (!g_str_equal(check_op_name(request), "sum"))
        child_add_option(words, "--op", check_op_name(request));
    if (!request->is_variant && (file->items != 1 || kernel_file_strides(file)))
        add_count(words, "--items", file->items);
    if (file->group_size)
        add_count(words, "--group-size", file->group_size);
    if (request->has_device)
        child_add_option(words, "--device", request->device);
    if (request->has_timeout)
        child_add_option(words, "--timeout", intern_format("%g", request->timeout_seconds));
    child_add_option(words, "--limit", request->limits.text);
    if (request->size)
        add_count(words, "--size", request->size);
    if (request->size || request->seed != 1)
        add_count(words, "--seed", request->seed);
    if (request->path[0] == '-')
        g_strv_builder_add(words, "--");
    g_strv_builder_add(words, request->path);
    return g_strv_builder_end(words);
}

const char *replay_command(const check_request *request) {
    static const char PLAIN[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./:=,";
    // The program's name as it was typed, as it may not be on the path.
    g_auto(GStrv) words = check_arguments(request, program_invocation_name, "check");
    for (char **word = words; *word; word++) {
        g_autofree char *bare = *word;
        *word = bare[strspn(bare, PLAIN)] ? g_shell_quote(bare) : g_strdup(bare);
    }
    g_autofree char *line = g_strjoinv(" ", words);
    return intern(line);
}

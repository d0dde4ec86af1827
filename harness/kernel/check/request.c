#include "harness/kernel/check/request.h"

#include "harness/base/child.h"
#include "harness/base/numbers.h"
#include "harness/data/values.h"

#include <errno.h>
#include <inttypes.h>

enum { USUAL_TIMEOUT_SECONDS = 20 };
static const uint64_t USUAL_MEMORY_BYTES = UINT64_C(2) << 30;

static void add_count(GStrvBuilder *words, const char *name, uint64_t count) {
    child_add_option(words, name, intern_format("%" PRIu64, count));
}

check_request usual_request(const char *path) {
    return (check_request){path, .seed = 1, .timeout_seconds = USUAL_TIMEOUT_SECONDS,
                           .memory_bytes = USUAL_MEMORY_BYTES};
}

static void add_lines(GStrvBuilder *words, const char *name, const char *lines) {
    g_auto(GStrv) values = g_strsplit(or_empty(lines), "\n", 0);
    for (char **value = values; *value; value++)
        child_add_option(words, name, *value);
}

static void add_pins(GStrvBuilder *words, const kernel_contract *pins) {
    add_lines(words, "--kernel", pins->kernel);
    child_add_option(words, "--type", pins->has_type ? sf_type_name(pins->type) : NULL);
    add_lines(words, "--op", pins->op);
    if (pins->items)
        add_count(words, "--items", pins->items);
    if (pins->group_size)
        add_count(words, "--group-size", pins->group_size);
    add_lines(words, "--groups", group_rule_names[pins->groups]);
    add_lines(words, "--lengths", length_rule_names[pins->lengths]);
    add_lines(words, "--result", result_rule_names[pins->result]);
    child_add_option(words, "--parameters", contract_roles_text(pins));
}

GStrv check_arguments(const check_request *request, const char *first, const char *second) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, first, second, NULL);
    add_pins(words, &request->file.contract);
    add_lines(words, "-D", request->file.macros);
    add_lines(words, "-I", request->file.folders);
    if (request->memory_bytes != USUAL_MEMORY_BYTES)
        child_add_option(words, "--memory", size_text(request->memory_bytes).text);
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

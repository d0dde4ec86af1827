#include "harness/cli/kernel_options.h"

#include "harness/base/support.h"

#include <string.h>

enum { MOST_ITEMS = 4096 };

const char *any_kernel_option(const command_line *line) {
    static const option_id all[] = {KERNEL_OPTIONS};
    for (size_t i = 0; i < SF_COUNT(all); i++)
        if (line->options[all[i]])
            return option_name(all[i]);
    return NULL;
}

// 0 if it is none of the names, whose first is empty.
static unsigned position_among(const char *const *names, const char *word) {
    for (unsigned i = 1; names[i]; i++)
        if (g_str_equal(names[i], word))
            return i;
    return 0;
}

static sf_status parse_choice(const command_line *line, option_id id, const char *const *names,
                              unsigned *chosen) {
    *chosen = line->options[id] ? position_among(names, line->options[id]) : 0;
    if (*chosen || !line->options[id])
        return SF_OK;
    g_autofree char *choices = g_strjoinv(", ", (char **)names + 1);
    return sf_fail(SF_INVALID, "--%s takes one of %s, not '%s'", option_name(id), choices,
                   line->options[id]);
}

static sf_status parse_roles(const char *text, kernel_contract *pins) {
    g_auto(GStrv) words = g_strsplit(text, ",", 0);
    if (g_strv_length(words) > SF_MAX_PLAIN_PARAMETERS)
        return sf_fail(SF_INVALID, "--parameters takes up to %d roles", SF_MAX_PLAIN_PARAMETERS);
    for (int i = 0; words[i]; i++) {
        parameter_role role = position_among(role_names, words[i]);
        g_autofree char *choices = g_strjoinv(", ", (char **)role_names + 1);
        if (!role &&
            !g_ascii_string_to_signed(words[i], 10, INT64_MIN, INT64_MAX, &pins->numbers[i], NULL))
            return sf_fail(SF_INVALID, "--parameters takes whole numbers and %s, not '%s'", choices,
                           words[i]);
        if (role && role <= ROLE_OUTPUT && contract_position(pins, role) != NO_PARAMETER)
            return sf_fail(SF_INVALID, "--parameters has %s twice", words[i]);
        pins->roles[i] = role ? role : ROLE_NUMBER;
    }
    if (*text && contract_position(pins, ROLE_INPUT) == NO_PARAMETER)
        return sf_fail(SF_INVALID, "--parameters must say which is in");
    if (!pins->items && contract_position(pins, ROLE_ITEMS) != NO_PARAMETER)
        pins->items = USUAL_ITEMS;
    return SF_OK;
}

static sf_status check_macros_and_folders(const kernel_file *file) {
    g_auto(GStrv) macros = g_strsplit(file->macros ? file->macros : "", "\n", 0);
    g_auto(GStrv) folders = g_strsplit(file->folders ? file->folders : "", "\n", 0);
    for (char **macro = macros; *macro; macro++)
        if (!g_regex_match_simple("^[A-Za-z_]\\w*(\\([\\w, .]*\\))?(=|$)", *macro, G_REGEX_RAW, 0))
            return sf_fail(SF_INVALID, "-D takes NAME or NAME=VALUE, not '%s'", *macro);
    for (char **folder = folders; *folder; folder++)
        if (!g_file_test(*folder, G_FILE_TEST_IS_DIR))
            return sf_fail(SF_INVALID, "-I takes a folder, which '%s' is not", *folder);
    return SF_OK;
}

sf_status option_kernel_pins(const command_line *line, kernel_file *file) {
    const char *kernel = option_or(line, OPTION_KERNEL, "");
    *file = (kernel_file){.macros = line->options[OPTION_DEFINE], line->options[OPTION_INCLUDE]};
    kernel_contract *pins = &file->contract;
    if (!g_str_equal(kernel, printable_line(kernel)) || strlen(kernel) >= sizeof pins->kernel)
        return sf_fail(SF_INVALID, "--kernel takes a name in printable ASCII, of up to %zu letters",
                       sizeof pins->kernel - 1);
    g_strlcpy(pins->kernel, kernel, sizeof pins->kernel);
    uint64_t items = 0, group_size = 0;
    SF_TRY(option_count(line, OPTION_ITEMS, 1, MOST_ITEMS, &items));
    SF_TRY(option_count(line, OPTION_GROUP_SIZE, 1, INT32_MAX, &group_size));
    pins->items = (unsigned)items;
    pins->group_size = (unsigned)group_size;
    SF_TRY(parse_choice(line, OPTION_GROUPS, group_rule_names, &pins->groups));
    SF_TRY(parse_choice(line, OPTION_LENGTHS, length_rule_names, &pins->lengths));
    SF_TRY(parse_choice(line, OPTION_RESULT, result_rule_names, &pins->result));
    SF_TRY(parse_roles(option_or(line, OPTION_PARAMETERS, ""), pins));
    return check_macros_and_folders(file);
}

sf_status read_kernel_file(const char *path, kernel_file *file) {
    SF_TRY(kernel_file_read(path, file));
    if (!file->contract.group_size)
        file->contract.group_size = kernel_file_own_group_size(file);
    return SF_OK;
}

sf_status option_kernel_file(const command_line *line, const char *path, kernel_file *file) {
    *file = (kernel_file){0};
    if (!path)
        return any_kernel_option(line)
                   ? sf_fail(SF_INVALID, "options such as --%s go with --kernel-file",
                             any_kernel_option(line))
                   : SF_OK;
    SF_TRY(option_kernel_pins(line, file));
    return read_kernel_file(path, file);
}

const char *option_device_for(const command_line *line, const kernel_file *file) {
    return option_or(line, OPTION_DEVICE, file->text ? kernel_file_backend(file) : NULL);
}

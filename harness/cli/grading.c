#include "harness/cli/grading.h"

#include "harness/base/support.h"
#include "harness/cli/commands.h"
#include "harness/kernel/grading/class.h"
#include "harness/kernel/grading/own_headers.h"
#include "harness/kernel/grading/sandbox.h"
#include "kernels/runtime/team.h"

#include <errno.h>

enum { MOST_JOBS = 128 };

static sf_status choose_sandbox(const command_line *line, bool has_files, bool *is_sandboxed) {
    const char *usual = g_getenv("SYNCFOLD_SANDBOX");
    const char *mode = option_or(line, OPTION_SANDBOX, usual && *usual ? usual : "auto");
    bool is_required = g_str_equal(mode, "require");
    if (!is_required && !g_str_equal(mode, "auto") && !g_str_equal(mode, "off"))
        return sf_fail(SF_INVALID, "%s takes auto, require or off, not '%s'",
                       line->options[OPTION_SANDBOX] ? "--sandbox" : "SYNCFOLD_SANDBOX", mode);
    if (!has_files || g_str_equal(mode, "off"))
        return SF_OK;
    *is_sandboxed = sandbox_prepare() == SF_OK;
    if (*is_sandboxed)
        return SF_OK;
    const char *cause = printable_line(sf_last_error());
    if (is_required)
        return sf_fail(SF_DEVICE_ERROR, "nothing was checked, as there is no sandbox: %s", cause);
    note("there is no sandbox, so a kernel can reach your files and the network: %s", cause);
    return SF_OK;
}

static sf_status check_open_folders(const grading_request *request) {
    for (const char *const *folder = request->open_folders; *folder; folder++)
        for (size_t i = 0; request->count > 1 && i < request->count; i++)
            if (lies_in(request->paths[i], *folder))
                return sf_fail(SF_INVALID,
                               "-I %s would show %s to the other files; keep the common headers "
                               "in a folder of their own",
                               *folder, request->paths[i]);
    return SF_OK;
}

static sf_status parse_grading(const command_line *line, bool has_files, grading_request *request) {
    uint64_t jobs = MIN(sf_team_size(), MOST_JOBS);
    SF_TRY(option_count(line, OPTION_JOBS, 1, MOST_JOBS, &jobs));
    request->jobs = (unsigned)jobs;
    if (line->options[OPTION_JSON] && (request->is_csv || request->count > 1))
        return sf_fail(SF_INVALID, "--json is for one file, and --csv for a table of any number");
    SF_TRY(choose_sandbox(line, has_files, &request->is_sandboxed));
    return request->is_sandboxed ? check_open_folders(request) : SF_OK;
}

// The parser has moved them in front of the operands.
static GStrv option_words(const command_line *line) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **word = line->words; word < line->operands; word++)
        if (word + 1 < line->operands || !g_str_equal(*word, "--"))
            g_strv_builder_add(words, *word);
    return g_strv_builder_end(words);
}

int grade(const command_line *line, double timeout_seconds, check_here *check) {
    g_auto(GStrv) options = option_words(line);
    g_auto(GStrv) folders = g_strsplit(option_or(line, OPTION_INCLUDE, ""), "\n", 0);
    grading_request request = {line->operands,
                               (size_t)line->operand_count,
                               (const char *const *)options,
                               (const char *const *)folders,
                               timeout_seconds,
                               .is_csv = line->options[OPTION_CSV],
                               .has_counts = line->options[OPTION_LIMIT]};
    bool is_class = request.is_csv || request.count > 1;
    // A lone name that is no file is a variant of ours, or an error.
    bool has_files = is_class || g_file_test(*request.paths, G_FILE_TEST_IS_REGULAR);
    sf_status status = parse_grading(line, has_files, &request);
    if (status != SF_OK)
        return exit_code_for(status);
    return is_class || request.is_sandboxed ? check_class(&request) : check(line);
}

int grade_submission(const command_line *line, check_here *check) {
    sandbox_seal();
    program_invocation_name = line->operands[0];
    return check(line);
}

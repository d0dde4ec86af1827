#include "harness/kernel/grading/submission.h"

#include "harness/base/exit_codes.h"
#include "harness/base/support.h"
#include "harness/data/values.h"
#include "harness/kernel/grading/own_headers.h"
#include "harness/kernel/grading/sandbox.h"

#include <errno.h>
#include <sys/stat.h>

// A check keeps its own time, for each kernel and device. This is for one that cannot.
enum { TIMEOUTS_OF_A_CHECK = 30, SECONDS_TO_START = 10 };

static bool shares_its_folder(const grading_request *request, size_t position) {
    g_autofree char *folder = g_path_get_dirname(request->paths[position]);
    for (size_t i = 0; i < request->count; i++)
        if (i != position && lies_in(request->paths[i], folder))
            return true;
    return false;
}

// A folder must never be shown, and a link in a student's archive may lead to the solution.
static sf_status check_is_plain_file(const grading_request *request, const char *path) {
    struct stat facts;
    if ((request->is_csv ? lstat : stat)(path, &facts) != 0)
        return sf_fail(SF_INVALID, "cannot open %s: %s", path, g_strerror(errno));
    if (S_ISLNK(facts.st_mode))
        return sf_fail(SF_INVALID,
                       "%s is a symbolic link, which may lead to another's work; name "
                       "the file itself",
                       path);
    if (!S_ISREG(facts.st_mode))
        return sf_fail(SF_INVALID, "a kernel must be in a regular file, which '%s' is not", path);
    return SF_OK;
}

static sf_status run(const grading_request *request, size_t position, submission_result *result) {
    const char *path = request->paths[position];
    SF_TRY(check_is_plain_file(request, path));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, SUBMISSION_COMMAND, request->is_csv ? "--json" : NULL, NULL);
    g_strv_builder_addv(builder, (const char **)request->options);
    g_strv_builder_add_many(builder, "--", program_invocation_name, path, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    child_request child = {(const char *const *)words,
                           .timeout_seconds =
                               TIMEOUTS_OF_A_CHECK * request->timeout_seconds + SECONDS_TO_START};
    if (!request->is_sandboxed)
        return run_child(&child, &result->child);
    g_strv_builder_addv(builder, (const char **)request->open_folders);
    g_strv_builder_add(builder, path);
    result->withheld =
        add_own_headers(path, shares_its_folder(request, position), request->open_folders, builder);
    g_auto(GStrv) shown = g_strv_builder_end(builder);
    return sandbox_run(child.arguments, (const char *const *)shown, child.timeout_seconds,
                       &result->child);
}

// Whether it ended as `check` does, with a verdict or with a message.
static bool has_spoken(const child_result *child) {
    return child->ending.how == PROCESS_EXITED && child->ending.code <= EXIT_DEVICE_FAILURE &&
           (*child->out || child->ending.code >= EXIT_BAD_INPUT);
}

submission_result check_submission(const grading_request *request, size_t position) {
    submission_result result = {.code = EXIT_DEVICE_FAILURE};
    sf_status status = run(request, position, &result);
    const child_result *child = &result.child;
    if (status != SF_OK) {
        result.code = status == SF_INVALID ? EXIT_BAD_INPUT : EXIT_DEVICE_FAILURE;
        result.trouble = intern(sf_last_error());
    } else if (has_spoken(child)) {
        result.code = child->ending.code;
    } else if (child->ending.how == PROCESS_TIMED_OUT) {
        result.is_late = true;
        result.trouble = "the check did not end, and was stopped";
    } else {
        result.trouble = intern_format("the check ended with no verdict (%s)",
                                       *child->err ? printable_line(g_strstrip(child->err))
                                       : child->ending.how == PROCESS_CRASHED
                                           ? process_cause(child->ending)
                                           : intern_format("code %d", child->ending.code));
    }
    return result;
}

// Runs `reduce` or `rank` under Oclgrind, with the recorder plugged in.
#include "harness/base/child.h"
#include "harness/base/support.h"
#include "harness/cli/commands.h"
#include "harness/kernel/check/findings.h"
#include "harness/kernel/trace/recorder.h"
#include "harness/kernel/trace/trace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 20, MOST_WORDS = 24 };

// It lies in memory, and a child opens it by `path`.
typedef struct {
    FILE *file;
    char path[32];
} shared_file;

static sf_status share_file(shared_file *shared) {
    int descriptor = memfd_create("trace", 0);
    shared->file = descriptor < 0 ? NULL : fdopen(descriptor, "r+");
    snprintf(shared->path, sizeof shared->path, "/proc/self/fd/%d", descriptor);
    return shared->file ? SF_OK : sf_fail(SF_NO_MEMORY, "cannot open a file: %s", strerror(errno));
}

static void add_option(const char **words, const char *name, const char *value) {
    while (*words)
        words++;
    if (value) {
        words[0] = name;
        words[1] = value;
    }
}

static sf_status run_recorded(const char **words, child_result *result) {
    char *folder = executable_folder();
    char *plugin = format_text("%s/plugins/recorder.so", folder);
    const char *oclgrind[] = {"--plugins", plugin, "--data-races", NULL};
    add_option(words, "--device", "opencl:0");
    sf_status status =
        access(plugin, F_OK) == 0
            ? run_child(&(child_request){words, oclgrind, TIMEOUT_SECONDS}, result)
            : sf_fail(SF_UNSUPPORTED, "trace needs its Oclgrind plugin, which was not built: "
                                      "install liboclgrind-dev (make deps), and run make again");
    free(folder);
    free(plugin);
    return status;
}

static sf_status run_reduction(const trace_request *request, child_result *result) {
    shared_file input;
    SF_TRY(share_file(&input));
    // A sum would hide the loss of a 0.
    for (unsigned value = 1; value <= request->size; value++)
        fprintf(input.file, "%u\n", value);
    fflush(input.file);
    short_text group_size;
    snprintf(group_size.text, sizeof group_size.text, "%u", (unsigned)request->group_size);
    const char *words[MOST_WORDS] = {"reduce", "--json", input.path,
                                     request->op->inputs == 2 ? input.path : NULL};
    add_option(words, request->kind == TRACE_VARIANT ? "--variant" : "--kernel-file",
               request->subject);
    add_option(words, "--op", request->op->name);
    add_option(words, "--type",
               request->kind == TRACE_VARIANT ? sf_type_name(request->op->type) : request->type);
    add_option(words, "--group-size", request->group_size ? group_size.text : NULL);
    add_option(words, "--kernel", request->kernel);
    add_option(words, "--items", request->items);
    sf_status status = run_recorded(words, result);
    fclose(input.file);
    return status;
}

static sf_status run_ranking(const trace_request *request, child_result *result) {
    shared_file list;
    SF_TRY(share_file(&list));
    for (size_t node = 0; node < request->size; node++)
        fprintf(list.file, "%d\n", request->next[node]);
    fflush(list.file);
    const char *words[MOST_WORDS] = {"rank", list.path, "--variant", request->subject};
    sf_status status = run_recorded(words, result);
    fclose(list.file);
    return status;
}

static const char *message_of(const child_result *result) {
    static const char prefix[] = "syncfold: ";
    const char *last = result->err;
    for (const char *next = last; (next = strstr(next, prefix)); next++)
        last = next + strlen(prefix);
    return last;
}

static void take_ranks(trace *run, char *printed) {
    run->ranks = allocate(run->request.size, sizeof *run->ranks);
    for (size_t node = 0; node < run->request.size; node++)
        run->ranks[node] = (unsigned)strtoul(printed, &printed, 10);
    run->outcome = format_text("the ranks are right");
}

// The child's JSON comes last, after whatever the kernel has printed.
static void take_result(trace *run, const char *printed) {
    json_t *answer = NULL;
    for (size_t start = strlen(printed); start > 0 && !answer; start--)
        if (printed[start - 1] == '{')
            answer = json_loads(printed + start - 1, 0, NULL);
    const char *text = json_string_value(json_object_get(answer, "text"));
    run->outcome =
        text ? format_text("the result, %s, is right", text) : format_text("the result is right");
    json_decref(answer);
}

// An error of a kind that `check` does not know stays in the recorder's words.
static void take_finding(trace *run, const char *log) {
    finding_list list = findings_from_oclgrind(log);
    if (list.count == 0)
        return;
    const finding *first = &list.items[0];
    free(run->finding);
    if (run->request.kind != TRACE_KERNEL_FILE || !first->line)
        run->finding = format_text("%s", first->detail);
    else if (first->other_line)
        run->finding =
            format_text("lines %u and %u: %s", first->line, first->other_line, first->detail);
    else
        run->finding = format_text("line %u: %s", first->line, first->detail);
}

// A wrong result is a trace like any other.
static sf_status take_outcome(trace *run, const child_result *result) {
    const char *subject = run->request.subject;
    if (result->ending == CHILD_TIMED_OUT)
        return sf_fail(SF_INVALID, "%s did not end within %d s", subject, TIMEOUT_SECONDS);
    if (result->ending == CHILD_CRASHED)
        return sf_fail(SF_DEVICE_ERROR, "%s crashed Oclgrind: %s", subject,
                       strsignal(result->code));
    if (result->code == RECORDER_FULL)
        return sf_fail(SF_INVALID, "%s went past the limit of %d accesses and barriers", subject,
                       RECORDER_MOST_LINES);
    const char *message = message_of(result);
    int length = (int)strlen(message) - (*message != '\0');
    if (result->code == EXIT_WRONG)
        run->outcome = format_text("%.*s", (int)strcspn(message, "\n"), message);
    else if (result->code != EXIT_FINE)
        return sf_fail(result->code == EXIT_BAD_INPUT ? SF_INVALID : SF_DEVICE_ERROR, "%.*s",
                       length, message);
    else if (run->request.kind == TRACE_RANKING)
        take_ranks(run, result->out);
    else
        take_result(run, result->out);
    return SF_OK;
}

sf_status trace_run(trace *run) {
    shared_file recording;
    SF_TRY(share_file(&recording));
    setenv(RECORDER_VARIABLE, recording.path, 1);
    char *width = format_text("%u", (unsigned)run->request.warp_width);
    setenv("SYNCFOLD_OCLGRIND_WARP", width, 1);
    free(width);
    child_result result = {0};
    sf_status status = run->request.kind == TRACE_RANKING ? run_ranking(&run->request, &result)
                                                          : run_reduction(&run->request, &result);
    if (status == SF_OK)
        status = take_outcome(run, &result);
    if (status == SF_OK) {
        trace_read_recording(run, recording.file);
        take_finding(run, result.log);
    }
    child_result_release(&result);
    fclose(recording.file);
    SF_TRY(status);
    if (run->access_count == 0)
        return sf_fail(SF_INVALID, "%s made no access to a device's memory: nothing to trace",
                       run->request.subject);
    trace_find_links(run);
    trace_find_steps(run);
    trace_count(run);
    return SF_OK;
}

void trace_release(trace *run) {
    free(run->outcome);
    free(run->finding);
    free(run->ranks);
    free(run->arrays);
    free(run->accesses);
    for (size_t i = 0; i < run->launch_count; i++)
        free(run->launches[i].diverges);
    free(run->launches);
    free(run->steps);
}

// Runs `reduce`, `scan` or `rank` in a child process, with the recorder of its device.
#include "harness/base/child.h"
#include "harness/base/exit_codes.h"
#include "harness/base/support.h"
#include "harness/kernel/findings.h"
#include "harness/kernel/trace/recorder.h"
#include "harness/kernel/trace/trace.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 20 };

static sf_status run_recorded(const trace_request *request, GStrvBuilder *words, const char *input,
                              child_result *result) {
    g_autofree char *folder = executable_folder();
    g_autofree char *plugin = g_build_filename(folder, "plugins", "recorder.so", NULL);
    if (!request->on_sim && access(plugin, F_OK) != 0)
        return sf_fail(SF_UNSUPPORTED,
                       "trace needs its Oclgrind plugin, which was not built: "
                       "install liboclgrind-dev (make deps), and run make again%s",
                       request->kind == TRACE_KERNEL_FILE ? "" : "; or add --device sim");
    const char *oclgrind[] = {"--plugins", plugin, "--data-races", NULL};
    child_add_option(words, "--device", request->on_sim ? "sim" : "opencl:0");
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    return run_child(&(child_request){(const char *const *)arguments,
                                      request->on_sim ? NULL : oclgrind, TIMEOUT_SECONDS,
                                      .input = input},
                     result);
}

static sf_status run_on_numbers(const trace_request *request, child_result *result) {
    g_autoptr(GString) input = g_string_new("");
    // A sum would hide the loss of a 0.
    for (unsigned value = 1; value <= request->size; value++)
        g_string_append_printf(input, "%u\n", value);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (request->is_scan)
        g_strv_builder_add_many(words, "scan", "--items=1", CHILD_INPUT_PATH, NULL);
    else
        g_strv_builder_add_many(words, "reduce", "--json", CHILD_INPUT_PATH,
                                request->op->inputs == 2 ? CHILD_INPUT_PATH : NULL, NULL);
    child_add_option(words, request->kind == TRACE_VARIANT ? "--variant" : "--kernel-file",
                     request->subject);
    child_add_option(words, "--op", request->op->name);
    child_add_option(words, "--type",
                     request->kind == TRACE_VARIANT ? sf_type_name(request->op->type)
                                                    : request->type);
    child_add_option(words, "--group-size", intern_format("%u", (unsigned)request->group_size));
    child_add_option(words, "--kernel", request->kernel);
    child_add_option(words, "--items", request->items);
    return run_recorded(request, words, input->str, result);
}

static sf_status run_ranking(const trace_request *request, child_result *result) {
    g_autoptr(GString) list = g_string_new("");
    for (size_t node = 0; node < request->size; node++)
        g_string_append_printf(list, "%d\n", request->next[node]);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "rank", CHILD_INPUT_PATH, "--variant", request->subject, NULL);
    return run_recorded(request, words, list->str, result);
}

static const char *message_of(const child_result *result) {
    static const char prefix[] = "syncfold: ";
    const char *last = g_strrstr(result->err, prefix);
    return last ? last + strlen(prefix) : result->err;
}

static void take_ranks(trace *run, char *printed) {
    run->ranks = g_new(unsigned, run->request.size);
    for (size_t node = 0; node < run->request.size; node++)
        run->ranks[node] = (unsigned)strtoul(printed, &printed, 10);
    run->outcome = "the ranks are right";
}

static void take_sums(trace *run, char *printed) {
    double sum = 0;
    for (unsigned value = 1; value <= run->request.size; value++) {
        double result = strtod(printed, &printed);
        if (result != (sum += value)) {
            run->outcome =
                intern_format("result %u is %g, but should be %g", value - 1, result, sum);
            return;
        }
    }
    run->outcome = intern_format("the running sums, up to %g, are right", sum);
}

// The child's JSON comes last, after whatever the kernel has printed.
static void take_result(trace *run, const char *printed) {
    json_auto_t *answer = NULL;
    for (size_t start = strlen(printed); start > 0 && !answer; start--)
        if (printed[start - 1] == '{')
            answer = json_loads(printed + start - 1, 0, NULL);
    const char *text = json_string_value(json_object_get(answer, "text"));
    run->outcome = text ? intern_format("the result, %s, is right", text) : "the result is right";
}

// An error of a kind that `check` does not know stays in the recorder's words.
static void take_finding(trace *run, const char *log) {
    finding_list list = findings_from_oclgrind(log);
    if (list.count == 0)
        return;
    const finding *first = &list.items[0];
    run->finding = trace_finding_text(run->request.kind == TRACE_KERNEL_FILE ? first->line : 0,
                                      first->other_line, first->detail);
}

// A wrong result is a trace like any other.
static sf_status take_outcome(trace *run, const child_result *result) {
    const char *subject = run->request.subject, *device = trace_device_name(&run->request);
    if (result->ending.how == PROCESS_TIMED_OUT)
        return sf_fail(SF_INVALID, "%s did not end within %d s", subject, TIMEOUT_SECONDS);
    if (process_was_stopped(result->ending))
        return sf_fail(SF_DEVICE_ERROR, "%s was stopped: %s", device,
                       process_cause(result->ending));
    if (result->ending.how == PROCESS_CRASHED)
        return sf_fail(SF_DEVICE_ERROR, "%s crashed %s: %s", subject, device,
                       strsignal(result->ending.code));
    if (result->ending.code == RECORDER_FULL)
        return sf_fail(SF_INVALID, "%s went past the limit of %d accesses and barriers", subject,
                       RECORDER_MOST_LINES);
    const char *message = message_of(result);
    int length = (int)strlen(message) - (*message != '\0');
    if (result->ending.code == EXIT_WRONG)
        run->outcome = intern_format("%.*s", (int)strcspn(message, "\n"), message);
    else if (result->ending.code != EXIT_FINE && run->request.on_sim && run->finding)
        run->outcome = "the kernel could not go on";
    else if (result->ending.code != EXIT_FINE)
        return sf_fail(result->ending.code == EXIT_BAD_INPUT ? SF_INVALID : SF_DEVICE_ERROR, "%.*s",
                       length, message);
    else if (run->request.kind == TRACE_RANKING)
        take_ranks(run, result->out);
    else if (run->request.is_scan)
        take_sums(run, result->out);
    else
        take_result(run, result->out);
    return SF_OK;
}

sf_status trace_run(trace *run) {
    setenv(RECORDER_VARIABLE, CHILD_RECORD_PATH, 1);
    setenv("SYNCFOLD_OCLGRIND_WARP", intern_format("%u", (unsigned)run->request.warp_width), 1);
    g_auto(child_result) result = {0};
    SF_TRY(run->request.kind == TRACE_RANKING ? run_ranking(&run->request, &result)
                                              : run_on_numbers(&run->request, &result));
    char *report = run->request.is_scan ? strstr(result.record, "launch report_scan") : NULL;
    if (report) // it only tidies up
        *report = '\0';
    trace_read_recording(run, result.record);
    SF_TRY(take_outcome(run, &result));
    take_finding(run, result.log);
    if (run->access_count == 0 && run->request.on_sim && run->finding)
        return sf_fail(SF_INVALID, "%s stopped before it made any access to trace: %s",
                       run->request.subject, run->finding);
    if (run->access_count == 0)
        return sf_fail(SF_INVALID, "%s made no access to a device's memory: nothing to trace",
                       run->request.subject);
    trace_read_sources(run);
    trace_gather_stretches(run);
    trace_find_links(run);
    trace_find_steps(run);
    trace_count(run);
    return SF_OK;
}

void trace_release(trace *run) {
    g_clear_pointer(&run->sources, g_hash_table_unref);
    g_free(run->ranks);
    g_free(run->arrays);
    g_free(run->accesses);
    for (size_t i = 0; i < run->launch_count; i++)
        g_free(run->launches[i].passed);
    g_free(run->launches);
    g_free(run->steps);
}

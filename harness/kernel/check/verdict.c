#include "harness/kernel/check/verdict.h"

#include "harness/base/child.h"
#include "harness/base/shortage.h"
#include "harness/base/support.h"
#include "harness/kernel/check/command_words.h"
#include "harness/kernel/findings.h"
#include "harness/kernel/check/trials.h"

#include <ctype.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT = 1, MOST_WORDS = 32, LARGEST_WATCHED_SIZE = 1 << 16, SECONDS_AFTER_A_HANG = 5 };

typedef struct {
    child_result child;
    json_t *facts; // as trials.h lists them
} trial_run;

typedef struct {
    const check_request *request;
    trial_run on_device;
    trial_run watched;
    finding_list findings;
    json_t *unchecked; // why races were not checked; NULL if they were
} inquiry;

static const json_t *fact(const trial_run *run, const char *name) {
    return json_object_get(run->facts, name);
}

// Takes the words over.
static sf_status run_in_child(const char *mode, const char *const *oclgrind, json_t *words,
                              double timeout_seconds, trial_run *run) {
    const char *arguments[MOST_WORDS] = {TRIALS_COMMAND, mode};
    for (size_t i = 0; i < json_array_size(words); i++)
        arguments[i + 2] = json_string_value(json_array_get(words, i));
    sf_status status = run_child(
        &(child_request){arguments, oclgrind, .timeout_seconds = timeout_seconds}, &run->child);
    json_decref(words);
    run->facts = json_object();
    for (char *rest = run->child.out; rest;)
        json_object_update_new(run->facts, json_loads(strsep(&rest, "\n"), 0, NULL));
    return status;
}

static bool has_hung(const trial_run *run) {
    return run->child.ending.how == PROCESS_TIMED_OUT && !fact(run, "runs");
}

static void trial_run_release(trial_run *run) {
    child_result_release(&run->child);
    json_decref(run->facts);
}

// A runtime that lacks disk or memory often says so with its last words. NULL if it did not.
static char *complaint_of(const trial_run *run) {
    g_auto(GStrv) parts = g_regex_split_simple(
        "(\\N*(?:bad_alloc|out of (?:host )?memory|not enough memory|cannot allocate memory|"
        "no space left|quota exceeded|file too large)\\N*)",
        run->child.err, G_REGEX_RAW | G_REGEX_CASELESS, 0);
    return g_strv_length(parts) > 1 ? g_strstrip(g_strdup(parts[1])) : NULL;
}

// Before a crash is held against the kernel, the machine must show that it can run one at that
// size.
static sf_status check_machine(const check_request *request, const char *const *oclgrind,
                               const trial_run *run) {
    const char *device = oclgrind ? "Oclgrind" : request->device;
    if (fact(run, "runs") || fact(run, "rejected") || has_hung(run))
        return SF_OK;
    g_autofree char *complaint = complaint_of(run);
    if (complaint || process_was_stopped(run->child.ending))
        return sf_fail(SF_DEVICE_ERROR, "no verdict, as %s could not go on (%s)", device,
                       complaint ? complaint : process_cause(run->child.ending));
    if (oclgrind && !memory_ulimit()) // it needs no disk, and has many limits of its own
        return SF_OK;
    uint64_t size = count_field(fact(run, "trying"), "size");
    trial_run control = {0};
    sf_status status =
        run_in_child(TRIALS_CONTROL, oclgrind,
                     check_words(request, oclgrind ? "opencl:0" : device, size ? size : 1, 1),
                     request->timeout_seconds, &control);
    if (status == SF_OK && !fact(&control, "runs") && !has_hung(&control))
        status = sf_fail(SF_DEVICE_ERROR, "no verdict, as %s fails on a sound kernel too", device);
    trial_run_release(&control);
    return status;
}

static json_t *why_unfinished(const trial_run *watched, const finding_list *findings) {
    if (*findings->trouble)
        return reason_json(findings->trouble);
    if (fact(watched, "runs"))
        return NULL;
    if (fact(watched, "rejected")) {
        finding_list errors = findings_from_compiler(text_field(watched->facts, "rejected"));
        return json_sprintf("its compiler, for OpenCL 1.2, refuses line %u: %s",
                            errors.items[0].line, errors.items[0].detail);
    }
    if (fact(watched, "refused"))
        return json_string(text_field(fact(watched, "refused"), "message"));
    if (fact(watched, "fault"))
        return json_string(text_field(watched->facts, "fault"));
    return json_string(has_hung(watched) ? "it ran out of time" : "it crashed");
}

static sf_status watch(inquiry *job) {
    static const char *const options[] = {"--data-races", "--uninitialized", "--num-threads", "1",
                                          NULL};
    const check_request *request = job->request;
    if (strcmp(kernel_file_backend(&request->file), "opencl") != 0) {
        job->unchecked = json_string("Oclgrind runs only OpenCL kernels");
        return SF_OK;
    }
    // It may still explain a hang, such as one at a barrier, but most hang there as well.
    double seconds = has_hung(&job->on_device)
                         ? fmin(request->timeout_seconds, SECONDS_AFTER_A_HANG)
                         : request->timeout_seconds;
    uint64_t size = request->size <= LARGEST_WATCHED_SIZE ? request->size : 0;
    sf_status status =
        run_in_child(TRIALS_WATCHED, options, check_words(request, "opencl:0", size, request->seed),
                     seconds, &job->watched);
    if (status == SF_UNSUPPORTED) {
        job->unchecked = reason_json(sf_last_error());
        return SF_OK;
    }
    SF_TRY(status);
    SF_TRY(check_machine(request, options, &job->watched));
    job->findings = findings_from_oclgrind(job->watched.child.log);
    json_t *cause = why_unfinished(&job->watched, &job->findings);
    if (cause)
        job->unchecked =
            json_sprintf("Oclgrind could not run the kernel: %s", json_string_value(cause));
    json_decref(cause);
    return SF_OK;
}

static json_t *place_json(const kernel_file *file, unsigned line) {
    char *text = kernel_file_line(file, line);
    json_t *place = json_pack("{s:i, s:o}", "line", line, "text", reason_json(text));
    free(text);
    return place;
}

// The line is shown in ASCII, and many such characters look like ASCII anyway.
static const char *explanation_of(const kernel_file *file, const finding *found) {
    char *text = kernel_file_line(file, found->line);
    bool is_ascii = true;
    for (const char *letter = text; *letter; letter++)
        is_ascii &= isascii(*letter) != 0;
    free(text);
    return is_ascii || found->kind != FINDING_COMPILE_ERROR
               ? found->explanation
               : "This line has a character that is not ASCII, such as a no-break space or a long "
                 "dash copied from a slide.";
}

static json_t *findings_json(const inquiry *job) {
    const finding_list *list = &job->findings;
    json_t *all = json_array();
    // An undefined value spreads, and any other fault makes one, so only its first use is news.
    bool hides_uninitialized = findings_include(list, FINDING_BAD_ACCESS) ||
                               findings_include(list, FINDING_RACE) ||
                               findings_include(list, FINDING_DIVERGENT_BARRIER);
    for (const finding *found = list->items; found < list->items + list->count; found++) {
        if (found->kind == FINDING_UNINITIALIZED_READ && hides_uninitialized)
            continue;
        hides_uninitialized = true;
        json_t *places = json_array();
        if (found->line)
            json_array_append_new(places, place_json(&job->request->file, found->line));
        if (found->other_line)
            json_array_append_new(places, place_json(&job->request->file, found->other_line));
        json_array_append_new(all, json_pack("{s:s, s:o, s:o, s:s}", "kind",
                                             finding_kind_name(found->kind), "places", places,
                                             "detail", reason_json(found->detail), "explanation",
                                             explanation_of(&job->request->file, found)));
    }
    return all;
}

static json_t *stopped_run(const trial_run *run, json_t *explanation) {
    const json_t *trying = fact(run, "trying");
    return json_pack("{s:O?, s:O?, s:n, s:n, s:n, s:o}", "size", json_object_get(trying, "size"),
                     "seed", json_object_get(trying, "seed"), "expected", "actual", "input",
                     "explanation", explanation);
}

static json_t *explain_hang(const inquiry *job) {
    return json_sprintf(fact(&job->on_device, "trying")
                            ? "The runs did not end within %g s. Look for a loop whose condition "
                              "stays true, or a barrier that some work-items never reach. On a "
                              "slow machine, raise --timeout."
                            : "The compiler did not end within %g s; raise --timeout.",
                        job->request->timeout_seconds);
}

static json_t *explain_crash(const trial_run *run) {
    const char *cause = run->child.ending.how == PROCESS_CRASHED ? strsignal(run->child.ending.code)
                                                                 : "the process ended early";
    return json_sprintf("The %s crashed (%s). The usual causes are an index far outside a buffer, "
                        "and a barrier that only some work-items reach.",
                        fact(run, "trying") ? "kernel" : "compiler",
                        fact(run, "fault") ? text_field(run->facts, "fault") : cause);
}

static json_t *with_device(const trial_run *run, json_t *failure) {
    json_object_set_new(failure, "device", json_string(text_field(fact(run, "device"), "name")));
    return failure;
}

static const char *decide(const inquiry *job, json_t **failure) {
    const trial_run *run = &job->on_device;
    if (fact(run, "rejected"))
        return "compile-error";
    if (fact(run, "wrong")) {
        *failure = with_device(run, json_deep_copy(fact(run, "wrong")));
        if (job->findings.count && field_is(*failure, "explanation", GENERAL_ADVICE))
            json_object_set_new(*failure, "explanation",
                                json_string("Start with what Oclgrind found."));
        return "wrong";
    }
    if (!fact(run, "runs")) {
        json_t *explanation = has_hung(run) ? explain_hang(job) : explain_crash(run);
        *failure = with_device(run, stopped_run(run, explanation));
        return has_hung(run) ? "timeout" : "crash";
    }
    if (job->findings.count)
        return "unsafe";
    if (job->unchecked || !fact(&job->watched, "wrong"))
        return "pass";
    *failure = with_device(&job->watched, json_deep_copy(fact(&job->watched, "wrong")));
    return "wrong";
}

// JSON cannot hold a file's name that is not UTF-8.
static json_t *path_json(const char *text) {
    json_t *value = json_string(text);
    return value ? value : reason_json(text);
}

static json_t *verdict_json(const inquiry *job) {
    const check_request *request = job->request;
    const json_t *facts = job->on_device.facts;
    const json_t *built = fact(&job->on_device, "built");
    json_t *failure = NULL;
    const char *verdict = decide(job, &failure);
    bool has_passed = strcmp(verdict, "pass") == 0;
    uint64_t size = count_field(failure, "size");
    char *replay = size ? replay_command(request, size, (uint32_t)count_field(failure, "seed"))
                        : replay_command(request, request->size, request->seed);
    json_t *result =
        json_pack("{s:i, s:s, s:b, s:o, s:O?, s:s, s:O?, s:O?, s:i, s:O?, s:O?}", "format", FORMAT,
                  "verdict", verdict, "passed", has_passed, "file", path_json(request->path),
                  "kernel", json_object_get(built, "kernel"), "op", request->op->name, "type",
                  json_object_get(built, "type"), "group_size",
                  json_object_get(built, "group_size"), "items", request->file.items, "device",
                  json_object_get(facts, "device"), "runs", json_object_get(facts, "runs"));
    json_object_update_new(result,
                           json_pack("{s:o?, s:o, s:b, s:O?, s:O?, s:o?}", "failure", failure,
                                     "findings", findings_json(job), "races_checked",
                                     !job->unchecked, "races_unchecked_reason", job->unchecked,
                                     "compiler_log", json_object_get(facts, "rejected"), "replay",
                                     has_passed ? NULL : path_json(replay)));
    free(replay);
    return result;
}

static sf_status inquire(inquiry *job, json_t **verdict) {
    const check_request *request = job->request;
    trial_run *run = &job->on_device;
    SF_TRY(run_in_child(TRIALS_ON_DEVICE, NULL,
                        check_words(request, request->device, request->size, request->seed),
                        request->timeout_seconds, run));
    const json_t *refusal = fact(run, "refused");
    if (refusal)
        return sf_fail(count_field(refusal, "status"), "%s", text_field(refusal, "message"));
    if (!fact(run, "device"))
        return sf_fail(SF_DEVICE_ERROR, "the driver %s while it opened %s",
                       has_hung(run) ? "ran out of time" : "crashed", request->device);
    SF_TRY(check_machine(request, NULL, run));
    if (fact(run, "rejected")) {
        job->findings = findings_from_compiler(text_field(run->facts, "rejected"));
        job->unchecked = json_string("the kernel does not compile");
    } else {
        SF_TRY(watch(job));
    }
    *verdict = verdict_json(job);
    return SF_OK;
}

sf_status check_kernel(const check_request *request, json_t **verdict) {
    inquiry job = {.request = request};
    sf_status status = inquire(&job, verdict);
    trial_run_release(&job.on_device);
    trial_run_release(&job.watched);
    json_decref(job.unchecked);
    return status;
}

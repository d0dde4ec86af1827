#include "harness/kernel/check/verdict.h"

#include "harness/base/shortage.h"
#include "harness/base/support.h"
#include "harness/data/values.h"

#include <math.h>
#include <string.h>

enum { LARGEST_WATCHED_SIZE = 1 << 16, SECONDS_AFTER_A_HANG = 5 };

static const char GENERAL_ADVICE[] =
    "Every order of operations gives the same result on this input, so rounding is not the cause. "
    "Look for a lost or doubled element, a narrower type, an output slot that is added to but "
    "never set, or another operator than --op names.";
static const char NOT_ASCII[] = "This line has a character that is not ASCII, such as a no-break "
                                "space or a long dash copied from a slide.";

typedef struct {
    trials_report report;
    const char *message;
    process_ending ending;
    const char *complaint; // of a lack of disk or memory; may be NULL
    finding_list findings; // Oclgrind's
} trial_run;

// A runtime that lacks disk or memory often says so with its last words.
static const char *complaint_in(const char *words) {
    g_auto(GStrv) parts = g_regex_split_simple(
        "(?m)^(\\N*(?:bad_alloc|out of (?:host )?memory|not enough memory|cannot allocate memory|"
        "no space left|quota exceeded|file too large)\\N*)",
        words, G_REGEX_RAW | G_REGEX_CASELESS, 0);
    return g_strv_length(parts) > 1 ? intern(g_strstrip(parts[1])) : NULL;
}

static sf_status run_in_child(check_request request, const char *mode, bool is_watched,
                              trial_run *run) {
    static const char *const oclgrind[] = {"--data-races", "--uninitialized", "--num-threads", "1",
                                           NULL};
    if (is_watched)
        request.device = "opencl:0";
    request.has_device = true;
    g_auto(GStrv) words = check_arguments(&request, TRIALS_COMMAND, mode);
    g_auto(child_result) child = {0};
    SF_TRY(run_child(&(child_request){(const char *const *)words, is_watched ? oclgrind : NULL,
                                      .timeout_seconds = request.timeout_seconds},
                     &child));
    run->message = read_trials_report(&child, &run->report);
    run->ending = child.ending;
    run->complaint = complaint_in(child.err);
    run->findings = findings_from_oclgrind(child.log);
    return SF_OK;
}

static bool has_finished(const trial_run *run) { return run->report.ending == TRIALS_FINISHED; }

static bool has_hung(const trial_run *run) {
    return run->ending.how == PROCESS_TIMED_OUT && !has_finished(run);
}

// Before a crash is held against the kernel, the machine must show that it can run one at that
// size.
static sf_status check_machine(check_request request, bool is_watched, const trial_run *run) {
    const char *device = is_watched ? "Oclgrind" : request.device;
    if (has_finished(run) || run->report.ending == TRIALS_REJECTED || has_hung(run))
        return SF_OK;
    if (run->complaint || process_was_stopped(run->ending))
        return sf_fail(SF_DEVICE_ERROR, "no verdict, as %s could not go on (%s)", device,
                       run->complaint ? run->complaint : process_cause(run->ending));
    if (is_watched && !memory_ulimit()) // it needs no disk, and has many limits of its own
        return SF_OK;
    request.size = MAX(run->report.latest.size, 1);
    request.seed = 1;
    trial_run control = {0};
    SF_TRY(run_in_child(request, TRIALS_CONTROL, is_watched, &control));
    if (!has_finished(&control) && !has_hung(&control))
        return sf_fail(SF_DEVICE_ERROR, "no verdict, as %s fails on a sound kernel too", device);
    return SF_OK;
}

static const char *why_unfinished(const trial_run *watched) {
    if (*watched->findings.trouble)
        return printable_line(watched->findings.trouble);
    if (has_finished(watched))
        return NULL;
    if (watched->report.ending == TRIALS_REJECTED) {
        finding_list errors = findings_from_compiler(watched->message);
        return intern_format("its compiler, for OpenCL 1.2, refuses line %u: %s",
                             errors.items[0].line, errors.items[0].detail);
    }
    if (watched->report.ending != TRIALS_UNFINISHED)
        return watched->message;
    return has_hung(watched) ? "it ran out of time" : "it crashed";
}

static sf_status watch(check_verdict *verdict, const trial_run *on_device, trial_run *watched) {
    check_request request = *verdict->request;
    if (!g_str_equal(kernel_file_backend(&request.file), "opencl")) {
        verdict->unchecked = "Oclgrind runs only OpenCL kernels";
        return SF_OK;
    }
    // It may still explain a hang, such as one at a barrier, but most hang there as well.
    if (has_hung(on_device))
        request.timeout_seconds = fmin(request.timeout_seconds, SECONDS_AFTER_A_HANG);
    if (request.size > LARGEST_WATCHED_SIZE)
        request.size = 0;
    sf_status status = run_in_child(request, TRIALS_WATCHED, true, watched);
    if (status == SF_UNSUPPORTED) {
        verdict->unchecked = printable_line(sf_last_error());
        return SF_OK;
    }
    SF_TRY(status);
    SF_TRY(check_machine(*verdict->request, true, watched));
    const char *cause = why_unfinished(watched);
    if (cause)
        verdict->unchecked = intern_format("Oclgrind could not run the kernel: %s", cause);
    return SF_OK;
}

static void take_findings(check_verdict *verdict, const finding_list *list) {
    // An undefined value spreads, and any other fault makes one, so only its first use is news.
    bool hides_uninitialized = findings_include(list, FINDING_BAD_ACCESS) ||
                               findings_include(list, FINDING_RACE) ||
                               findings_include(list, FINDING_DIVERGENT_BARRIER);
    for (size_t i = 0; i < list->count; i++) {
        finding found = list->items[i];
        if (found.kind == FINDING_UNINITIALIZED_READ && hides_uninitialized)
            continue;
        hides_uninitialized = true;
        // The line is shown in ASCII, and many such characters look like ASCII anyway.
        if (found.kind == FINDING_COMPILE_ERROR &&
            !g_str_is_ascii(kernel_file_line(&verdict->request->file, found.line)))
            found.explanation = NOT_ASCII;
        verdict->findings.items[verdict->findings.count++] = found;
    }
}

static const char *explain_wrong(const check_verdict *verdict, const trial *wrong) {
    if (*wrong->cause)
        return intern(wrong->cause);
    return verdict->findings.count ? "Start with what Oclgrind found." : GENERAL_ADVICE;
}

static const char *explain_hang(const check_request *request, const trial_run *run) {
    return intern_format(run->report.runs
                             ? "The runs did not end within %g s. Look for a loop whose condition "
                               "stays true, or a barrier that some work-items never reach. On a "
                               "slow machine, raise --timeout."
                             : "The compiler did not end within %g s; raise --timeout.",
                         request->timeout_seconds);
}

static const char *explain_crash(const trial_run *run) {
    const char *cause = run->ending.how == PROCESS_CRASHED ? strsignal(run->ending.code)
                                                           : "the process ended early";
    return intern_format("The %s crashed (%s). The usual causes are an index far outside a buffer, "
                         "and a barrier that only some work-items reach.",
                         run->report.runs ? "kernel" : "compiler",
                         run->report.ending == TRIALS_FAULTED ? run->message : cause);
}

// For a run that was wrong or did not finish.
static void take_failure(check_verdict *verdict, const trial_run *run) {
    const trials_report *report = &run->report;
    verdict->failure.device = intern(report->device_name);
    verdict->failure.trial = report->wrong.size ? report->wrong : report->latest;
    if (report->wrong.size) {
        verdict->kind = VERDICT_WRONG;
        verdict->failure.explanation = explain_wrong(verdict, &report->wrong);
    } else if (has_hung(run)) {
        verdict->kind = VERDICT_TIMEOUT;
        verdict->failure.explanation = explain_hang(verdict->request, run);
    } else {
        verdict->kind = VERDICT_CRASH;
        verdict->failure.explanation = explain_crash(run);
    }
}

static void judge_rejection(check_verdict *verdict, const char *log) {
    finding_list errors = findings_from_compiler(log);
    take_findings(verdict, &errors);
    verdict->kind = VERDICT_COMPILE_ERROR;
    verdict->unchecked = "the kernel does not compile";
    verdict->compiler_log = log;
}

static sf_status judge_runs(check_verdict *verdict, const trial_run *on_device) {
    trial_run watched = {0};
    SF_TRY(watch(verdict, on_device, &watched));
    take_findings(verdict, &watched.findings);
    if (on_device->report.wrong.size || !has_finished(on_device))
        take_failure(verdict, on_device);
    else if (verdict->findings.count)
        verdict->kind = VERDICT_UNSAFE;
    else if (!verdict->unchecked && watched.report.wrong.size)
        take_failure(verdict, &watched);
    return SF_OK;
}

static const char *replay_of(const check_verdict *verdict) {
    check_request request = *verdict->request;
    if (verdict->failure.trial.size) {
        request.size = verdict->failure.trial.size;
        request.seed = verdict->failure.trial.seed;
    }
    return replay_command(&request);
}

sf_status check_kernel(const check_request *request, check_verdict *verdict) {
    trial_run run = {0};
    SF_TRY(run_in_child(*request, TRIALS_ON_DEVICE, false, &run));
    if (run.report.ending == TRIALS_REFUSED)
        return sf_fail(run.report.status, "%s", run.message);
    if (!*run.report.device_id)
        return sf_fail(SF_DEVICE_ERROR, "the driver %s while it opened %s",
                       has_hung(&run) ? "ran out of time" : "crashed", request->device);
    SF_TRY(check_machine(*request, false, &run));
    *verdict = (check_verdict){VERDICT_PASS, request, .on_device = run.report};
    if (run.report.ending == TRIALS_REJECTED)
        judge_rejection(verdict, run.message);
    else
        SF_TRY(judge_runs(verdict, &run));
    if (verdict->kind != VERDICT_PASS)
        verdict->replay = replay_of(verdict);
    return SF_OK;
}

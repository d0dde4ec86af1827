#include "harness/kernel/check/verdict.h"

#include "harness/base/shortage.h"
#include "harness/base/support.h"
#include "harness/data/values.h"
#include "harness/kernel/limits/counting.h"

#include <math.h>
#include <string.h>

enum { LARGEST_WATCHED_SIZE = 1 << 16, SECONDS_AFTER_A_HANG = 5 };

static const char GENERAL_ADVICE[] =
    "Every order of operations gives the same result on this input, so rounding is not the cause. "
    "Look for a lost or doubled element, a narrower type, an output slot that is added to but "
    "never set, or another operator than --op names.";
static const char NOT_ASCII[] = "This line has a character that is not ASCII, such as a no-break "
                                "space or a long dash copied from a slide.";
static const char RIGHT_IN_LOCK_STEP[] =
    "With each warp in lock-step, as before Volta, the results here are right: that is why this "
    "idiom once worked.";

typedef struct {
    trials_report report;
    const char *message;
    process_ending ending;
    const char *complaint; // of a lack of disk or memory; may be NULL
    finding_list findings; // the watcher's
} trial_run;

static bool is_cuda(const check_request *request) {
    return request->is_variant || g_str_equal(kernel_file_backend(&request->file), "cuda");
}

static const char *watcher_of(const check_request *request) {
    return is_cuda(request) ? "the simulated GPU" : "Oclgrind";
}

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
    bool uses_oclgrind = is_watched && !is_cuda(&request);
    if (is_watched) {
        request.device = uses_oclgrind ? "opencl:0" : "sim";
        request.has_device = true;
    }
    g_auto(GStrv) words = check_arguments(&request, TRIALS_COMMAND, mode);
    const char *const *options =
        g_str_equal(mode, TRIALS_COUNTED) ? counting_oclgrind_options() : oclgrind;
    g_auto(child_result) child = {0};
    SF_TRY(run_child(&(child_request){(const char *const *)words, uses_oclgrind ? options : NULL,
                                      .timeout_seconds = request.timeout_seconds},
                     &child));
    run->findings = findings_from_oclgrind(child.log);
    run->message = read_trials_report(&child, &run->report, &run->findings);
    run->ending = child.ending;
    run->complaint = complaint_in(child.err);
    return SF_OK;
}

static bool has_finished(const trial_run *run) { return run->report.ending == TRIALS_FINISHED; }

static bool has_hung(const trial_run *run) {
    return run->ending.how == PROCESS_TIMED_OUT && !has_finished(run);
}

// The finding after which the simulated GPU could not go on; NULL if there is none.
static const finding *stopping_finding(const trial_run *run) {
    if (!run->report.is_on_sim || run->report.ending != TRIALS_FAULTED || !run->findings.count)
        return NULL;
    const finding *last = &run->findings.items[run->findings.count - 1];
    bool is_fatal = last->kind == FINDING_BAD_ACCESS || last->kind == FINDING_DEADLOCK ||
                    last->kind == FINDING_BAD_MASK;
    return is_fatal && !last->may_be_harmless ? last : NULL;
}

// Before a crash is held against the kernel, the machine must show that it can run one at that
// size.
static sf_status check_machine(check_request request, bool is_watched, const trial_run *run) {
    const char *device = is_watched ? watcher_of(&request) : run->report.device_id;
    if (has_finished(run) || run->report.ending == TRIALS_REJECTED || has_hung(run) ||
        stopping_finding(run))
        return SF_OK;
    if (run->complaint || process_was_stopped(run->ending))
        return sf_fail(SF_DEVICE_ERROR, "no verdict, as %s could not go on (%s)", device,
                       run->complaint ? run->complaint : process_cause(run->ending));
    if (is_watched && !memory_ulimit()) // it needs no disk, and has many limits of its own
        return SF_OK;
    if (request.is_variant && run->findings.count)
        return SF_OK;
    if (request.is_variant)
        return sf_fail(SF_DEVICE_ERROR, "no verdict, as %s failed on %s: %s", request.path, device,
                       *run->message ? run->message : process_cause(run->ending));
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
    if (has_finished(watched) || stopping_finding(watched))
        return NULL;
    if (watched->report.ending == TRIALS_REJECTED) {
        finding_list errors = findings_from_compiler(watched->message);
        return intern_format("its compiler%s refuses line %u: %s",
                             watched->report.is_on_sim ? "" : ", for OpenCL 1.2,",
                             errors.items[0].line, errors.items[0].detail);
    }
    if (watched->report.ending != TRIALS_UNFINISHED)
        return watched->message;
    return has_hung(watched) ? "it ran out of time" : "it crashed";
}

static sf_status watch(check_verdict *verdict, const trial_run *on_device, trial_run *watched) {
    check_request request = *verdict->request;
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
    return SF_OK;
}

static finding_list faults_of(const trial_run *watched, bool is_wrong) {
    finding_list faults = {0};
    bool once_worked = watched->report.is_right_in_lock_step;
    for (size_t i = 0; i < watched->findings.count; i++) // then it was right only by luck
        once_worked &= watched->findings.items[i].kind != FINDING_RACE ||
                       watched->findings.items[i].may_be_harmless;
    for (size_t i = 0; i < watched->findings.count; i++) {
        finding found = watched->findings.items[i];
        if (found.kind == FINDING_LOCK_STEP && once_worked)
            found.explanation = intern_format("%s %s", found.explanation, RIGHT_IN_LOCK_STEP);
        if (is_wrong || !found.may_be_harmless)
            faults.items[faults.count++] = found;
    }
    return faults;
}

static void take_findings(check_verdict *verdict, const finding_list *list) {
    // An undefined value spreads, and any other fault makes one, so only its first use is news.
    bool hides_uninitialized = false;
    for (size_t i = 0; i < list->count; i++)
        hides_uninitialized |= list->items[i].kind != FINDING_UNINITIALIZED_READ;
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
    // Poison may also come from a lane or a slot that the simulated GPU has a finding for.
    if (verdict->findings.count && (!*wrong->cause || verdict->on_device.is_on_sim))
        return intern_format("Start with what %s found.", verdict->watcher);
    return *wrong->cause ? intern(wrong->cause) : GENERAL_ADVICE;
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
    if (run->report.is_on_sim && run->report.ending == TRIALS_FAULTED)
        return intern_format("It gave no result: %s.", run->message);
    if (run->report.is_on_sim && run->report.runs && run->ending.how == PROCESS_CRASHED)
        return intern_format(
            "The kernel crashed (%s). On the simulated GPU, the usual causes are an integer "
            "division by zero, "
            "and a thread's own array that is very large or indexed outside its bounds.",
            strsignal(run->ending.code));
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
    } else if (stopping_finding(run)) {
        bool never_ends = stopping_finding(run)->kind == FINDING_DEADLOCK;
        verdict->kind = never_ends ? VERDICT_TIMEOUT : VERDICT_CRASH;
        verdict->is_stopped = true;
        verdict->failure.explanation =
            never_ends ? "The simulated GPU stopped it, as its threads would wait for ever."
                       : "The simulated GPU stopped it at the last finding. What a real one does "
                         "from there is undefined.";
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
    if (on_device->report.is_on_sim)
        watched = *on_device;
    else
        SF_TRY(watch(verdict, on_device, &watched));
    const char *cause = verdict->unchecked ? NULL : why_unfinished(&watched);
    if (cause)
        verdict->unchecked =
            intern_format("%s could not run the kernel: %s", verdict->watcher, cause);
    finding_list faults =
        faults_of(&watched, on_device->report.wrong.size || watched.report.wrong.size);
    take_findings(verdict, &faults);
    if (on_device->report.wrong.size || !has_finished(on_device))
        take_failure(verdict, on_device);
    else if (verdict->findings.count)
        verdict->kind = VERDICT_UNSAFE;
    else if (!verdict->unchecked && watched.report.wrong.size)
        take_failure(verdict, &watched);
    return SF_OK;
}

// A kernel that cannot be counted must not slip past its limits.
static sf_status judge_counts(check_verdict *verdict) {
    const check_request *request = verdict->request;
    trial_run run = {0};
    const char *cause = run_in_child(*request, TRIALS_COUNTED, true, &run) == SF_OK
                            ? why_unfinished(&run)
                            : printable_line(sf_last_error());
    if (cause || !has_finished(&run))
        return sf_fail(SF_DEVICE_ERROR, "no verdict, as %s could not count for --limit: %s",
                       verdict->watcher, cause ? cause : run.message);
    if (run.report.wrong.size) {
        take_failure(verdict, &run);
        return SF_OK;
    }
    verdict->counted = (counted_run){run.report.latest.size, run.report.counts, is_cuda(request)};
    verdict->failure.explanation = explain_excess(&request->limits, &verdict->counted);
    if (verdict->failure.explanation) {
        verdict->kind = VERDICT_OVER_LIMIT;
        verdict->failure.device = intern(run.report.device_name);
    }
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
    *verdict = (check_verdict){VERDICT_PASS, request, .on_device = run.report,
                               .watcher = watcher_of(request)};
    if (run.report.ending == TRIALS_REJECTED)
        judge_rejection(verdict, run.message);
    else
        SF_TRY(judge_runs(verdict, &run));
    if (verdict->kind == VERDICT_PASS && request->limits.text)
        SF_TRY(judge_counts(verdict));
    if (verdict->kind != VERDICT_PASS)
        verdict->replay = replay_of(verdict);
    return SF_OK;
}

#include "harness/kernel/check/explanations.h"

#include "harness/data/values.h"

#include <string.h>

static const char GENERAL_ADVICE[] =
    "Every order of operations gives the same result on this input, so rounding is not the cause. "
    "Look for a lost or doubled element, a narrower type, an output slot that is added to but "
    "never set, or another operator than --op names.";
static const char NOT_ASCII[] = "This line has a character that is not ASCII, such as a no-break "
                                "space or a long dash copied from a slide.";
static const char RIGHT_IN_LOCK_STEP[] =
    "With each warp in lock-step, as before Volta, the results here are right: that is why this "
    "idiom once worked.";

finding_list faults_of(const trial_run *watched, bool is_wrong) {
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

void take_findings(check_verdict *verdict, const finding_list *list) {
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
            !g_str_is_ascii(kernel_file_place(&verdict->request->file, found.line).text))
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

static const char *explain_growth(const check_request *request, const trial_run *run) {
    return intern_format(
        "The %s was stopped at %s of memory. Look for a very large array%s, or raise --memory.",
        run->report.runs ? "kernel" : "compiler", bytes_text((double)request->memory_bytes).text,
        run->report.runs ? " or endless allocation" : ", macro or template");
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

void take_failure(check_verdict *verdict, const trial_run *run) {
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
        verdict->failure.explanation =
            run->outgrew_memory ? explain_growth(verdict->request, run) : explain_crash(run);
    }
}

void take_rejection(check_verdict *verdict, const char *log) {
    finding_list errors = findings_from_compiler(log);
    take_findings(verdict, &errors);
    verdict->kind = VERDICT_COMPILE_ERROR;
    verdict->unchecked = "the kernel does not compile";
    verdict->compiler_log = log;
}

#include "harness/kernel/check/runs.h"

#include "harness/base/shortage.h"
#include "harness/base/support.h"
#include "harness/data/values.h"

const char *watcher_of(const check_request *request) {
    return check_is_cuda(request) ? "the simulated GPU" : "Oclgrind";
}

// A runtime that lacks disk or memory often says so with its last words.
static const char *complaint_in(const char *words) {
    g_auto(GStrv) parts = g_regex_split_simple(
        "(?m)^(\\N*(?:bad_alloc|out of (?:host )?memory|not enough memory|cannot allocate memory|"
        "no space left|quota exceeded|file too large)\\N*)",
        words, G_REGEX_RAW | G_REGEX_CASELESS, 0);
    return g_strv_length(parts) > 1 ? intern(g_strstrip(parts[1])) : NULL;
}

sf_status run_in_child(const check_request *request, const kernel_contract *contract,
                       const char *mode, watcher_use use, trial_run *run) {
    g_auto(child_result) child = {0};
    *run = (trial_run){.message = ""};
    SF_TRY(start_trials(request, mode, use, contract, &child));
    run->findings = findings_from_oclgrind(child.log);
    run->message = read_trials_report(&child, &run->report, &run->findings);
    run->ending = child.ending;
    run->outgrew_memory = child.outgrew_memory && !has_finished(run);
    run->complaint = complaint_in(child.err);
    return SF_OK;
}

bool has_finished(const trial_run *run) { return run->report.ending == TRIALS_FINISHED; }

bool has_hung(const trial_run *run) {
    return run->ending.how == PROCESS_TIMED_OUT && !has_finished(run) && !run->outgrew_memory;
}

bool has_failed(const trial_run *run) { return run->report.wrong.size || !has_finished(run); }

const finding *stopping_finding(const trial_run *run) {
    if (!run->report.is_on_sim || run->report.ending != TRIALS_FAULTED || !run->findings.count)
        return NULL;
    const finding *last = &run->findings.items[run->findings.count - 1];
    bool is_fatal = last->kind == FINDING_BAD_ACCESS || last->kind == FINDING_DEADLOCK ||
                    last->kind == FINDING_BAD_MASK;
    return is_fatal && !last->may_be_harmless ? last : NULL;
}

sf_status check_machine(check_request request, const kernel_contract *contract, watcher_use use,
                        const trial_run *run) {
    bool is_watched = use != NO_WATCHER;
    const char *device = is_watched ? watcher_of(&request) : run->report.device_id;
    if (has_finished(run) || run->report.ending == TRIALS_REJECTED || has_hung(run) ||
        run->outgrew_memory || stopping_finding(run))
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
    SF_TRY(run_in_child(&request, contract, TRIALS_CONTROL, use, &control));
    if (!has_finished(&control) && !has_hung(&control))
        return sf_fail(SF_DEVICE_ERROR, "no verdict, as %s fails on a sound kernel too", device);
    return SF_OK;
}

const char *why_unfinished(const trial_run *watched) {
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
    if (watched->outgrew_memory)
        return "it went past --memory";
    return has_hung(watched) ? "it ran out of time" : "it crashed";
}

#include "harness/kernel/check/inquiry.h"

#include "harness/base/support.h"
#include "harness/data/values.h"
#include "harness/kernel/check/explanations.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LARGEST_WATCHED_SIZE = 1 << 16, SECONDS_AFTER_A_HANG = 5 };
// So that a kernel which strides goes round several times.
enum { LEAST_ITEMS_OF_A_STRIDE = 8, LEAST_ROUNDS = 4 };

typedef struct {
    check_request request; // with the kernel's name among its pins
    check_verdict *verdict;
    survey_report survey;
    kernel_contract contract;
    trial_run on_device, watched;
    trial_run extra; // whatever else is asked on the way
    watcher_use use; // the most that the watcher manages
} inquiry;

static sf_status run(const inquiry *job, const char *mode, watcher_use use, trial_run *outcome) {
    return run_in_child(&job->request, &job->contract, mode, use, outcome);
}

// The trial at which a run failed, once more, under the watcher or on the device.
static sf_status repeat(inquiry *job, const trial_run *failed, watcher_use use) {
    const trial *own = failed->report.wrong.size ? &failed->report.wrong : &failed->report.latest;
    check_request request = job->request;
    request.size = MAX(own->size, 1);
    request.seed = own->seed;
    if (has_hung(failed))
        request.timeout_seconds = fmin(request.timeout_seconds, SECONDS_AFTER_A_HANG);
    return run_in_child(&request, &job->contract, TRIALS_ON_DEVICE, use, &job->extra);
}

// The watcher then gives the results too.
static sf_status pass_over_driver(inquiry *job, const char *fault) {
    const trials_report *report = &job->on_device.report;
    job->verdict->note = printable_line(
        intern_format("The driver of %s (%s) %s. That is not the kernel's fault, "
                      "so the results are those of %s.",
                      report->device_id, report->device_name, fault, job->verdict->watcher));
    SF_TRY(run(job, TRIALS_ON_DEVICE, WATCHER_LISTENS, &job->on_device));
    return check_machine(job->request, &job->contract, WATCHER_LISTENS, &job->on_device);
}

static sf_status watch(inquiry *job) {
    check_request request = job->request;
    // It may still explain a hang, such as one at a barrier, but most hang there as well.
    if (has_hung(&job->on_device))
        request.timeout_seconds = fmin(request.timeout_seconds, SECONDS_AFTER_A_HANG);
    if (request.size > LARGEST_WATCHED_SIZE)
        request.size = 0;
    sf_status status =
        run_in_child(&request, &job->contract, TRIALS_WATCHED, job->use, &job->watched);
    if (status == SF_UNSUPPORTED) {
        job->verdict->unchecked = printable_line(sf_last_error());
        return SF_OK;
    }
    SF_TRY(status);
    // Oclgrind's search for uninitialized values gives up on some instructions.
    if (!check_is_cuda(&request) && job->watched.report.runs && why_unfinished(&job->watched) &&
        !has_hung(&job->watched))
        SF_TRY(run_in_child(&request, &job->contract, TRIALS_WATCHED,
                            job->use = WATCHER_SEEKS_RACES, &job->watched));
    return check_machine(job->request, &job->contract, job->use, &job->watched);
}

static bool is_clean(const trial_run *watched) {
    return !has_failed(watched) && !why_unfinished(watched) && !faults_of(watched, false).count;
}

static const char *fault_of_driver(const trial_run *run) {
    if (run->report.wrong.size)
        return intern_format("gave %s for %s at size %" PRIu64
                             " with seed %u, where the kernel is right and has no race",
                             run->report.wrong.actual.text, run->report.wrong.expected.text,
                             run->report.wrong.size, run->report.wrong.seed);
    return has_hung(run) ? "did not finish a run that has no fault"
                         : "crashed on a run that has no fault";
}

// The device has failed where the watcher saw nothing, so the watcher makes that very run.
static sf_status settle_against_driver(inquiry *job) {
    job->contract.lanes = job->on_device.report.contract.lanes;
    SF_TRY(repeat(job, &job->on_device, job->use));
    if (is_clean(&job->extra))
        return pass_over_driver(job, fault_of_driver(&job->on_device));
    if (faults_of(&job->extra, job->on_device.report.wrong.size).count)
        job->watched = job->extra;
    else if (why_unfinished(&job->extra) && has_hung(&job->extra) != has_hung(&job->on_device))
        return sf_fail(SF_DEVICE_ERROR,
                       "no verdict: %s fails at size %" PRIu64
                       ", and whether its driver is at fault "
                       "stays open, as %s could not repeat that run: %s",
                       job->on_device.report.device_id, job->extra.report.latest.size,
                       job->verdict->watcher, why_unfinished(&job->extra));
    return SF_OK;
}

// The watcher's result is wrong with no finding, and the device's were right.
static sf_status settle_against_watcher(inquiry *job) {
    SF_TRY(repeat(job, &job->watched, NO_WATCHER));
    if (has_failed(&job->extra))
        take_failure(job->verdict, &job->extra);
    else
        job->verdict->unchecked =
            intern_format("%s finds no fault, yet gets a wrong result at size %" PRIu64
                          " where the device gets the right one",
                          job->verdict->watcher, job->watched.report.wrong.size);
    return SF_OK;
}

static sf_status judge_runs(inquiry *job) {
    check_verdict *verdict = job->verdict;
    const trial_run *on_device = &job->on_device, *watched = &job->watched;
    if (on_device->report.is_on_sim)
        job->watched = *on_device;
    else
        SF_TRY(watch(job));
    if (has_failed(on_device) && !on_device->outgrew_memory && !verdict->note &&
        !verdict->unchecked && is_clean(watched))
        SF_TRY(settle_against_driver(job));
    const char *cause = verdict->unchecked ? NULL : why_unfinished(watched);
    if (cause)
        verdict->unchecked =
            intern_format("%s could not run the kernel: %s", verdict->watcher, cause);
    verdict->on_device = on_device->report;
    finding_list faults =
        faults_of(watched, on_device->report.wrong.size || watched->report.wrong.size);
    take_findings(verdict, &faults);
    if (has_failed(on_device))
        take_failure(verdict, on_device);
    else if (verdict->findings.count)
        verdict->kind = VERDICT_UNSAFE;
    else if (!verdict->unchecked && watched->report.wrong.size)
        SF_TRY(settle_against_watcher(job));
    if (verdict->kind == VERDICT_PASS && verdict->unchecked)
        verdict->kind = VERDICT_UNCHECKED;
    return SF_OK;
}

static bool has_race(const finding_list *faults) {
    for (size_t i = 0; i < faults->count; i++)
        if (faults->items[i].kind <= FINDING_LOCK_STEP && !faults->items[i].may_be_harmless)
            return true;
    return false;
}

static kernel_contract with_rounds(kernel_contract contract) {
    if (contract.strides && !contract.items)
        contract.tile = MAX(LEAST_ROUNDS * contract.tile, (uint64_t)LEAST_ITEMS_OF_A_STRIDE *
                                                              contract.group_size * contract.width);
    return contract;
}

// A race stands at any size that the file allows. Any other failure shows that it does not allow
// it.
static sf_status judge_other_size(inquiry *job, size_t position) {
    check_verdict *verdict = job->verdict;
    kernel_contract other = with_rounds(job->survey.result.others[position]);
    check_request request = job->request;
    request.size = other.most ? MIN(other.most, 2 * other.tile) : 2 * other.tile;
    if (!other.tile || other.lengths == LENGTHS_FIXED || request.size > LARGEST_WATCHED_SIZE)
        return SF_OK;
    SF_TRY(run_in_child(&request, &other, TRIALS_WATCHED, WATCHER_SEEKS_RACES, &job->extra));
    finding_list faults = faults_of(&job->extra, false);
    verdict->other_sizes[position] = is_clean(&job->extra) ? other.group_size : 0;
    if (!has_race(&faults) || !has_finished(&job->extra))
        return SF_OK;
    *verdict = (check_verdict){VERDICT_UNSAFE, verdict->request, .all_names = verdict->all_names,
                               .on_device = job->extra.report, .watcher = verdict->watcher};
    verdict->note =
        intern_format("It is right in groups of %u, but the file allows those of %u too.",
                      job->contract.group_size, other.group_size);
    job->request.file.contract.group_size = other.group_size;
    take_findings(verdict, &faults);
    if (has_failed(&job->extra))
        take_failure(verdict, &job->extra);
    return SF_OK;
}

// A kernel that cannot be counted must not slip past its limits.
static sf_status judge_counts(inquiry *job) {
    check_verdict *verdict = job->verdict;
    const trial_run *counted = &job->extra;
    const char *cause = run(job, TRIALS_COUNTED, WATCHER_LISTENS, &job->extra) == SF_OK
                            ? why_unfinished(counted)
                            : printable_line(sf_last_error());
    if (cause || !has_finished(counted))
        return sf_fail(SF_DEVICE_ERROR, "no verdict, as %s could not count for --limit: %s",
                       verdict->watcher, cause ? cause : counted->message);
    if (counted->report.wrong.size) {
        take_failure(verdict, counted);
        return SF_OK;
    }
    verdict->counted = (counted_run){counted->report.latest.size, counted->report.counts,
                                     check_is_cuda(&job->request)};
    SF_TRY(check_counted_size(&job->request.limits, &verdict->counted,
                              counted->report.contract.group_size));
    verdict->failure.explanation = explain_excess(&job->request.limits, &verdict->counted);
    if (verdict->failure.explanation) {
        verdict->kind = VERDICT_OVER_LIMIT;
        verdict->failure.device = intern(counted->report.device_name);
    }
    return SF_OK;
}

// A wrong result or a bad access may come from a launch that the kernel was never meant for.
static sf_status doubt_contract(const inquiry *job) {
    check_verdict *verdict = job->verdict;
    const kernel_contract *contract = &verdict->on_device.contract,
                          *pins = &job->request.file.contract;
    if (verdict->on_device.runs && !job->request.is_variant && g_str_equal(contract->op, "scan") &&
        verdict->kind == VERDICT_WRONG)
        return sf_fail(SF_INVALID,
                       "no verdict: %s is no inclusive scan, and %s could not show its "
                       "contract; pin that with --op and --items",
                       contract->kernel, verdict->watcher);
    if (verdict->kind == VERDICT_PASS && job->survey.is_built &&
        job->survey.ending == SURVEY_IMPOSSIBLE && !pins->items) {
        verdict->kind = VERDICT_UNCHECKED;
        verdict->note = intern_format(
            "It is right with one element per work-item, but a loop may never have gone round. %s "
            "could not show that, as %s; or give --items.",
            verdict->watcher, printable_line(job->survey.message));
    }
    if ((verdict->kind != VERDICT_WRONG && verdict->kind != VERDICT_CRASH) ||
        job->request.is_variant || !verdict->on_device.runs || job->on_device.outgrew_memory ||
        has_race(&verdict->findings))
        return SF_OK;
    if (contract->is_guessed)
        return sf_fail(SF_INVALID,
                       "no verdict: %s fails with --parameters %s, which is a guess; give that "
                       "option, as it is or put right",
                       contract->kernel, contract_roles_text(contract));
    bool crashes_anywhere = job->survey.ending == SURVEY_UNFINISHED &&
                            verdict->kind == VERDICT_CRASH && !verdict->is_stopped;
    if (job->survey.ending == SURVEY_FINISHED || crashes_anywhere || contract->is_ours ||
        pins->items)
        return SF_OK;
    return sf_fail(SF_DEVICE_ERROR,
                   "no verdict: %s fails with one element per work-item, and %s could not show its "
                   "contract (%s); pin that with --items",
                   contract->kernel, verdict->watcher,
                   *job->survey.message ? job->survey.message : "it did not finish");
}

// A driver with no sub-groups lists each call of theirs as an error, beside the real ones.
static sf_status judge_rejection(inquiry *job) {
    const char *log = job->on_device.message;
    if (!check_is_cuda(&job->request) &&
        run(job, TRIALS_WATCHED, WATCHER_LISTENS, &job->extra) == SF_OK &&
        job->extra.report.ending == TRIALS_REJECTED &&
        findings_from_compiler(job->extra.message).count < findings_from_compiler(log).count)
        log = job->extra.message;
    job->verdict->on_device = job->on_device.report;
    take_rejection(job->verdict, log);
    return SF_OK;
}

static sf_status run_on_device(inquiry *job) {
    const trial_run *own = &job->on_device;
    SF_TRY(run(job, TRIALS_ON_DEVICE, NO_WATCHER, &job->on_device));
    if (*own->report.all_names && !*job->verdict->all_names)
        job->verdict->all_names = intern(own->report.all_names);
    if (own->report.ending == TRIALS_REFUSED && own->report.status == SF_INVALID &&
        job->survey.ending == SURVEY_UNFINISHED)
        return sf_fail(SF_INVALID, "the kernel hung or crashed before its contract showed, and %s",
                       own->message);
    if (own->report.ending == TRIALS_REFUSED)
        return sf_fail(own->report.status, "%s", own->message);
    if (!*own->report.device_id)
        return sf_fail(SF_DEVICE_ERROR, "the driver %s while it opened %s",
                       has_hung(own) ? "ran out of time" : "crashed", job->request.device);
    SF_TRY(check_machine(job->request, &job->contract, NO_WATCHER, own));
    // g++ accepts a few texts that CUDA forbids, but NVRTC also lacks the C++ library.
    if (own->report.ending != TRIALS_REJECTED || !job->survey.is_built ||
        (check_is_cuda(&job->request) && findings_from_compiler(own->message).count &&
         !strstr(own->message, "open source file")))
        return SF_OK;
    finding_list errors = findings_from_compiler(own->message);
    const char *cause = errors.count ? intern_format(" (%s)", errors.items[0].detail) : "";
    return pass_over_driver(job, intern_format("cannot compile this kernel%s", cause));
}

static sf_status take_survey(inquiry *job, bool is_one_of_several) {
    check_verdict *verdict = job->verdict;
    const survey_report *survey = &job->survey;
    survey_in_child(&job->request, job->request.size ? SURVEY_IN_BRIEF : SURVEY_IN_FULL,
                    &job->survey);
    verdict->all_names = intern(survey->all_names);
    is_one_of_several |= !*job->request.file.contract.kernel && strchr(survey->all_names, ';');
    if (is_one_of_several && !*job->request.file.contract.kernel)
        g_strlcpy(job->request.file.contract.kernel, survey->all_names,
                  MIN(strcspn(survey->all_names, ";") + 1, SF_PLAIN_NAME_BYTES));
    job->contract = job->request.file.contract;
    bool is_ours = survey->result.contract.is_ours;
    if (survey->result.is_idle && is_one_of_several && !is_ours)
        verdict->objection = "it reads no input";
    else if (*survey->result.objection && (is_one_of_several || !is_ours))
        verdict->objection = printable_line(survey->result.objection);
    else if (survey->ending == SURVEY_REFUSED)
        return sf_fail(survey->status, "%s", printable_line(survey->message));
    else if (survey->ending == SURVEY_FINISHED && !*survey->result.objection)
        job->contract = with_rounds(survey->result.contract);
    return SF_OK;
}

static sf_status inquire(inquiry *job, bool is_one_of_several) {
    check_verdict *verdict = job->verdict;
    if (!job->request.is_variant)
        SF_TRY(take_survey(job, is_one_of_several));
    if (verdict->objection)
        return SF_OK;
    SF_TRY(run_on_device(job));
    if (job->on_device.report.ending == TRIALS_REJECTED)
        return judge_rejection(job);
    SF_TRY(judge_runs(job));
    SF_TRY(doubt_contract(job));
    for (size_t i = 0; i < OTHER_SIZES && verdict->kind == VERDICT_PASS; i++)
        SF_TRY(judge_other_size(job, i));
    return verdict->kind == VERDICT_PASS && job->request.limits.text ? judge_counts(job) : SF_OK;
}

sf_status check_kernel(const check_request *request, const char *kernel, check_verdict *verdict) {
    g_autofree inquiry *job = allocate(1, sizeof *job);
    *verdict =
        (check_verdict){VERDICT_PASS, request, .all_names = "", .watcher = watcher_of(request)};
    job->request = *request;
    job->verdict = verdict;
    job->use = WATCHER_SEEKS_ALL;
    if (kernel)
        g_strlcpy(job->request.file.contract.kernel, kernel, SF_PLAIN_NAME_BYTES);
    job->contract = job->request.file.contract;
    SF_TRY(inquire(job, kernel));
    if (verdict->failure.trial.size) {
        job->request.size = verdict->failure.trial.size;
        job->request.seed = verdict->failure.trial.seed;
    }
    if (verdict->kind != VERDICT_PASS)
        verdict->replay = replay_command(&job->request);
    return SF_OK;
}

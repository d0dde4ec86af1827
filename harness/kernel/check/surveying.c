#include "harness/kernel/check/surveying.h"

#include "harness/base/support.h"
#include "harness/kernel/check/children.h"
#include "harness/kernel/survey/probe.h"

#include <string.h>

static void send_report(survey_report *report, const user_program *program, sf_status status) {
    report->status = status;
    g_strlcpy(report->message, status == SF_OK ? "" : sf_last_error(), sizeof report->message);
    g_strlcpy(report->all_names, program->all_names ? program->all_names : "",
              sizeof report->all_names);
    send_to_parent(report, sizeof *report);
}

static sf_status prepare(user_program *program, survey_report *report) {
    SF_TRY(user_program_compile(program));
    report->is_built = true;
    return probe_attach(program->device);
}

void run_survey(const check_request *request, const char *mode) {
    survey_report report = {SURVEY_IMPOSSIBLE};
    user_program program = {&request->file, .contract = request->file.contract};
    sf_status status = sf_open_for_kernels(request->device, &program.device);
    if (status == SF_OK)
        status = prepare(&program, &report);
    report.result.contract = program.contract;
    if (status == SF_OK) {
        report.ending = SURVEY_UNFINISHED;
        send_report(&report, &program, status);
        status = survey_kernel(&program, g_str_equal(mode, SURVEY_IN_FULL),
                               request->file.contract.group_size, &report.result);
        report.ending = status == SF_OK ? SURVEY_FINISHED : SURVEY_REFUSED;
    }
    send_report(&report, &program, status);
    user_program_release(&program);
    sf_device_close(program.device);
}

void survey_in_child(const check_request *request, const char *mode, survey_report *report) {
    g_auto(child_result) child = {0};
    *report = (survey_report){SURVEY_IMPOSSIBLE};
    if (start_trials(request, mode, WATCHER_LISTENS, NULL, &child) != SF_OK)
        g_strlcpy(report->message, sf_last_error(), sizeof report->message);
    if (child.record_bytes >= sizeof *report)
        memcpy(report, child.record + (child.record_bytes / sizeof *report - 1) * sizeof *report,
               sizeof *report);
}

void survey_for_running(kernel_file *file, const char *op) {
    check_request request = usual_request(file->path);
    request.file = *file;
    g_strlcpy(request.file.contract.op, op, sizeof request.file.contract.op);
    g_autofree survey_report *report = allocate(1, sizeof *report);
    survey_in_child(&request, SURVEY_IN_BRIEF, report);
    if (report->ending == SURVEY_FINISHED && !*report->result.objection &&
        (*file->contract.kernel || !strchr(report->all_names, ';')))
        file->contract = report->result.contract;
}

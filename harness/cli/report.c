#include "harness/report/report.h"
#include "harness/base/endings.h"
#include "harness/cli/commands.h"
#include "harness/report/place.h"

#include <limits.h>

static sf_status write_reports(const command_line *line) {
    char **folders = line->operands;
    size_t count = (size_t)line->operand_count;
    const char *out = line->options[OPTION_OUT_REPORT];
    if (out || count == 1)
        return report_runs(folders, count, out ? out : folders[0], true);
    for (size_t i = 0; i < count; i++)
        SF_TRY(check_report_documents(folders[i]));
    SF_TRY(report_runs(folders, count, "build/side-by-side", true));
    for (size_t i = 0; i < count; i++)
        SF_TRY(report_runs(&folders[i], 1, folders[i], false));
    return SF_OK;
}

static int run(const command_line *line) {
    outlive_readers();
    return exit_code_for(write_reports(line));
}

const command report_command = {
    .name = "report",
    .operands = "DIR... ",
    .summary = "Turn runs into tables, figures, verdicts on published claims, and a page.",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = {OPTION_OUT_REPORT},
    .run = run,
};

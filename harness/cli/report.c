#include "harness/report/report.h"
#include "harness/cli/commands.h"

#include <limits.h>

static int run(const command_line *line) {
    int code = EXIT_FINE;
    for (int i = 0; i < line->operand_count; i++) {
        sf_status status = report_run(line->operands[i]);
        if (status != SF_OK)
            code = exit_code_for(status);
    }
    return code;
}

const command report_command = {
    .name = "report",
    .operands = "DIR... ",
    .summary = "Print a run's tables, and write Markdown, CSV and figures into its folder.",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .run = run,
};

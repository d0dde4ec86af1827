#include "harness/report/report.h"

#include "harness/output.h"
#include "harness/report/formats.h"
#include "harness/support.h"

#include <stdlib.h>

static sf_status begin_output(const char *folder, const char *name, output *target) {
    char *path = format_text("%s/%s", folder, name);
    sf_status status = output_begin(path, target);
    free(path);
    return status;
}

static sf_status write_figures(const char *folder, const table_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        char *name = figure_name(&set->tables[i]);
        if (!name)
            continue;
        output target;
        sf_status status = begin_output(folder, name, &target);
        free(name);
        if (status == SF_OK)
            status = write_figure(target.file, &set->tables[i]);
        SF_TRY(output_end(&target, status));
    }
    return SF_OK;
}

static sf_status write_files(const char *folder, const run_record *run, const table_set *set) {
    output target;
    sf_status status = begin_output(folder, "report.csv", &target);
    if (status == SF_OK)
        write_csv(target.file, set);
    SF_TRY(output_end(&target, status));

    bool with_figures = write_figures(folder, set) == SF_OK;
    if (!with_figures)
        note("no figures: %s. `syncfold report` draws them later", sf_last_error());

    status = begin_output(folder, "report.md", &target);
    if (status == SF_OK)
        write_markdown(target.file, run, set, with_figures);
    SF_TRY(output_end(&target, status));
    note("the full report is %s/report.md, with report.csv and the figures beside it", folder);
    return SF_OK;
}

sf_status report_run(const char *folder) {
    run_record run;
    sf_status status = run_load(folder, &run);
    if (status == SF_OK) {
        table_set set = tables_from(&run);
        write_terminal(stdout, &set);
        fflush(stdout);
        if (!run_is_finished(&run))
            note("the run in %s is unfinished; its command resumes it", folder);
        status = write_files(folder, &run, &set);
        tables_release(&set);
    }
    run_release(&run);
    return status;
}

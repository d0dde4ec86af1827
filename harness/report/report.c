#include "harness/report/report.h"

#include "harness/output.h"
#include "harness/report/formats.h"
#include "harness/report/gnuplot.h"
#include "harness/support.h"

#include <stdlib.h>

static sf_status begin_output(const char *folder, const char *name, output *target) {
    char *path = format_text("%s/%s", folder, name);
    sf_status status = output_begin(path, target);
    free(path);
    return status;
}

static sf_status write_figure(const char *folder, const char *name, const char *script) {
    output target;
    sf_status status = begin_output(folder, name, &target);
    return output_end(&target, status == SF_OK ? run_gnuplot(script, target.file) : status);
}

static sf_status write_figures(const char *folder, const table_set *set) {
    sf_status status = SF_OK;
    for (size_t i = 0; i < set->count && status == SF_OK; i++) {
        json_t *figures = figures_of(&set->tables[i]);
        const char *name;
        json_t *script;
        json_object_foreach (figures, name, script) {
            if (status == SF_OK)
                status = write_figure(folder, name, json_string_value(script));
        }
        json_decref(figures);
    }
    return status;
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

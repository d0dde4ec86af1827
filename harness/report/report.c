#include "harness/report/report.h"

#include "harness/report/formats.h"
#include "harness/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// Written beside its place and moved there when whole, so that a failure spoils no earlier report.
typedef struct {
    char *path;
    char *draft;
    FILE *file;
} output;

static sf_status cannot_write(const output *target) {
    return sf_fail(SF_INVALID, "cannot write %s: %s", target->path, strerror(errno));
}

static sf_status begin_output(const char *folder, const char *name, output *target) {
    target->path = format_text("%s/%s", folder, name);
    target->draft = format_text("%s.new", target->path);
    remove(target->draft);
    target->file = fopen(target->draft, "wx");
    return target->file ? SF_OK : cannot_write(target);
}

static sf_status end_output(output *target, sf_status status) {
    if (target->file && fclose(target->file) != 0 && status == SF_OK)
        status = cannot_write(target);
    if (status == SF_OK && rename(target->draft, target->path) != 0)
        status = cannot_write(target);
    if (status != SF_OK)
        remove(target->draft);
    free(target->path);
    free(target->draft);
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
        SF_TRY(end_output(&target, status));
    }
    return SF_OK;
}

static sf_status write_files(const char *folder, const run_record *run, const table_set *set) {
    output target;
    sf_status status = begin_output(folder, "report.csv", &target);
    if (status == SF_OK)
        write_csv(target.file, set);
    SF_TRY(end_output(&target, status));

    bool with_figures = write_figures(folder, set) == SF_OK;
    if (!with_figures)
        note("no figures: %s. `syncfold report` draws them later", sf_last_error());

    status = begin_output(folder, "report.md", &target);
    if (status == SF_OK)
        write_markdown(target.file, run, set, with_figures);
    SF_TRY(end_output(&target, status));
    note("GB/s, %% of roof, passes and remarks are in %s/report.md and report.csv", folder);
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

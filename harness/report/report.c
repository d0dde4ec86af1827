#include "harness/report/report.h"

#include "harness/base/output.h"
#include "harness/base/support.h"
#include "harness/report/formats/formats.h"
#include "harness/report/formats/gnuplot.h"
#include "harness/report/parts.h"
#include "kernels/runtime/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t count;
    run_record runs[MOST_RUNS];
    table_set sets[MOST_RUNS];
    json_t *document;
    const char *folder;
} report;

static sf_status begin_output(const char *folder, const char *name, const char *extension,
                              output *target) {
    char *path = format_text("%s/%s.%s", folder, name, extension);
    sf_status status = output_begin(path, target);
    free(path);
    return status;
}

static sf_status write_figure(const char *folder, const json_t *figure, const char *format) {
    output target;
    sf_status status = begin_output(folder, text_field(figure, "name"), format, &target);
    return output_end(&target, status == SF_OK ? draw_figure(figure, format, target.file) : status);
}

static sf_status copy_picture(const char *folder, const json_t *picture) {
    FILE *source = fopen(text_field(picture, "path"), "rb");
    if (!source)
        return sf_fail(SF_INVALID, "cannot read %s: %s", text_field(picture, "path"),
                       strerror(errno));
    output target;
    sf_status status = begin_output(folder, text_field(picture, "name"), "png", &target);
    for (int byte; status == SF_OK && (byte = fgetc(source)) != EOF;)
        fputc(byte, target.file);
    fclose(source);
    return output_end(&target, status);
}

// The report is worth having without a figure.
static void write_figures(const char *folder, json_t *figures, bool *has_gnuplot) {
    for (size_t i = json_array_size(figures); i-- > 0;) {
        const json_t *figure = json_array_get(figures, i);
        sf_status status = *has_gnuplot ? write_figure(folder, figure, "svg") : SF_UNSUPPORTED;
        if (status == SF_OK)
            status = write_figure(folder, figure, "pdf");
        if (status == SF_UNSUPPORTED && *has_gnuplot)
            note("no figures: %s. `syncfold report` draws them later", sf_last_error());
        else if (status != SF_OK && *has_gnuplot)
            note("no figure %s: %s", text_field(figure, "name"), sf_last_error());
        *has_gnuplot &= status != SF_UNSUPPORTED;
        if (status != SF_OK)
            json_array_remove(figures, i);
    }
}

static sf_status write_images(const report *job) {
    bool has_gnuplot = true;
    size_t i, j;
    json_t *part, *picture;
    json_array_foreach (job->document, i, part) {
        json_array_foreach (json_object_get(part, "pictures"), j, picture)
            SF_TRY(copy_picture(job->folder, picture));
        write_figures(job->folder, json_object_get(part, "figures"), &has_gnuplot);
    }
    return SF_OK;
}

static void as_csv(FILE *out, const report *job) { write_csv(out, job->sets, job->count); }
static void as_markdown(FILE *out, const report *job) { write_markdown(out, job->document); }
static void as_html(FILE *out, const report *job) { write_html(out, job->document, job->folder); }
static void as_latex(FILE *out, const report *job) { write_latex(out, job->document); }
static void as_values(FILE *out, const report *job) {
    write_latex_values(out, job->document, job->count == 1 ? job->sets : &(table_set){0});
}

static sf_status write_files(const report *job) {
    static const struct {
        const char *name, *extension;
        void (*write)(FILE *out, const report *job);
    } files[] = {{"report", "csv", as_csv},
                 {"report", "md", as_markdown},
                 {"report", "html", as_html},
                 {"report", "tex", as_latex},
                 {"report-values", "tex", as_values}};
    if (!sf_make_folders(job->folder))
        return sf_fail(SF_INVALID, "cannot write to %s: %s", job->folder, strerror(errno));
    SF_TRY(write_images(job));
    for (size_t i = 0; i < SF_COUNT(files); i++) {
        output target;
        sf_status status = begin_output(job->folder, files[i].name, files[i].extension, &target);
        if (status == SF_OK)
            files[i].write(target.file, job);
        SF_TRY(output_end(&target, status));
    }
    note("the full report is %s/report.html, with Markdown, CSV and LaTeX beside it", job->folder);
    return SF_OK;
}

static json_t *document_of(report *job, char *const *folders) {
    if (job->count > 1)
        tables_align(job->sets, job->count);
    json_t *documents = json_array();
    for (size_t run = 0; run < job->count; run++) {
        const table_set *set = &job->sets[run];
        json_t *document = add_line(documents);
        add_run_part(document, &job->runs[run], set);
        for (size_t i = 0; i < set->count; i++)
            add_table_part(document, &set->tables[i], folders[run]);
        add_claims_part(document, &job->runs[run]);
    }
    json_t *document = job->count > 1 ? side_by_side(documents, folders)
                                      : json_incref(json_array_get(documents, 0));
    json_decref(documents);
    return document;
}

sf_status report_runs(char *const *folders, size_t count, const char *out, bool prints) {
    if (count > MOST_RUNS)
        return sf_fail(SF_INVALID, "at most %d runs fit side by side, not %zu", MOST_RUNS, count);
    report job = {count, .folder = out};
    sf_status status = SF_OK;
    for (size_t run = 0; run < count && status == SF_OK; run++)
        if ((status = run_load(folders[run], &job.runs[run])) == SF_OK)
            job.sets[run] = tables_from(&job.runs[run]);
    if (status == SF_OK) {
        job.document = document_of(&job, folders);
        if (prints)
            write_terminal(stdout, job.document);
        fflush(stdout);
        for (size_t run = 0; prints && run < count; run++)
            note_if_incomplete(&job.runs[run], folders[run]);
        status = write_files(&job);
    }
    json_decref(job.document);
    for (size_t run = 0; run < count; run++) {
        tables_release(&job.sets[run]);
        run_release(&job.runs[run]);
    }
    return status;
}

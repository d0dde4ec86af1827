#include "harness/report/report.h"

#include "harness/base/output.h"
#include "harness/base/ownership.h"
#include "harness/base/support.h"
#include "harness/report/formats/formats.h"
#include "harness/report/formats/gnuplot.h"
#include "harness/report/parts.h"
#include "harness/report/place.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    size_t count;
    run_record runs[MOST_RUNS];
    table_set sets[MOST_RUNS];
    json_t *document;
    const char *folder;
    int turn; // to write there
} report;

static const char *const figure_formats[] = {"svg", "pdf"};

static char *path_of(const char *folder, const char *name, const char *extension) {
    return g_strdup_printf("%s/%s.%s", folder, name, extension);
}

// A picture's name has the hash of its content, so a file of that name is this picture or not ours.
static sf_status place_picture(const char *folder, const json_t *picture, bool only_checks) {
    g_autofree char *path = path_of(folder, text_field(picture, "name"), "png");
    g_autofree char *wanted = NULL;
    g_autofree char *present = NULL;
    size_t bytes, present_bytes;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(text_field(picture, "path"), &wanted, &bytes, &error))
        return sf_fail(SF_INVALID, "%s", error->message);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        g_file_get_contents(path, &present, &present_bytes, NULL) && present_bytes == bytes &&
        memcmp(present, wanted, bytes) == 0)
        return SF_OK;
    SF_TRY(check_replaceable(path, false));
    return only_checks ? SF_OK : output_bytes(path, wanted, bytes);
}

static sf_status check_place(const report *job) {
    SF_TRY(check_report_documents(job->folder));
    size_t i, j;
    json_t *part, *image;
    json_array_foreach (job->document, i, part) {
        json_array_foreach (json_object_get(part, "pictures"), j, image)
            SF_TRY(place_picture(job->folder, image, true));
        json_array_foreach (json_object_get(part, "figures"), j, image)
            for (size_t k = 0; k < SF_COUNT(figure_formats); k++)
                SF_TRY(
                    check_report_file(job->folder, text_field(image, "name"), figure_formats[k]));
    }
    return SF_OK;
}

// The report is worth having without a figure that gnuplot cannot draw, so that is no failure.
static sf_status write_figure(const char *folder, const json_t *figure, sf_status *drawing) {
    sf_status status = SF_OK;
    for (size_t i = 0; i < SF_COUNT(figure_formats) && *drawing == SF_OK && status == SF_OK; i++) {
        g_autofree char *path = path_of(folder, text_field(figure, "name"), figure_formats[i]);
        child_result drawn;
        *drawing = draw_figure(figure, figure_formats[i], &drawn);
        if (*drawing == SF_OK)
            status = output_bytes(path, drawn.out, drawn.out_bytes);
        else if (*drawing == SF_UNSUPPORTED)
            note("no figures: %s. `syncfold report` draws them later", sf_last_error());
        else if (*drawing == SF_INVALID)
            note("no figure %s: %s", text_field(figure, "name"), sf_last_error());
        else
            status = *drawing;
        child_result_release(&drawn);
    }
    return status;
}

static sf_status write_figures(const char *folder, json_t *figures, bool *has_gnuplot) {
    for (size_t i = json_array_size(figures); i-- > 0;) {
        sf_status drawing = *has_gnuplot ? SF_OK : SF_UNSUPPORTED;
        SF_TRY(write_figure(folder, json_array_get(figures, i), &drawing));
        *has_gnuplot = drawing != SF_UNSUPPORTED;
        if (drawing != SF_OK)
            json_array_remove(figures, i);
    }
    return SF_OK;
}

static sf_status write_images(const report *job) {
    bool has_gnuplot = true;
    size_t i, j;
    json_t *part, *picture;
    json_array_foreach (job->document, i, part) {
        json_array_foreach (json_object_get(part, "pictures"), j, picture)
            SF_TRY(place_picture(job->folder, picture, false));
        SF_TRY(write_figures(job->folder, json_object_get(part, "figures"), &has_gnuplot));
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
    SF_TRY(write_images(job));
    for (size_t i = 0; i < SF_COUNT(files); i++) {
        output target;
        g_autofree char *path = path_of(job->folder, files[i].name, files[i].extension);
        sf_status status = output_begin(path, &target);
        if (status == SF_OK)
            files[i].write(target.file, job);
        SF_TRY(output_end(&target, status));
    }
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

static sf_status publish(report *job, char *const *folders, bool prints) {
    SF_TRY(make_writable_folder(job->folder));
    if (job->turn < 0)
        job->turn = wait_for_turn(job->folder);
    SF_TRY(check_place(job));
    // The files come first: a pager that waits for its reader must not hold them up.
    sf_status status = write_files(job);
    close(job->turn);
    job->turn = -1;
    if (prints)
        write_terminal(stdout, job->document);
    flush_standard_output();
    for (size_t run = 0; prints && run < job->count; run++)
        note_if_incomplete(&job->runs[run], folders[run]);
    if (status == SF_OK)
        note("the full report is %s/report.html, with Markdown, CSV and LaTeX beside it",
             job->folder);
    return status;
}

sf_status report_runs(char *const *folders, size_t count, const char *out, bool prints) {
    if (count > MOST_RUNS)
        return sf_fail(SF_INVALID, "at most %d runs fit side by side, not %zu", MOST_RUNS, count);
    // Before the runs are read, or this report could replace one of more rows.
    report job = {count, .folder = out, .turn = wait_for_turn(out)};
    sf_status status = SF_OK;
    for (size_t run = 0; run < count && status == SF_OK; run++)
        if ((status = run_load(folders[run], &job.runs[run])) == SF_OK)
            job.sets[run] = tables_from(&job.runs[run]);
    if (status == SF_OK) {
        job.document = document_of(&job, folders);
        status = publish(&job, folders, prints);
    }
    if (job.turn >= 0)
        close(job.turn);
    json_decref(job.document);
    for (size_t run = 0; run < count; run++) {
        tables_release(&job.sets[run]);
        run_release(&job.runs[run]);
    }
    return status;
}

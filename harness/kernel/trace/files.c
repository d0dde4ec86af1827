#include "harness/kernel/trace/files.h"

#include "harness/base/output.h"
#include "harness/base/ownership.h"
#include "harness/base/support.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The slide's and the page's second line. Further down, it is a slide within a page of the user's.
#define TRACE_MARK "^<(svg |!DOCTYPE)\\N*\\n<!-- written by syncfold trace -->"

static const char *without_ending(const char *path) {
    const char *dot = strrchr(path, '.');
    bool has_ending =
        dot && dot > basename(path) && (strcmp(dot, ".svg") == 0 || strcmp(dot, ".html") == 0);
    return has_ending ? intern_format("%.*s", (int)(dot - path), path) : path;
}

static const char *prefix_for(const char *subject, const char *place) {
    bool ends_in_slash = place && g_str_has_suffix(place, "/");
    if (place && !ends_in_slash && !g_file_test(place, G_FILE_TEST_IS_DIR))
        return without_ending(place);
    // Letters of other alphabets stay, or all names in them would be the same.
    g_autofree char *name = dashed_words(basename(subject), true);
    return intern_format("%s%strace-%s", or_empty(place), place && !ends_in_slash ? "/" : "", name);
}

static sf_status check_file(const char *path) {
    if (is_taken(path) && !has_mark(path, TRACE_MARK))
        return sf_fail(SF_INVALID, "%s exists and is no trace; " CHOOSE_ANOTHER_PLACE, path);
    return check_output(path);
}

sf_status trace_choose_files(const char *subject, const char *place, trace_files *files) {
    const char *prefix = prefix_for(subject, place);
    *files = (trace_files){NULL, intern_format("%s.svg", prefix), intern_format("%s.html", prefix)};
    // Made for good only when there is something to put in it.
    if (place && g_str_has_suffix(place, "/") && mkdir(place, 0777) == 0) {
        files->new_folder = place;
        rmdir(place);
        return SF_OK;
    }
    SF_TRY(check_file(files->slide));
    return check_file(files->page);
}

static sf_status write_one(const trace *run, const char *path,
                           void (*write)(FILE *, const trace *)) {
    output target;
    sf_status status = output_begin(path, &target);
    if (status == SF_OK)
        write(target.file, run);
    return output_end(&target, status);
}

sf_status trace_write_files(const trace *run, const trace_files *files) {
    if (files->new_folder)
        SF_TRY(make_writable_folder(files->new_folder));
    SF_TRY(write_one(run, files->page, trace_write_page));
    SF_TRY(write_one(run, files->slide, trace_write_svg));
    note("wrote %s and %s", files->slide, files->page);
    return SF_OK;
}

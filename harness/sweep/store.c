#include "harness/sweep/store.h"

#include "harness/base/numbers.h"
#include "harness/base/output.h"
#include "harness/base/ownership.h"
#include "harness/base/support.h"
#include "harness/data/rows.h"
#include "harness/sweep/picture_files.h"
#include "harness/sweep/run_files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGING_FOLDER "next"

typedef int file_transfer(const char *source, const char *target);

// A file that is not there has moved already.
static int move_if_present(const char *source, const char *target) {
    return rename(source, target) == 0 || errno == ENOENT ? 0 : -1;
}

// Some file systems have no links.
static int link_or_copy(const char *source, const char *target) {
    g_autofree char *content = NULL;
    size_t bytes;
    return link(source, target) == 0 || (g_file_get_contents(source, &content, &bytes, NULL) &&
                                         output_bytes(target, content, bytes) == SF_OK)
               ? 0
               : -1;
}

static sf_status transfer_file(file_transfer *transfer, const char *name, const char *from,
                               const char *to) {
    g_autofree char *source = g_build_filename(from, name, NULL);
    g_autofree char *target = g_build_filename(to, name, NULL);
    return transfer(source, target) == 0 ? SF_OK : cannot_write(target);
}

// The header goes last: while it is left, a move can be taken up again.
static sf_status transfer_run(file_transfer *transfer, const char *from, const char *to) {
    json_t *names = list_pictures(from);
    json_array_append_new(names, json_string(RUN_ROWS_FILE));
    json_array_append_new(names, json_string(RUN_HEADER_FILE));
    sf_status status = SF_OK;
    for (size_t i = 0; i < json_array_size(names) && status == SF_OK; i++)
        status = transfer_file(transfer, json_string_value(json_array_get(names, i)), from, to);
    json_decref(names);
    return status;
}

static sf_status move_run(const char *from, const char *to) {
    return transfer_run(move_if_present, from, to);
}

static sf_status make_side_folder(const run_store *store, char **target) {
    for (int number = 1;; number++) {
        *target = format_text("%s/set-aside-%d", store->folder, number);
        if (mkdir(*target, 0777) == 0)
            return SF_OK;
        if (errno != EEXIST)
            return cannot_write(store->folder);
        free(*target);
    }
}

static sf_status set_aside(const run_store *store, char **target) {
    SF_TRY(make_side_folder(store, target));
    return move_run(store->location, *target);
}

static const char *device_name(const run_record *run) {
    return text_field(json_array_get(json_object_get(run->header, "devices"), 0), "name");
}

// Only a repetition may take a finished run's place without a trace. Links leave the folder whole
// meanwhile.
static sf_status keep_previous_if_different(const run_store *store) {
    if (field_is(store->previous.header, "command", text_field(store->run.header, "command")) &&
        strcmp(device_name(&store->previous), device_name(&store->run)) == 0)
        return SF_OK;
    char *target;
    sf_status status = make_side_folder(store, &target);
    if (status == SF_OK)
        status = transfer_run(link_or_copy, store->folder, target);
    if (status == SF_OK)
        note("the earlier run had another command or device, and is now in %s", target);
    free(target);
    return status;
}

static bool has_rows_file(const char *folder, bool with_content) {
    g_autofree char *path = g_build_filename(folder, RUN_ROWS_FILE, NULL);
    struct stat facts;
    return stat(path, &facts) == 0 && (!with_content || facts.st_size > 0);
}

sf_status store_save_header(const run_store *store) {
    g_autofree char *path = g_build_filename(store->location, RUN_HEADER_FILE, NULL);
    output target;
    sf_status status = output_begin(path, &target);
    if (status == SF_OK) {
        json_dumpf(store->run.header, target.file, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        fputc('\n', target.file);
    }
    return output_end(&target, status);
}

static sf_status check_covered(const char *folder, const run_record *previous, const json_t *keys) {
    json_t *measured = measured_rows(previous->rows);
    const json_t *lost = first_uncovered(measured, keys);
    json_decref(measured);
    if (!lost)
        return SF_OK;
    return sf_fail(SF_INVALID, "the finished run in %s covers more, such as %s at %s, %s %s",
                   folder, text_field(lost, "variant"), size_text(count_field(lost, "n")).text,
                   text_field(lost, "type"), text_field(lost, "timing"));
}

sf_status store_check_coverage(const char *folder, const json_t *keys) {
    run_record run;
    bool finished = run_load(folder, &run) == SF_OK && run_is_finished(&run);
    sf_status status = finished ? check_covered(folder, &run, keys) : SF_OK;
    run_release(&run);
    return status;
}

static sf_status lock_folder(run_store *store) {
    SF_TRY(make_writable_folder(store->folder));
    store->lock = open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->lock < 0)
        return cannot_write(store->folder);
    // Some network file systems have no locks; only a lock that is held stops us.
    if (flock(store->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return sf_fail(SF_INVALID, "another sweep is writing to %s", store->folder);
    return SF_OK;
}

// A kill can leave a header without rows: before they are made, or while the run is moved.
static bool has_run(const char *folder) {
    return run_exists(folder) && has_rows_file(folder, false);
}

// A kill between the two renames of a replacement leaves the new header behind.
static sf_status complete_replacement(const run_store *store) {
    if (has_rows_file(store->location, false) || !has_rows_file(store->folder, false) ||
        !has_finished_header(store->location))
        return SF_OK;
    SF_TRY(move_run(store->location, store->folder));
    rmdir(store->location);
    return SF_OK;
}

static bool is_plain_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static sf_status check_files(const char *folder, const json_t *keys) {
    SF_TRY(check_run_files(folder));
    return check_picture_names(folder, keys);
}

static sf_status choose_location(run_store *store, const json_t *keys) {
    store->location = format_text("%s/" STAGING_FOLDER, store->folder);
    SF_TRY(check_files(store->folder, keys));
    if (is_plain_folder(store->location)) {
        SF_TRY(check_files(store->location, keys));
        SF_TRY(complete_replacement(store));
    }
    if (has_run(store->folder) || has_finished_header(store->folder))
        SF_TRY(run_load(store->folder, &store->previous));
    if (!run_is_finished(&store->previous)) {
        run_release(&store->previous);
        free(store->location);
        store->location = format_text("%s", store->folder);
        return SF_OK;
    }
    if (check_covered(store->folder, &store->previous, keys) != SF_OK)
        return sf_fail(SF_INVALID, "%s; choose another --out", sf_last_error());
    SF_TRY(check_replaceable(store->location, is_plain_folder(store->location)));
    store->leaves_staging = is_taken(store->location) && !run_exists(store->location);
    return make_writable_folder(store->location);
}

static sf_status resume_or_start(run_store *store, json_t *header) {
    if (has_run(store->location)) {
        SF_TRY(run_load(store->location, &store->run));
        if (field_is(store->run.header, "identity", text_field(header, "identity")))
            return SF_OK;
        run_release(&store->run);
    }
    store->run = (run_record){.header = json_incref(header), .rows = json_array()};
    if (!has_rows_file(store->location, true))
        return SF_OK;
    char *target = NULL;
    sf_status status = set_aside(store, &target);
    if (status == SF_OK)
        note("an unfinished run of another build, device, seed or command is now in %s", target);
    free(target);
    return status;
}

sf_status store_open(run_store *store, const char *folder, json_t *header, const json_t *keys) {
    *store = CLOSED_STORE;
    store->folder = format_text("%s", folder);
    SF_TRY(lock_folder(store));
    SF_TRY(choose_location(store, keys));
    SF_TRY(resume_or_start(store, header));
    // The header comes first, as only it shows that an empty file of rows is ours.
    SF_TRY(store_save_header(store));
    store->rows_path = format_text("%s/" RUN_ROWS_FILE, store->location);
    store->rows_file = open(store->rows_path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (store->rows_file < 0 || ftruncate(store->rows_file, (off_t)store->run.intact_bytes) != 0)
        return cannot_write(store->rows_path);
    return SF_OK;
}

// In one call as far as possible, so that a signal does not tear it.
static bool append_line(int file, const char *line) {
    for (ssize_t written; *line; line += written)
        if ((written = write(file, line, strlen(line))) < 0)
            return false;
    return true;
}

sf_status store_append(run_store *store, json_t *row) {
    json_array_append(store->run.rows, row);
    SF_TRY(unpack_picture(row, store->location));
    char *text = json_dumps(row, JSON_COMPACT | JSON_REAL_PRECISION(6));
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    free(text);
    off_t whole_bytes = lseek(store->rows_file, 0, SEEK_END);
    if (append_line(store->rows_file, line))
        return SF_OK;
    sf_status status = cannot_write(store->rows_path);
    // A full disk leaves no half of a row.
    return ftruncate(store->rows_file, whole_bytes) == 0 ? status : cannot_write(store->rows_path);
}

sf_status store_finish(run_store *store) {
    if (fsync(store->rows_file) != 0)
        return cannot_write(store->rows_path);
    json_object_set_new(store->run.header, "finished", json_true());
    SF_TRY(store_save_header(store));
    remove_other_pictures(store->location, store->run.rows);
    if (!store->previous.header)
        return SF_OK;

    json_t *measured = measured_rows(store->run.rows);
    char *target = NULL;
    sf_status status;
    if (check_covered(store->folder, &store->previous, measured) == SF_OK) {
        target = format_text("%s", store->folder);
        status = keep_previous_if_different(store);
        if (status == SF_OK)
            status = move_run(store->location, target);
        if (status == SF_OK)
            remove_other_pictures(target, store->run.rows);
    } else {
        note("%s, so it stays", sf_last_error());
        status = set_aside(store, &target);
    }
    json_decref(measured);
    if (!store->leaves_staging)
        rmdir(store->location);
    free(store->location);
    store->location = target;
    return status;
}

void store_close(run_store *store) {
    if (store->rows_file >= 0)
        close(store->rows_file);
    if (store->lock >= 0)
        close(store->lock);
    run_release(&store->run);
    run_release(&store->previous);
    free(store->rows_path);
    free(store->folder);
    free(store->location);
}

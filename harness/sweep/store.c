#include "harness/sweep/store.h"

#include "harness/base/numbers.h"
#include "harness/base/output.h"
#include "harness/base/ownership.h"
#include "harness/base/support.h"
#include "harness/data/rows.h"
#include "harness/sweep/picture_files.h"
#include "kernels/runtime/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGING_FOLDER "next"

#define HEADER_MARK "^(?=.*\"format\":\\s*[1-9])(?=.*\"finished\":\\s*(true|false))"

bool store_has_our_header(const char *folder) {
    g_autofree char *path = g_build_filename(folder, RUN_HEADER_FILE, NULL);
    return has_mark(path, HEADER_MARK);
}

static sf_status make_folders(const char *folder) {
    return sf_make_folders(folder) ? SF_OK : cannot_write(folder);
}

typedef int file_transfer(const char *source, const char *target);

// A file that is not there has moved already.
static int move_if_present(const char *source, const char *target) {
    return rename(source, target) == 0 || errno == ENOENT ? 0 : -1;
}

static sf_status transfer_file(file_transfer *transfer, const char *name, const char *from,
                               const char *to) {
    char *source = format_text("%s/%s", from, name);
    char *target = format_text("%s/%s", to, name);
    sf_status status = transfer(source, target) == 0 ? SF_OK : cannot_write(to);
    free(source);
    free(target);
    return status;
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
        status = transfer_run(link, store->folder, target);
    if (status == SF_OK)
        note("the earlier run had another command or device, and is now in %s", target);
    free(target);
    return status;
}

static bool has_rows_file(const char *folder, bool with_content) {
    char *path = format_text("%s/" RUN_ROWS_FILE, folder);
    struct stat facts;
    bool exists = stat(path, &facts) == 0 && (!with_content || facts.st_size > 0);
    free(path);
    return exists;
}

sf_status store_save_header(const run_store *store) {
    char *draft = format_text("%s/" RUN_HEADER_FILE ".new", store->location);
    char *path = format_text("%s/" RUN_HEADER_FILE, store->location);
    FILE *file = fopen(draft, "w");
    bool written =
        file && json_dumpf(store->run.header, file, JSON_INDENT(2) | JSON_REAL_PRECISION(6)) == 0 &&
        fputc('\n', file) != EOF && fflush(file) == 0 && fsync(fileno(file)) == 0 &&
        rename(draft, path) == 0;
    sf_status status = written ? SF_OK : cannot_write(store->location);
    if (file)
        fclose(file);
    free(draft);
    free(path);
    return status;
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
    SF_TRY(make_folders(store->folder));
    store->lock = open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->lock < 0 || access(store->folder, W_OK) != 0)
        return cannot_write(store->folder);
    // Some network file systems have no locks; only a lock that is held stops us.
    if (flock(store->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return sf_fail(SF_INVALID, "another sweep is writing to %s", store->folder);
    return SF_OK;
}

static sf_status choose_location(run_store *store, const json_t *keys) {
    store->location = format_text("%s/" STAGING_FOLDER, store->folder);
    // A kill between the two renames of a replacement leaves the new header behind.
    if (run_exists(store->location) && !has_rows_file(store->location, false))
        SF_TRY(move_run(store->location, store->folder));
    if (run_exists(store->folder))
        SF_TRY(run_load(store->folder, &store->previous));
    if (!run_is_finished(&store->previous)) {
        run_release(&store->previous);
        free(store->location);
        store->location = format_text("%s", store->folder);
        return SF_OK;
    }
    if (check_covered(store->folder, &store->previous, keys) != SF_OK)
        return sf_fail(SF_INVALID, "%s; choose another --out", sf_last_error());
    return make_folders(store->location);
}

static sf_status resume_or_start(run_store *store, json_t *header) {
    if (run_exists(store->location)) {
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
    *store = (run_store){.folder = format_text("%s", folder), .lock = -1};
    SF_TRY(lock_folder(store));
    SF_TRY(choose_location(store, keys));
    SF_TRY(resume_or_start(store, header));
    char *path = format_text("%s/" RUN_ROWS_FILE, store->location);
    store->rows_file = fopen(path, "ae");
    free(path);
    if (!store->rows_file ||
        ftruncate(fileno(store->rows_file), (off_t)store->run.intact_bytes) != 0)
        return cannot_write(store->location);
    return store_save_header(store);
}

sf_status store_append(run_store *store, json_t *row) {
    json_array_append(store->run.rows, row);
    if (!unpack_picture(row, store->location) ||
        json_dumpf(row, store->rows_file, JSON_COMPACT | JSON_REAL_PRECISION(6)) != 0 ||
        fputc('\n', store->rows_file) == EOF || fflush(store->rows_file) != 0)
        return cannot_write(store->location);
    return SF_OK;
}

sf_status store_finish(run_store *store) {
    if (fsync(fileno(store->rows_file)) != 0)
        return cannot_write(store->location);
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
    rmdir(store->location);
    free(store->location);
    store->location = target;
    return status;
}

void store_close(run_store *store) {
    if (store->rows_file)
        fclose(store->rows_file);
    if (store->lock >= 0)
        close(store->lock);
    run_release(&store->run);
    run_release(&store->previous);
    free(store->folder);
    free(store->location);
}

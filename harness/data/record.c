#include "harness/data/record.h"

#include "harness/base/support.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool run_exists(const char *folder) {
    char *path = format_text("%s/" RUN_HEADER_FILE, folder);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

bool run_is_finished(const run_record *run) {
    return json_is_true(json_object_get(run->header, "finished"));
}

void note_if_incomplete(const run_record *run, const char *folder) {
    if (run->is_torn)
        note("the last line of %s/" RUN_ROWS_FILE " is cut short, and is left out", folder);
    if (!run_is_finished(run))
        note("the run in %s is unfinished; its command resumes it", folder);
}

// Editors on Windows put one in front of what they save.
static const char *after_byte_order_mark(const char *text) {
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? text + 3 : text;
}

static sf_status read_header(FILE *file, const char *path, run_record *run) {
    char *text = NULL;
    size_t capacity = 0;
    json_error_t error;
    bool has_text = getdelim(&text, &capacity, '\0', file) > 0;
    run->header = json_loads(has_text ? after_byte_order_mark(text) : "", 0, &error);
    free(text);
    if (!run->header)
        return sf_fail(SF_INVALID, "%s, line %d: %s", path, error.line, error.text);
    uint64_t format = count_field(run->header, "format");
    if (format == 0)
        return sf_fail(SF_INVALID, "%s is not a syncfold run: it has no format version", path);
    if (format > RUN_FORMAT)
        return sf_fail(SF_INVALID, "%s has format %llu, from a newer syncfold; this one reads %d",
                       path, (unsigned long long)format, RUN_FORMAT);
    return SF_OK;
}

static bool has_valid_samples(const json_t *row) {
    const json_t *samples = json_object_get(row, "samples_ns");
    for (size_t i = 0; i < json_array_size(samples); i++)
        if (!(json_number_value(json_array_get(samples, i)) > 0))
            return false;
    return json_array_size(samples) > 0;
}

static sf_status add_row(const char *line, run_record *run) {
    json_error_t error;
    json_t *row = json_loads(after_byte_order_mark(line), 0, &error);
    if (!row)
        return sf_fail(SF_INVALID, "%s", error.text);
    json_array_append_new(run->rows, row);
    if (json_unpack_ex(row, &error, JSON_VALIDATE_ONLY,
                       "{s:s, s:s, s:s, s:s, s:s, s:I, s:s, s:s, s:{}, s:s}", "experiment",
                       "variant", "device", "op", "type", "n", "timing", "cache", "params",
                       "status") != 0)
        return sf_fail(SF_INVALID, "%s", error.text);
    if (json_integer_value(json_object_get(row, "n")) < 0)
        return sf_fail(SF_INVALID, "n is negative");
    if (field_is(row, "status", "ok") && !has_valid_samples(row))
        return sf_fail(SF_INVALID, "an ok row needs positive samples_ns");
    return SF_OK;
}

// Rows are appended to an unfinished run, so its last one is whole only with its line break.
static bool is_torn(const char *line, size_t length, FILE *file, const run_record *run) {
    if (ungetc(fgetc(file), file) != EOF || strspn(line, "\r\n") == length)
        return false;
    json_t *row = json_loads(after_byte_order_mark(line), 0, NULL);
    bool is_whole = row && (line[length - 1] == '\n' || run_is_finished(run));
    json_decref(row);
    return !is_whole;
}

static sf_status read_rows(FILE *file, const char *path, run_record *run) {
    char *line = NULL;
    size_t capacity = 0;
    sf_status status = SF_OK;
    ssize_t length;
    for (size_t number = 1; status == SF_OK && (length = getline(&line, &capacity, file)) > 0;
         number++) {
        run->is_torn = is_torn(line, (size_t)length, file, run);
        if (run->is_torn)
            break;
        if (strspn(line, " \t\r\n") < (size_t)length && add_row(line, run) != SF_OK)
            status = sf_fail(SF_INVALID, "%s, line %zu: %s", path, number, sf_last_error());
        run->intact_bytes += (size_t)length;
    }
    free(line);
    return status;
}

static sf_status read_file(const char *folder, const char *name,
                           sf_status (*read_from)(FILE *, const char *, run_record *),
                           run_record *run) {
    char *path = format_text("%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    sf_status status = file ? read_from(file, path, run)
                            : sf_fail(SF_INVALID, "cannot read %s: %s", path, strerror(errno));
    if (file)
        fclose(file);
    free(path);
    return status;
}

sf_status run_load(const char *folder, run_record *run) {
    *run = (run_record){.rows = json_array()};
    SF_TRY(read_file(folder, RUN_HEADER_FILE, read_header, run));
    return read_file(folder, RUN_ROWS_FILE, read_rows, run);
}

void run_release(run_record *run) {
    json_decref(run->header);
    json_decref(run->rows);
    *run = (run_record){0};
}

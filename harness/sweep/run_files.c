#include "harness/sweep/run_files.h"

#include "harness/base/ownership.h"
#include "harness/data/run.h"

#include <glib.h>

#define HEADER_MARK(finished) "^(?=.*\"format\":\\s*[1-9])(?=.*\"finished\":\\s*" finished ")"
#define ROWS_MARK "^(?=\\N*\"experiment\":)(?=\\N*\"variant\":)(?=\\N*\"timing\":)"

static bool header_has(const char *folder, const char *mark) {
    g_autofree char *path = g_build_filename(folder, RUN_HEADER_FILE, NULL);
    return has_mark(path, mark);
}

bool has_our_header(const char *folder) { return header_has(folder, HEADER_MARK("(true|false)")); }

bool has_finished_header(const char *folder) { return header_has(folder, HEADER_MARK("true")); }

sf_status check_run_files(const char *folder) {
    g_autofree char *header = g_build_filename(folder, RUN_HEADER_FILE, NULL);
    g_autofree char *rows = g_build_filename(folder, RUN_ROWS_FILE, NULL);
    bool is_ours = has_our_header(folder);
    if (is_plain_file(header) && !is_ours)
        return sf_fail(SF_INVALID, "%s is not a syncfold run; " CHOOSE_ANOTHER_PLACE, header);
    SF_TRY(check_replaceable(header, is_plain_file(header)));
    return check_replaceable(rows, is_plain_file(rows) && (is_ours || has_mark(rows, ROWS_MARK)));
}

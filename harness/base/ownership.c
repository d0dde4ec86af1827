#include "harness/base/ownership.h"

#include "harness/base/output.h"

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_taken(const char *path) {
    struct stat facts;
    return lstat(path, &facts) == 0;
}

bool is_plain_file(const char *path) {
    struct stat facts;
    return lstat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

bool has_mark(const char *path, const char *mark) {
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char start[1 << 16];
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    return g_regex_match_simple(mark, start, G_REGEX_RAW | G_REGEX_DOTALL, 0);
}

sf_status check_replaceable(const char *path, bool is_ours) {
    if (!is_taken(path))
        return SF_OK;
    if (!is_ours)
        return sf_fail(SF_INVALID,
                       "%s exists, and syncfold did not write it; " CHOOSE_ANOTHER_PLACE, path);
    return access(path, W_OK) == 0 ? SF_OK : cannot_write(path);
}

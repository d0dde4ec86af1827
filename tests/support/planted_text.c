// In planted-syncfold, every PLANTED_OLD in the template PLANTED_TEMPLATE becomes PLANTED_NEW, and
// the line PLANTED_GAP is emptied. The linker sends the library's requests for templates here, and
// dictates the names. NOLINTBEGIN(bugprone-reserved-identifier)
#include "harness/base/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *__real_sf_template_text(const char *path);

static char *replaced(const char *text, const char *old, const char *new) {
    char *result = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&result, &bytes);
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old))
        fprintf(out, "%.*s%s", (int)(found - text), text, new);
    fputs(text, out);
    fclose(out);
    return result;
}

static char *without_line(const char *text, long number) {
    const char *line = text;
    while (--number > 0)
        line = strchr(line, '\n') + 1;
    return format_text("%.*s%s", (int)(line - text), text, strchr(line, '\n'));
}

const char *__wrap_sf_template_text(const char *path) {
    static char *planted;
    const char *text = __real_sf_template_text(path);
    const char *chosen = getenv("PLANTED_TEMPLATE");
    const char *old = getenv("PLANTED_OLD");
    const char *new = getenv("PLANTED_NEW");
    const char *gap = getenv("PLANTED_GAP");
    if (!text || !chosen || !(gap || (old && new)) || strcmp(path, chosen) != 0)
        return text;
    if (planted)
        return planted;
    planted = old && new ? replaced(text, old, new) : format_text("%s", text);
    if (gap) {
        char *whole = planted;
        planted = without_line(whole, strtol(gap, NULL, 10));
        free(whole);
    }
    return planted;
}
// NOLINTEND(bugprone-reserved-identifier)

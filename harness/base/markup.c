#include "harness/base/markup.h"

#include "harness/base/support.h"

#include <stdlib.h>
#include <string.h>

void write_escaped(FILE *out, const char *text) {
    json_t *as_unicode = json_string(text);
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++) {
        if (strchr("<>&\"'", *letter))
            fprintf(out, "&#%d;", *letter);
        else if ((*letter < ' ' && *letter != '\n') || (*letter > '~' && !as_unicode))
            fputc('?', out);
        else
            fputc(*letter, out);
    }
    json_decref(as_unicode);
}

void write_markup(FILE *out, const char *file, markup_filler *fill, const void *context) {
    const char *rest = markup_text(file);
    for (const char *mark; (mark = strstr(rest, "{{")); rest = strstr(mark, "}}") + 2) {
        fwrite(rest, 1, mark - rest, out);
        char *name = format_text("%.*s", (int)strcspn(mark + 2, "}"), mark + 2);
        if (markup_text(name))
            write_markup(out, name, fill, context);
        else
            fill(out, name, context);
        free(name);
    }
    fputs(rest, out);
}

#include "harness/base/markup.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

void write_escaped(FILE *out, const char *text) {
    bool is_unicode = g_utf8_validate(text, -1, NULL);
    for (const unsigned char *letter = (const unsigned char *)text; *letter; letter++) {
        if (strchr("<>&\"'", *letter))
            fprintf(out, "&#%d;", *letter);
        else if ((*letter < ' ' && *letter != '\n') || (*letter > '~' && !is_unicode))
            fputc('?', out);
        else
            fputc(*letter, out);
    }
}

void write_markup(FILE *out, const char *file, markup_filler *fill, const void *context) {
    const char *rest = markup_text(file);
    for (const char *mark; (mark = strstr(rest, "{{")); rest = strstr(mark, "}}") + 2) {
        fwrite(rest, 1, mark - rest, out);
        g_autofree char *name = g_strndup(mark + 2, strcspn(mark + 2, "}"));
        if (markup_text(name))
            write_markup(out, name, fill, context);
        else
            fill(out, name, context);
    }
    fputs(rest, out);
}

void write_csv_text(FILE *out, const char *text, char separator) {
    text = text ? text : "";
    bool quoted = strpbrk(text, ",;\"\t\r\n");
    fputs(quoted ? "\"" : "", out);
    // A spreadsheet would take it for a formula.
    if (*text && strchr("=+-@\t\r", *text))
        fputc('\'', out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    fprintf(out, "%s%c", quoted ? "\"" : "", separator);
}

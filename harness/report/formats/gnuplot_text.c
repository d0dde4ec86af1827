#include "harness/report/formats/gnuplot_text.h"

#include "harness/base/support.h"

#include <glib.h>

enum { LONGEST_LABEL = 36 };

// gnuplot runs what stands between backquotes, and how it pairs quotes while looking for them has
// varied. So nothing that it gives a meaning goes into the script except as an octal escape.
void write_string(FILE *script, const char *text) {
    fputc('"', script);
    for (; *text; text++)
        fprintf(script, strchr("\"'`@\\#$", *text) ? "\\%03o" : "%c", *text);
    fputc('"', script);
}

// The middle gives way, as the end often tells names apart.
static char *shortened(const char *text, size_t room) {
    if (strlen(text) <= room)
        return format_text("%s", text);
    const char *cuts[] = {text + room / 2, text + strlen(text) - room / 2};
    for (size_t i = 0; i < SF_COUNT(cuts); i++)
        while ((*cuts[i] & 0xc0) == 0x80) // within a character
            cuts[i]++;
    return format_text("%.*s...%s", (int)(cuts[0] - text), text, cuts[1]);
}

void write_shortened(FILE *script, const char *text, size_t room) {
    g_autofree char *fitting = shortened(text, room);
    write_string(script, fitting);
}

void write_label(FILE *script, const char *text) { write_shortened(script, text, LONGEST_LABEL); }

// A tic's label is a format as well.
void write_tic_label(FILE *script, const char *text) {
    g_autofree char *fitting = shortened(text, LONGEST_LABEL);
    g_autoptr(GString) doubled = g_string_new(fitting);
    g_string_replace(doubled, "%", "%%", 0);
    write_string(script, doubled->str);
}

// The page that steps through a trace: the slide, and each step's text.
#include "harness/base/markup.h"
#include "harness/kernel/trace/trace.h"

#include <stdlib.h>
#include <string.h>

static void write_step(FILE *out, const trace *run, size_t position) {
    char *text = NULL;
    size_t length = 0;
    FILE *plain = open_memstream(&text, &length);
    if (!plain)
        abort();
    trace_print_step(plain, run, position);
    fclose(plain);
    fputs("<pre>", out);
    write_escaped(out, text);
    fputs("</pre>\n", out);
    free(text);
}

static void fill(FILE *out, const char *name, const void *context) {
    const trace *run = context;
    if (strcmp(name, "subject") == 0)
        write_escaped(out, run->request.subject);
    else if (strcmp(name, "slide") == 0)
        trace_write_svg(out, run);
    else
        for (size_t i = 0; i < run->step_count; i++)
            write_step(out, run, i);
}

void trace_write_page(FILE *out, const trace *run) { write_markup(out, "trace.html", fill, run); }

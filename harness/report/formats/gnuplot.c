#include "harness/report/formats/gnuplot.h"

#include "harness/base/support.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A title is centred over the plot, which is narrower than the figure.
enum { PIXELS_PER_LETTER = 10, LONGEST_LABEL = 36 };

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

static void write_shortened(FILE *script, const char *text, size_t room) {
    char *fitting = shortened(text, room);
    write_string(script, fitting);
    free(fitting);
}

void write_label(FILE *script, const char *text) { write_shortened(script, text, LONGEST_LABEL); }

// A tic's label is a format as well.
void write_tic_label(FILE *script, const char *text) {
    char *fitting = shortened(text, LONGEST_LABEL);
    text = fitting;
    char *doubled = allocate(2 * strlen(text) + 1, 1);
    for (char *end = doubled; *text; text++) {
        *end++ = *text;
        if (*text == '%')
            *end++ = '%';
    }
    write_string(script, doubled);
    free(doubled);
    free(fitting);
}

void begin_figure(figure_draft *draft, json_t *part, const table *grid, const char *subject,
                  size_t width, size_t height) {
    char *words = format_text("%s %s", grid->id, subject);
    char *name = slug_of(words);
    draft->figure = json_pack("{s:s, s:s++, s:s, s:i, s:i}", "name", name, "caption", grid->title,
                              *subject ? ", " : "", subject, "devices", grid->devices, "width",
                              (int)width, "height", (int)height);
    json_array_append_new(json_object_get(part, "figures"), draft->figure);
    draft->script = open_memstream(&draft->text, &draft->bytes);
    free(words);
    free(name);
}

void end_figure(figure_draft *draft) {
    fclose(draft->script);
    json_object_set_new(draft->figure, "script", json_string_nocheck(draft->text));
    free(draft->text);
}

static void write_bars(FILE *script, const json_t *bars, const char *axis) {
    double lowest = INFINITY;
    double highest = 0;
    fputs("set ytics (", script);
    for (size_t i = 0; i < json_array_size(bars); i++) {
        write_tic_label(script, json_string_value(json_array_get(json_array_get(bars, i), 0)));
        fprintf(script, " %zu%s", i, i + 1 < json_array_size(bars) ? ", " : ") scale 0\n");
    }
    for (size_t i = 0; i < json_array_size(bars); i++) {
        const json_t *bar = json_array_get(bars, i);
        double value = json_number_value(json_array_get(bar, 1));
        lowest = fmin(lowest, value);
        highest = fmax(highest, value);
        fprintf(script,
                "set object rect from graph 0, first %g to first %g, %g fc rgb '%s' fs solid "
                "noborder front\nset label ",
                (double)i - 0.36, value, (double)i + 0.36,
                json_is_true(json_array_get(bar, 3)) ? "#e69f00" : "#0072b2");
        write_string(script, json_string_value(json_array_get(bar, 2)));
        fprintf(script, " at first %g, %zu left offset 0.5, 0 front\n", value, i);
    }
    fprintf(script,
            "set logscale x 10\nset grid xtics lt 1 lc rgb '#e4e4e4'\nunset key\nset xlabel '%s'\n"
            "plot [%g:%g] [%g:-0.6] -1\n",
            axis, lowest / 2, highest * pow(8 * highest / lowest, 0.15),
            (double)json_array_size(bars) - 0.4);
}

void draw_bars(json_t *part, const table *grid, const char *subject, json_t *bars,
               const char *axis) {
    if (json_array_size(bars)) {
        figure_draft draft;
        begin_figure(&draft, part, grid, subject, 1100, 160 + 24 * json_array_size(bars));
        write_bars(draft.script, bars, axis);
        end_figure(&draft);
    }
    json_decref(bars);
}

// On two lines if need be.
static void write_title_lines(FILE *script, const char *text, size_t room, const char *before) {
    size_t first = strlen(text) > room ? room : strlen(text);
    while (first && text[first] && text[first] != ' ')
        first--;
    char *start = format_text("%.*s", (int)first, text);
    fprintf(script, " . \"%s\" . ", before);
    write_string(script, start);
    fputs(first && text[first] ? " . \"\\n\" . " : " . ", script);
    write_shortened(script, text + first, room);
    free(start);
}

static void write_opening(FILE *script, const json_t *figure, const char *format) {
    double width = (double)count_field(figure, "width");
    double height = (double)count_field(figure, "height");
    fputs("set encoding utf8\nset terminal ", script);
    if (strcmp(format, "svg") == 0)
        fprintf(script, "svg size %g,%g font 'sans-serif,13'", width, height);
    else
        fprintf(script, "pdfcairo size %g,%g font 'sans-serif,15'", width / 96, height / 96);
    fputs(" noenhanced background 'white'\nset title \"\"", script);
    size_t room = (size_t)width / PIXELS_PER_LETTER;
    write_title_lines(script, text_field(figure, "caption"), room, "");
    for (const char *rest = text_field(figure, "devices"), *end; rest;
         rest = end ? end + strlen(BETWEEN_DEVICES) : NULL) {
        end = strstr(rest, BETWEEN_DEVICES);
        char *line = format_text("%.*s", (int)(end ? (size_t)(end - rest) : strlen(rest)), rest);
        write_title_lines(script, line, room, "\\n");
        free(line);
    }
    fputc('\n', script);
}

sf_status draw_figure(const json_t *figure, const char *format, child_result *drawn) {
    enum { TIMEOUT_SECONDS = 600 };
    char *text = NULL;
    size_t bytes = 0;
    FILE *script = open_memstream(&text, &bytes);
    write_opening(script, figure, format);
    fputs(text_field(figure, "script"), script);
    fclose(script);
    child_request request = {.program = "gnuplot",
                             .arguments = (const char *[]){"--default-settings", NULL},
                             .timeout_seconds = TIMEOUT_SECONDS,
                             .input = text};
    sf_status status = run_child(&request, drawn);
    free(text);
    if (status == SF_UNSUPPORTED)
        return sf_fail(status, "%s (package gnuplot-nox)", sf_last_error());
    SF_TRY(status);
    if (process_was_stopped(drawn->ending))
        return sf_fail(SF_DEVICE_ERROR, "gnuplot was stopped: %s", strsignal(drawn->ending.code));
    if (drawn->ending.how != PROCESS_EXITED || drawn->ending.code != 0 || !drawn->out_bytes)
        return sf_fail(SF_INVALID, "gnuplot failed: %s", g_strstrip(drawn->err));
    return SF_OK;
}

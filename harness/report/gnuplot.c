#include "harness/report/gnuplot.h"

#include "harness/support.h"

#include <errno.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// gnuplot runs what stands between backquotes, and how it pairs quotes while looking for them has
// varied. So nothing that it gives a meaning goes into the script except as an octal escape.
void write_string(FILE *script, const char *text) {
    fputc('"', script);
    for (; *text; text++)
        fprintf(script, strchr("\"'`@\\#$", *text) ? "\\%03o" : "%c", *text);
    fputc('"', script);
}

// A tic's label is a format as well.
void write_tic_label(FILE *script, const char *text) {
    char *doubled = allocate(2 * strlen(text) + 1, 1);
    for (char *end = doubled; *text; text++) {
        *end++ = *text;
        if (*text == '%')
            *end++ = '%';
    }
    write_string(script, doubled);
    free(doubled);
}

void begin_figure(FILE *script, const table *grid, const char *subject, size_t width,
                  size_t height) {
    fprintf(script,
            "set encoding utf8\n"
            "set terminal svg size %zu,%zu font 'sans-serif,13' noenhanced background 'white'\n"
            "set title ",
            width, height);
    write_string(script, grid->title);
    fputs(" . ", script);
    write_string(script, subject);
    fputs(" . \"\\n\" . ", script);
    write_string(script, grid->devices);
    fputc('\n', script);
}

// Okabe and Ito's colours and three of Paul Tol's, which colour-blind readers can tell apart.
const char *series_colour(size_t series) {
    static const char *const colours[SERIES_COLOURS] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                                        "#d55e00", "#777777", "#56b4e9", "#882255",
                                                        "#999933", "#332288"};
    return colours[series % SERIES_COLOURS];
}

int series_point(size_t series) {
    static const int points[] = {5, 9, 11, 4, 8, 10, 13, 7, 2, 3, 6, 12, 14, 1};
    return points[series % SF_COUNT(points)];
}

void draw_bars(FILE *script, const json_t *bars, const char *axis) {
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

sf_status run_gnuplot(const char *text, FILE *out) {
    FILE *script = tmpfile();
    if (!script)
        return sf_fail(SF_INVALID, "cannot make a temporary file: %s", strerror(errno));
    fputs(text, script);
    rewind(script);

    posix_spawn_file_actions_t redirections;
    posix_spawn_file_actions_init(&redirections);
    posix_spawn_file_actions_adddup2(&redirections, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&redirections, fileno(out), STDOUT_FILENO);
    pid_t process;
    char *arguments[] = {"gnuplot", "--default-settings", NULL};
    int failure = posix_spawnp(&process, arguments[0], &redirections, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&redirections);
    fclose(script);
    if (failure)
        return sf_fail(SF_UNSUPPORTED, "gnuplot cannot be started: %s (package gnuplot-nox)",
                       strerror(failure));
    int ending = 0;
    waitpid(process, &ending, 0);
    return ending == 0 ? SF_OK : sf_fail(SF_INVALID, "gnuplot failed");
}

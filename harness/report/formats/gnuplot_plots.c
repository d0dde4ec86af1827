#include "harness/report/formats/gnuplot_plots.h"

#include "harness/report/formats/gnuplot_text.h"
#include "harness/report/formats/palette.h"

#include <math.h>

static void set_label(FILE *script, const char *axis, const char *text) {
    fprintf(script, "set %slabel ", axis);
    write_string(script, text);
    fputc('\n', script);
}

static const figure_curve *curve_at(const document_figure *figure, size_t position) {
    return &g_array_index(figure->curves, figure_curve, position);
}

// The columns are x, y, the two ends of y, and the time in ms.
static void write_points(FILE *script, const document_figure *figure) {
    for (size_t i = 0; i < figure->curves->len; i++) {
        const figure_curve *curve = curve_at(figure, i);
        const figure_point *first =
            &g_array_index(figure->points, figure_point, curve->first_point);
        fprintf(script, "$curve%zu << END\n", i);
        for (const figure_point *point = first; point < first + curve->point_count; point++)
            fprintf(script, "%.0f %g %g %g %g\n", point->x, point->y, point->y_ends[0],
                    point->y_ends[1], point->ns / 1e6);
        fputs("END\n", script);
    }
}

static void write_size_axis(FILE *script, const uint64_t *sizes, size_t count) {
    double smallest = (double)sizes[0], largest = (double)sizes[count - 1];
    fprintf(script, "set logscale x 2\nset xrange [%.17g:%.17g]\nset xtics (", smallest / 1.4,
            largest * 1.4);
    // A size gets a label only if there is room after the previous one.
    double room = pow(2 * largest / smallest, 1.0 / 16);
    double labelled = 0;
    for (size_t i = 0; i < count; i++) {
        double n = (double)sizes[i];
        bool next_is_rounder = i + 1 < count && (double)sizes[i + 1] < 1.01 * n;
        bool fits = n >= labelled * room && !next_is_rounder;
        labelled = fits ? n : labelled;
        fprintf(script, "'%s' %.0f%s", fits ? size_text(sizes[i]).text : "", n,
                i + 1 < count ? ", " : ")\n");
    }
}

static void write_rates(FILE *script, const document_figure *figure) {
    // At least a decade, so that there is a label to read.
    fprintf(script, "set yrange [%g:%g]\nset logscale y 10\n",
            fmin(figure->y_low / 1.5, figure->y_high / 8), figure->y_high * 1.5);
    write_size_axis(script, &g_array_index(figure->sizes, uint64_t, 0), figure->sizes->len);
    set_label(script, "x", figure->x_label);
    set_label(script, "y", figure->y_label);
    fputs("set grid xtics ytics lt 1 lc rgb '#e4e4e4'\nset key outside right top Left reverse\n"
          "set bars small\n",
          script);
    write_points(script, figure);
    for (size_t i = 0; i < figure->curves->len; i++) {
        const figure_curve *curve = curve_at(figure, i);
        fputs(i ? ", " : "plot ", script);
        if (curve->is_roof)
            fprintf(script,
                    "$curve%zu using 1:2 with linespoints pt 1 ps 0.5 lw 2 lc 'black' dt %d", i,
                    curve->is_on_host ? 1 : 4);
        else
            fprintf(script,
                    "$curve%zu using 1:2:3:4 with yerrorbars pt -1 lc '%s' notitle, "
                    "$curve%zu using 1:2 with linespoints %s",
                    i, colour_of(curve->label), i, style_of(curve->label).text);
        fputs(" title ", script);
        write_label(script, curve->label);
    }
    fputc('\n', script);
}

static void write_error_panel(FILE *script, const document_figure *figure, int x_column) {
    for (size_t i = 0; i < figure->curves->len; i++) {
        fprintf(script, "%s$curve%zu using %d:2 with linespoints %s title ", i ? ", " : "plot ", i,
                x_column, style_of(curve_at(figure, i)->label).text);
        write_label(script, curve_at(figure, i)->label);
    }
    fputc('\n', script);
}

static void write_errors(FILE *script, const document_figure *figure) {
    write_points(script, figure);
    fprintf(script,
            "set title offset 30, 0\nset multiplot\nset logscale y 10\nset format y '%%.0e'\n"
            "set yrange [%g:*]\nset ytics 1e4\nset ytics add ('0' %g)\n"
            "set ylabel 'relative error'\n"
            "unset mytics\nset grid xtics ytics lt 1 lc rgb '#e4e4e4'\nset tmargin at screen 0.86\n"
            "set bmargin at screen 0.13\nset lmargin at screen 0.09\nset rmargin at screen 0.43\n"
            "unset key\nset format x '1e%%g'\nset xtics %d\nset xlabel 'condition number'\n",
            figure->y_low / 10, figure->y_low, figure->x_step);
    write_error_panel(script, figure, 1);
    fputs("unset title\nunset ylabel\nset format y ''\nset ytics add ('' 1e-20, '' 1e-12)\n"
          "set lmargin at screen 0.46\nset rmargin at screen 0.8\nset logscale x 2\n"
          "set format x '%.3g'\n"
          "set xtics 4\nset xlabel 'median time in ms; a point per condition number'\n"
          "set key at screen 0.81, 0.86 left top Left reverse\n",
          script);
    write_error_panel(script, figure, 5);
    fputs("unset multiplot\n", script);
}

static void write_tics(FILE *script, const char *axis, const GPtrArray *names) {
    fprintf(script, "set %stics (", axis);
    for (size_t i = 0; i < names->len; i++) {
        write_tic_label(script, names->pdata[i]);
        fprintf(script, " %zu%s", i, i + 1 < names->len ? ", " : ") scale 0\n");
    }
}

static void write_bars(FILE *script, const document_figure *figure) {
    double lowest = INFINITY, highest = 0;
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (size_t i = 0; i < figure->bars->len; i++) {
        const figure_bar *bar = &g_array_index(figure->bars, figure_bar, i);
        g_ptr_array_add(labels, (void *)bar->label);
        lowest = fmin(lowest, bar->value);
        highest = fmax(highest, bar->value);
        fprintf(script,
                "set object rect from graph 0, first %g to first %g, %g fc rgb '%s' fs solid "
                "noborder front\nset label ",
                (double)i - 0.36, bar->value, (double)i + 0.36,
                bar->stands_out ? "#e69f00" : "#0072b2");
        write_string(script, bar->text);
        fprintf(script, " at first %g, %zu left offset 0.5, 0 front\n", bar->value, i);
    }
    write_tics(script, "y", labels);
    set_label(script, "x", figure->x_label);
    fprintf(script,
            "set logscale x 10\nset grid xtics lt 1 lc rgb '#e4e4e4'\nunset key\n"
            "plot [%g:%g] [%g:-0.6] -1\n",
            lowest / 2, highest * pow(8 * highest / lowest, 0.15), (double)labels->len - 0.4);
}

static void write_heat_map(FILE *script, const document_figure *figure) {
    write_tics(script, "x", figure->across);
    write_tics(script, "y", figure->down);
    double slowest = 2;
    for (size_t i = 0; i < figure->tiles->len; i++) {
        const figure_tile *tile = &g_array_index(figure->tiles, figure_tile, i);
        size_t line = i / figure->across->len;
        double across = (double)(i % figure->across->len), down = (double)line;
        slowest = fmax(slowest, tile->ratio);
        if (tile->ratio > 0)
            fprintf(script,
                    "set object rect from %g, %g to %g, %g fc palette cb %g fs solid border lc "
                    "'white'\n",
                    across - 0.5, down - 0.5, across + 0.5, down + 0.5, tile->ratio);
        fputs("set label ", script);
        write_string(script, tile->text);
        fprintf(script, " at %g, %g center front\n", across, down);
    }
    set_label(script, "x", figure->x_label);
    fprintf(script,
            "set palette defined (0 '#ffffe5', 1 '#fec44f', 2 '#e0681f')\nset cbrange [1:%g]\n"
            "%sunset key\nplot [-0.5:%g] [%g:-0.5] '+' using (-9):(-9):(1) with points palette\n",
            slowest, slowest > 10 ? "set logscale cb\n" : "", figure->across->len - 0.5,
            figure->down->len - 0.5);
}

figure_size pixels_of(const document_figure *figure) {
    if (figure->kind == FIGURE_HEAT_MAP)
        return (figure_size){320 + 88 * MAX(figure->across->len, 7), 170 + 28 * figure->down->len};
    if (figure->kind == FIGURE_BARS)
        return (figure_size){1100, 160 + 24 * figure->bars->len};
    return (figure_size){figure->kind == FIGURE_RATES ? 900 : 1100, 500};
}

void write_plot(FILE *script, const document_figure *figure) {
    static void (*const writers[])(FILE *,
                                   const document_figure *) = {[FIGURE_RATES] = write_rates,
                                                               [FIGURE_ERRORS] = write_errors,
                                                               [FIGURE_BARS] = write_bars,
                                                               [FIGURE_HEAT_MAP] = write_heat_map};
    writers[figure->kind](script, figure);
}

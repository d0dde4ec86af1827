#include "harness/kernel/trace/layout.h"

#include "harness/base/markup.h"

#include <math.h>
#include <string.h>

enum { LEFT = 140, LEFT_OF_A_LIST = 220, BOTTOM = 826, HIGHEST_ROW = 130, HIGHEST_CELL = 54 };
enum { SUMMARY_HEIGHT = 26, BETWEEN_BOUNDARIES = 7 };

bool slide_same_memory(const trace_array *one, const trace_array *other) {
    return one == other || (one->space == SPACE_GLOBAL && other->space == SPACE_GLOBAL &&
                            one->buffer == other->buffer);
}

const slide_row *slide_row_showing(const slide *page, const slide_row *row,
                                   const trace_array *array) {
    bool is_shuffled = array->space == SPACE_REGISTER && strcmp(array->name, TRACE_SHUFFLES) == 0;
    while (row-- > page->rows) {
        if (slide_same_memory(row->array, array) && (row->is_shown || row->summary))
            return row->is_shown ? row : NULL;
        if (is_shuffled && (row->step->barriers_after || row->array == array))
            return NULL;
    }
    return NULL;
}

const slide_row *slide_row_above(const slide_row *row) {
    while (!(--row)->is_shown)
        continue;
    return row;
}

// NULL if nothing parts the step from the next.
static const char *boundary_style(const trace *run, const trace_step *step) {
    bool is_last = step + 1 == run->steps + run->step_count;
    if (trace_divergent_barriers(run, step))
        return "divergent-barrier";
    if (!is_last && step[1].launch != step->launch)
        return "launch";
    if (step->barriers_after)
        return trace_ends_in_grid_barrier(run, step) ? "grid-barrier" : "barrier";
    if (!is_last && step[1].follows_warp_sync)
        return "warp-sync";
    return NULL;
}

// Between two rows there is room for two lines, and one is enough for any number of launches.
static void choose_boundaries(slide *page) {
    unsigned drawn = 0;
    const char *last = "";
    for (slide_row *row = page->rows + 1; row < page->rows + page->row_count; row++) {
        const char *style = boundary_style(page->run, row->step);
        bool is_visible = row->is_shown || row->summary;
        drawn = is_visible ? 0 : drawn;
        if (!style || drawn == 2 || (drawn && strcmp(style, "launch") == 0 && style == last))
            continue;
        row->boundary = last = style;
        drawn++;
    }
}

// Returns where the last row ends.
static double stack_rows(slide *page, double pitch) {
    double down = SLIDE_TOP, height = fmin(HIGHEST_CELL, 0.56 * pitch);
    for (slide_row *row = page->rows; row < page->rows + page->row_count; row++) {
        bool is_visible = row->is_shown || row->summary;
        row->gap = row == page->rows ? 0 : row->is_shown ? pitch - height : BETWEEN_BOUNDARIES;
        row->top = down + (is_visible ? row->gap : 0);
        row->height = row->is_shown ? height : row->summary ? SUMMARY_HEIGHT : 0;
        down = row->top + row->height + (row->boundary && !is_visible ? BETWEEN_BOUNDARIES : 0);
        row->boundary_at = down + 4;
    }
    return down;
}

slide slide_lay_out(FILE *out, const trace *run, double right) {
    slide page = {out,
                  run,
                  g_new0(slide_row, run->step_count + 1),
                  run->step_count + 1,
                  .columns = 1,
                  run->ranks ? LEFT_OF_A_LIST : LEFT,
                  right};
    if (run->ranks)
        slide_order_list(&page);
    slide_choose_rows(&page);
    choose_boundaries(&page);
    for (int pitch = HIGHEST_ROW; (page.bottom = stack_rows(&page, pitch)) > BOTTOM && pitch;)
        pitch--;
    slide_row *end = page.rows + page.row_count;
    for (const slide_row *row = page.rows; row < end && !run->ranks; row++)
        if (row->is_shown)
            page.columns =
                CLAMP(row->array->slots * row->array->copies, page.columns, MOST_COLUMNS);
    for (slide_row *row = page.rows; row < end; row++) {
        row->cells = g_array_new(FALSE, FALSE, sizeof(slide_cell));
        if (row->is_shown)
            slide_fill_row(&page, row);
    }
    return page;
}

void slide_release(slide *page) {
    for (size_t i = 0; i < page->row_count; i++)
        g_array_unref(page->rows[i].cells);
    g_free(page->rows);
}

// Near enough for Arial and Helvetica, whose digits are exactly so wide.
double slide_text_width(const char *text) {
    double width = 0;
    for (; *text; text++)
        width += strchr(" .,:;fijlrt-", *text) ? 0.3 : strchr("mw", *text) ? 0.8 : 0.556;
    return width;
}

void slide_text(const slide *page, const char *style, double across, double down, double size,
                double width, const char *text) {
    size = fmin(size, width / slide_text_width(text) + 0.01);
    if (size < SMALLEST_TYPE || !*text)
        return;
    fprintf(page->out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\" font-size=\"%.0f\">", style,
            across, down + 0.35 * size, floor(size));
    write_escaped(page->out, text);
    fputs("</text>\n", page->out);
}

void slide_line(const slide *page, const char *style, double from_x, double from_y, double to_x,
                double to_y) {
    fprintf(page->out, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n", style, from_x, from_y,
            to_x, to_y);
}

// The headings of a slide's columns, and the borders between its warps.
#include "harness/kernel/trace/layout.h"

enum { NARROW_WARP = 150 };
enum { HEADING_TYPE = 20, UPPER_HEADING = SLIDE_TOP - 36, LOWER_HEADING = SLIDE_TOP - 14 };

static void name_warp(const slide *page, const trace_access *member, double left, double right,
                      double down) {
    const char *name =
        intern_format("warp %u", member->thread / (unsigned)page->run->request.warp_width);
    if (page->run->launches[member->launch].groups > 1)
        name = intern_format(right - left < NARROW_WARP ? "group %u" : "group %u, %s",
                             member->group, name);
    slide_text(page, "middle warp", (left + right) / 2, down, HEADING_TYPE + 2, right - left, name);
}

// The borders of one launch's warps and groups, beside its rows. The input's launch names them.
static void draw_thread_columns(const slide *page, const slide_row *first, const slide_row *last) {
    unsigned launch = first->step->launch, width = page->run->request.warp_width;
    const trace_launch *grid = &page->run->launches[launch];
    double top = first == page->rows + 1 ? SLIDE_TOP - 30 : first->top - first->gap / 2;
    for (unsigned group = 0; group < grid->groups; group++) {
        for (unsigned thread = 0; thread < grid->work_items; thread += width) {
            double left = slide_thread_left(page, launch, group, thread);
            double right =
                slide_thread_left(page, launch, group, MIN(thread + width, grid->work_items));
            if (group || thread)
                slide_line(page, thread ? "warp-border" : "group-border", left, top, left,
                           last->top + last->height);
            if (launch == page->run->input_step->launch)
                name_warp(page, &(trace_access){.launch = launch, .group = group, .thread = thread},
                          left, right, LOWER_HEADING - 2);
        }
    }
}

// Where the columns are slots, a warp's share of them differs from step to step. The first row
// names the warps.
static void draw_writers(const slide *page, const slide_row *row, bool has_names) {
    size_t width = page->run->request.warp_width;
    const slide_cell *first = NULL, *last = NULL;
    EACH_CELL (cell, row) {
        if (!cell->is_new)
            continue;
        const trace_access *own = cell->access;
        double left = cell->middle - cell->width / 2;
        if (last && (last->access->group != own->group ||
                     last->access->thread / width != own->thread / width)) {
            slide_line(page, last->access->group == own->group ? "warp-border" : "group-border",
                       left, has_names ? UPPER_HEADING - 12 : row->top - row->gap, left,
                       row->top + row->height);
            if (has_names)
                name_warp(page, first->access, first->middle - first->width / 2, left,
                          UPPER_HEADING);
            first = NULL;
        }
        first = first ? first : cell;
        last = cell;
    }
    if (has_names && last)
        name_warp(page, first->access, first->middle - first->width / 2,
                  last->middle + last->width / 2, UPPER_HEADING);
}

// A list's nodes are out of their order in memory, so each has its warp written above it.
static void draw_headings(const slide *page) {
    bool is_list = page->run->ranks;
    double width = 2 * (slide_column_middle(page, 0) - page->left);
    double type = MIN(HEADING_TYPE, 0.75 * width / slide_text_width("00"));
    for (size_t column = 0; column < page->columns; column++) {
        size_t number = is_list ? slide_list_heading(page, column) : column;
        double middle = slide_column_middle(page, column);
        slide_text(page, "middle quiet", middle, LOWER_HEADING, type, width,
                   intern_format("%zu", number));
        if (is_list)
            slide_text(page, "middle warp", middle, UPPER_HEADING, type, width,
                       intern_format("%zu", (size_t)(number / page->run->request.warp_width)));
    }
    if (type < SMALLEST_TYPE)
        return;
    const char *name = page->sublists ? "sublist" : is_list ? "node" : "slot";
    slide_text(page, "quiet", SLIDE_MARGIN, LOWER_HEADING, HEADING_TYPE, page->left, name);
    if (is_list)
        slide_text(page, "warp", SLIDE_MARGIN, UPPER_HEADING, HEADING_TYPE, page->left, "warp");
}

void slide_draw_warps(const slide *page) {
    const slide_row *end = page->rows + page->row_count;
    if (!slide_has_threads(page->run))
        draw_headings(page);
    for (const slide_row *first = page->rows + 1, *row = first; row < end; row++) {
        if (!slide_has_threads(page->run)) {
            if (row->is_shown && !page->run->ranks)
                draw_writers(page, row, slide_row_above(row) == page->rows);
        } else if (row + 1 == end || row[1].step->launch != row->step->launch) {
            draw_thread_columns(page, first, row);
            first = row + 1;
        }
    }
}

// A trace as a slide: a row of slots for the input and for each step, and arrows between them.
#include "harness/base/markup.h"
#include "harness/kernel/trace/arrows.h"

#include <math.h>
#include <string.h>

// Below this height, a cell on the simulated GPU has one line of text.
enum { TWO_LINES = 40, MOST_LISTED_ATOMICS = 4 };
static const int count_places[] = {1390, 1468, 1554};

static bool has_one_line(const slide *page, const slide_row *row) {
    return page->run->request.on_sim && row->cell_height < TWO_LINES;
}

static const char *cell_style(const trace *run, const trace_access *write) {
    if (run->request.on_sim && write->kind == ACCESS_ATOMIC)
        return "updated";
    if (trace_is_offer(run, write))
        return "offered";
    return write->diverges ? "divergent" : "written";
}

// A long number in a narrow cell can be larger so.
static bool stands_upright(const slide *page, const slide_row *row, const char *text) {
    return page->run->request.on_sim && strlen(text) > 2 && row->cell_height > 1.2 * row->pitch;
}

static void draw_value(const slide *page, const slide_row *row, const char *style, double middle,
                       bool names_thread, const char *text) {
    double width = 0.92 * row->pitch, height = row->cell_height;
    double size = fmin((has_one_line(page, row) ? 0.8 : 0.52) * height, 0.62 * width);
    double down = row->top + (names_thread ? 0.3 : 0.5) * height;
    if (!stands_upright(page, row, text)) {
        slide_text(page, style, middle, down, size, 0.98 * width, text);
        return;
    }
    fprintf(page->out, "<g transform=\"rotate(-90 %.1f %.1f)\">", middle, down);
    slide_text(page, style, middle, down, 0.85 * width, 0.95 * height, text);
    fputs("</g>", page->out);
}

static void draw_cell(const slide *page, const slide_row *row, const trace_access *latest) {
    double middle = slide_slot_middle(page, row, latest->owner, latest->slot);
    double top = row->top, width = 0.92 * row->pitch, height = row->cell_height;
    bool is_new = latest >= row->step->accesses && latest->kind != ACCESS_READ;
    bool is_plain = !page->run->request.on_sim ||
                    (latest->kind == ACCESS_WRITE && !trace_is_offer(page->run, latest));
    bool names_thread = is_new && is_plain && !has_one_line(page, row) &&
                        !stands_upright(page, row, latest->value.text);
    fprintf(page->out, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
            is_new ? cell_style(page->run, latest) : "kept", middle - width / 2, top, width,
            height);
    draw_value(page, row, is_new ? "middle" : "middle quiet", middle, names_thread,
               latest->value.text);
    if (names_thread)
        slide_text(page, "middle", middle, top + 0.77 * height, fmin(0.37 * height, 0.5 * width),
                   0.98 * width, intern_format("t%u", latest->thread));
}

// Which group came when decides who gets the last ticket.
static void list_atomics(const slide *page, const slide_row *row, const trace_access *last) {
    g_autoptr(GString) groups = g_string_new(""), values = g_string_new("");
    const trace_step *step = row->step;
    unsigned count = 0;
    for (const trace_access *previous = NULL; previous != last; count++) {
        const trace_access *next = last;
        for (const trace_access *own = step->accesses; own < step->accesses + step->count; own++)
            if (own->kind == ACCESS_ATOMIC && own->array == last->array && own->time < next->time &&
                (!previous || own->time > previous->time))
                next = own;
        g_string_append_printf(groups, "%s%u", count ? ", " : "", next->group);
        g_string_append_printf(values, "%s%s", count ? ", " : "", next->value.text);
        previous = next;
    }
    if (count > 1 && count <= MOST_LISTED_ATOMICS)
        slide_text(page, "note end", SLIDE_RIGHT, row->top + 0.55 * row->cell_height,
                   fmin(20, 0.8 * row->cell_height), SLIDE_RIGHT,
                   intern_format("groups %s make it %s", groups->str, values->str));
}

static void draw_cells(const slide *page, const slide_row *row) {
    for (unsigned i = 0; i < row->cells->len; i++)
        draw_cell(page, row, row->cells->pdata[i]);
}

static void draw_note(const slide *page, const slide_row *row) {
    const trace_access *only = row->cells->len == 1 ? row->cells->pdata[0] : NULL;
    if (!slide_has_threads(page->run))
        return;
    if (only && only >= row->step->accesses && only->kind == ACCESS_ATOMIC &&
        row->shown->space == SPACE_GLOBAL)
        list_atomics(page, row, only);
    if (row == page->rows && row->cells->len > TRACE_MOST_ELEMENTS / 2)
        slide_text(page, "middle", (page->left + SLIDE_RIGHT) / 2, row->top + row->cell_height / 2,
                   fmin(24, 0.8 * row->cell_height), SLIDE_RIGHT,
                   intern_format("1, 2, 3 ... %zu", (size_t)page->run->request.size));
}

static void draw_label(const slide *page, const slide_row *row) {
    const trace_array *array = row->shown;
    double top = row->top, height = row->cell_height, width = 120;
    const char *number = row > page->rows ? intern_format("%td", row - page->rows) : "in";
    if (has_one_line(page, row)) {
        slide_text(page, "", SLIDE_MARGIN, top + height / 2, fmin(20, 0.9 * height), 1.3 * width,
                   intern_format("%s: %s", number, array->name));
        return;
    }
    slide_text(page, "quiet", SLIDE_MARGIN, top + 0.22 * height, fmin(19, 0.45 * height),
               1.1 * width, intern_format("%s: %s", number, trace_space_names[array->space]));
    slide_text(page, "", SLIDE_MARGIN, top + 0.72 * height, fmin(22, 0.5 * height), width,
               array->name);
}

// One line for all the folded rows that start here.
static void draw_fold(const slide *page, const slide_row *row) {
    const slide_row *last = row, *end = page->rows + page->row_count;
    bool shuffles = true;
    for (; last < end && !last->shown; last++)
        shuffles &= trace_is_take(page->run, last->step->accesses);
    const char *what = page->run->ranks ? "counters and flags" : "reads only";
    if (shuffles)
        what = trace_is_vote(page->run, row->step->accesses) ? "more calls of the warp"
                                                             : "shuffles that bring nothing";
    ptrdiff_t from = row - page->rows, to = last - 1 - page->rows;
    slide_text(page, "quiet end aside", SLIDE_EDGE, row->top - 0.06 * page->row_height,
               fmin(16, 0.42 * page->row_height), SLIDE_EDGE,
               from == to ? intern_format("%td: %s", from, what)
                          : intern_format("%td to %td: %s", from, to, what));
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

static void draw_across(const slide *page, const char *style, double down) {
    fprintf(page->out, "<path class=\"%s\" d=\"M%d %.1fH%d\"/>\n", style, SLIDE_MARGIN, down,
            SLIDE_EDGE);
}

static void draw_contents(const slide *page, const slide_row *row) {
    const trace_step *step = row->step;
    if (step->follows_fence)
        draw_across(page, "fence", row->top - fmin(6, row->cell_height / 5));
    draw_label(page, row);
    draw_cells(page, row);
    slide_draw_arrows(page, row);
    draw_note(page, row);
    const unsigned counts[] = {step->active, step->divergent_warps, step->bank_conflicts};
    for (size_t i = 0; i < SF_COUNT(counts); i++)
        slide_text(page, counts[i] ? "middle" : "middle quiet", count_places[i],
                   row->top + row->cell_height / 2,
                   (has_one_line(page, row) ? 0.8 : 0.56) * row->cell_height, 70,
                   intern_format("%u", counts[i]));
}

static void draw_step(const slide *page, const slide_row *row) {
    const char *boundary = boundary_style(page->run, row->step);
    double below = row->cell_height + fmin(6, row->cell_height / 8);
    if (!row->shown)
        below = row[-1].shown ? 0.2 * page->row_height : -0.1 * page->row_height;
    fputs("<g class=\"step\">\n", page->out);
    if (boundary)
        draw_across(page, boundary, row->top + below);
    if (row->shown)
        draw_contents(page, row);
    else if (row[-1].shown)
        draw_fold(page, row);
    fputs("</g>\n", page->out);
}

static void draw_slot_numbers(const slide *page) {
    for (size_t slot = 0; slot < page->columns; slot++)
        slide_text(page, "middle quiet", slide_slot_middle(page, page->rows, 0, slot),
                   SLIDE_TOP - 14, 18, 0.9 * page->column_width, intern_format("%zu", slot));
    slide_text(page, "quiet", SLIDE_MARGIN, SLIDE_TOP - 14, 18, page->left,
               page->run->ranks ? "node" : "slot");
}

// The borders of one launch's warps and groups, beside its rows. The input's launch names them.
static void draw_warps(const slide *page, const slide_row *first, const slide_row *last) {
    unsigned launch = first->step->launch, width = page->run->request.warp_width;
    const trace_launch *grid = &page->run->launches[launch];
    bool has_names = launch == page->run->input_step->launch;
    double top = first == page->rows + 1 ? SLIDE_TOP - 28 : first->top - page->row_height / 4;
    for (unsigned group = 0; group < grid->groups; group++) {
        for (unsigned thread = 0; thread < grid->work_items; thread += width) {
            double left = slide_thread_left(page, launch, group, thread);
            double right =
                slide_thread_left(page, launch, group, MIN(thread + width, grid->work_items));
            if (group || thread)
                slide_line(page, thread ? "warp-border" : "group-border", left, top, left,
                           last->top + last->cell_height);
            if (has_names)
                slide_text(page, "middle quiet", (left + right) / 2, SLIDE_TOP - 16, 20,
                           right - left, intern_format("group %u, warp %u", group, thread / width));
        }
    }
}

static void draw_rows(FILE *out, const trace *run) {
    slide page = slide_lay_out(out, run);
    const slide_row *end = page.rows + page.row_count;
    if (!slide_has_threads(run))
        draw_slot_numbers(&page);
    for (const slide_row *first = page.rows + 1, *row = first; row < end && slide_has_threads(run);
         row++) {
        if (row + 1 == end || row[1].step->launch != row->step->launch) {
            draw_warps(&page, first, row);
            first = row + 1;
        }
    }
    draw_label(&page, page.rows);
    draw_cells(&page, page.rows);
    draw_note(&page, page.rows);
    for (const slide_row *row = page.rows + 1; row < end; row++)
        draw_step(&page, row);
    slide_release(&page);
}

static const char *caption(const trace *run, const char *name) {
    if (strcmp(name, "subject") == 0)
        return basename(run->request.subject);
    if (strcmp(name, "settings") == 0)
        return trace_settings_text(run);
    if (strcmp(name, "totals") == 0)
        return trace_totals_text(run);
    if (strcmp(name, "outcome") == 0)
        return intern_format("%s, %s.",
                             run->request.on_sim ? "On the simulated GPU" : "Under Oclgrind",
                             run->outcome);
    if (run->finding)
        return intern_format("It reports: %s.", run->finding);
    for (size_t i = 0; i < run->array_count; i++)
        if (run->arrays[i].space == SPACE_REGISTER)
            return "All lanes of a warp take part in its calls; those whose values count are "
                   "drawn.";
    return run->request.has_vector_lanes
               ? "It has no warps: one work-item runs the lanes, in a private array."
               : "";
}

static void fill(FILE *out, const char *name, const void *context) {
    const trace *run = context;
    if (strcmp(name, "rows") == 0)
        draw_rows(out, run);
    else if (strcmp(name, "legend") == 0)
        write_markup(out, run->request.on_sim ? "legend-sim.svg" : "legend.svg", fill, run);
    else
        write_escaped(out, caption(run, name));
}

void trace_write_svg(FILE *out, const trace *run) { write_markup(out, "slide.svg", fill, run); }

// A trace as a slide: a row of slots for the input and for each step, and arrows between them.
#include "harness/base/markup.h"
#include "harness/base/support.h"
#include "harness/kernel/trace/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_TYPE = 22, TWO_LABELS = 44, FOOTER = 884, MOST_LISTED_ATOMICS = 4 };

static const struct {
    const char *heading[2];
    int width;
} counts[] = {{{"active", "lanes"}, 54}, {{"divergent", "warps"}, 76}, {{"bank", "conflicts"}, 68}};

// A count that is 0 throughout has no column, as the totals say so.
static bool has_column(const trace *run, size_t count) {
    const unsigned totals[] = {1, run->total.divergent_warps, run->total.bank_conflicts};
    return totals[count] && !run->ranks;
}

static double counts_left(const trace *run, size_t first) {
    double left = SLIDE_LISTING - 4;
    for (size_t i = first; i < SF_COUNT(counts); i++)
        left -= has_column(run, i) ? counts[i].width : 0;
    return left;
}

// Or their headings, for the input's row.
static void draw_counts(const slide *page, const slide_row *row) {
    const trace_step *step = row->step;
    const unsigned values[] = {step->active, step->divergent_warps, step->bank_conflicts};
    for (size_t i = 0; i < SF_COUNT(counts); i++) {
        double middle = counts_left(page->run, i) + counts[i].width / 2.0;
        if (!has_column(page->run, i))
            continue;
        for (int line = 0; line < 2 && row == page->rows; line++)
            slide_text(page, "middle", middle, row->top + 2 + 19 * line, 17, counts[i].width - 5,
                       counts[i].heading[line]);
        if (row > page->rows)
            slide_text(page, values[i] ? "middle" : "middle quiet", middle,
                       row->top + row->height / 2, fmin(28, 0.85 * row->height), counts[i].width,
                       intern_format("%u", values[i]));
    }
}

static const char *cell_style(const trace *run, const slide_cell *cell) {
    if (cell->is_out || !cell->is_new)
        return cell->is_out ? "out" : "kept";
    if (run->request.on_sim && cell->access->kind == ACCESS_ATOMIC)
        return "updated";
    if (trace_is_offer(run, cell->access))
        return "offered";
    return cell->access->diverges && !run->ranks ? "divergent" : "written";
}

static bool is_covered(const slide_row *row, const slide_cell *cell) {
    EACH_CELL (other, row)
        if (other->matters && !cell->matters &&
            fabs(other->middle - cell->middle) < (other->width + cell->width) / 2 - 3)
            return true;
    return false;
}

static void draw_box(const slide *page, const slide_row *row, const char *style, double middle,
                     double width) {
    fprintf(page->out, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
            style, middle - width / 2, row->top, width, row->height);
}

static void draw_cell(const slide *page, const slide_row *row, const slide_cell *cell) {
    double width = cell->width - fmin(3, cell->width / 12);
    bool names_thread = row->names_threads && cell->is_new && cell->access->kind == ACCESS_WRITE;
    draw_box(page, row, cell_style(page->run, cell), cell->middle, width);
    if (cell->is_out)
        return;
    slide_text(page, cell->matters ? "middle" : "middle faint", cell->middle,
               row->top + (names_thread ? 0.31 : 0.5) * row->height, row->type, width, cell->text);
    if (names_thread)
        slide_text(page, "middle", cell->middle, row->top + 0.78 * row->height, 0.38 * row->height,
                   width, intern_format("t%u", cell->access->thread));
}

static void draw_cells(const slide *page, const slide_row *row) {
    if (row == page->rows && row->type < SMALLEST_TYPE) {
        unsigned size = (unsigned)page->run->request.size;
        draw_box(page, row, "kept", (page->left + page->right) / 2, page->right - page->left);
        slide_text(page, "", page->left + 12, row->top + row->height / 2, LABEL_TYPE, page->right,
                   intern_format("1, 2, 3 ... %u", size));
        return;
    }
    EACH_CELL (cell, row)
        if (!is_covered(row, cell))
            draw_cell(page, row, cell);
}

// Which group came when decides who gets the last ticket.
static void list_atomics(const slide *page, const slide_row *row) {
    const slide_cell *only = row->cells->len == 1 ? (slide_cell *)row->cells->data : NULL;
    if (!only || !only->is_new || only->access->kind != ACCESS_ATOMIC ||
        row->array->space != SPACE_GLOBAL || !slide_has_threads(page->run))
        return;
    g_autoptr(GString) groups = g_string_new(""), values = g_string_new("");
    const trace_access *last = only->access;
    unsigned count = 0;
    for (const trace_access *previous = NULL; previous != last; count++) {
        const trace_access *next = last;
        EACH_ACCESS (own, row->step)
            if (own->kind == ACCESS_ATOMIC && own->array == last->array && own->time < next->time &&
                (!previous || own->time > previous->time))
                next = own;
        g_string_append_printf(groups, "%s%u", count ? ", " : "", next->group);
        g_string_append_printf(values, "%s%s", count ? ", " : "", next->value.text);
        previous = next;
    }
    if (count > 1 && count <= MOST_LISTED_ATOMICS)
        slide_text(page, "note end", page->right, row->top + row->height / 2, LABEL_TYPE,
                   page->right, intern_format("groups %s make it %s", groups->str, values->str));
}

// So that it fits in the smallest type.
static const char *shortened(const char *text, double width) {
    g_autofree char *whole = g_utf8_make_valid(text, -1);
    const char *ending = "";
    while (SMALLEST_TYPE * (slide_text_width(whole) + slide_text_width(ending)) > width) {
        *g_utf8_prev_char(whole + strlen(whole)) = '\0';
        ending = "...";
    }
    return intern_format("%s%s", whole, ending);
}

// A ranking's rows go by their kernels.
static void draw_label(const slide *page, const slide_row *row) {
    const trace *run = page->run;
    bool is_input = row == page->rows;
    const char *number = is_input ? "in" : intern_format("%td", row - page->rows);
    const char *name =
        run->ranks && !is_input ? run->launches[row->step->launch].kernel : row->array->name;
    double width = page->left - SLIDE_MARGIN - 4, middle = row->top + row->height / 2;
    if (row->height < TWO_LABELS || run->ranks) {
        slide_text(page, "", SLIDE_MARGIN, middle, LABEL_TYPE, width,
                   shortened(intern_format("%s: %s", number, name), width));
        return;
    }
    slide_text(page, "quiet", SLIDE_MARGIN, middle - 12, LABEL_TYPE - 2, width,
               intern_format("%s: %s", number, trace_space_names[row->array->space]));
    slide_text(page, "", SLIDE_MARGIN, middle + 12, LABEL_TYPE + 2, width, shortened(name, width));
}

static void draw_summary(const slide *page, const slide_row *row) {
    ptrdiff_t from = slide_row_above(row) + 1 - page->rows, to = row - page->rows;
    const char *steps = intern_format(from == to ? "%td" : "%td-%td", from, to);
    slide_text(page, "note aside", SLIDE_MARGIN, row->top + row->height / 2, LABEL_TYPE - 2,
               page->right, intern_format("%s: %s", steps, row->summary));
}

static void draw_across(const slide *page, const char *style, double down) {
    slide_line(page, style, SLIDE_MARGIN, down, SLIDE_LISTING - 4, down);
}

static void draw_row(const slide *page, const slide_row *row) {
    if (row->boundary)
        draw_across(page, row->boundary, row->boundary_at);
    if (row->summary)
        draw_summary(page, row);
    if (!row->is_shown)
        return;
    if (row->step->follows_fence && row > page->rows)
        draw_across(page, "fence", row->top - 6);
    draw_label(page, row);
    draw_cells(page, row);
    draw_counts(page, row);
    if (row > page->rows)
        slide_draw_arrows(page, row);
    list_atomics(page, row);
}

static const char *remark_on(const trace *run) {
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

static void draw_outcome(const slide *page) {
    const trace *run = page->run;
    const char *text =
        intern_format("%s, %s. %s", run->request.on_sim ? "On the simulated GPU" : "Under Oclgrind",
                      run->outcome, remark_on(run));
    slide_text(page, "quiet", SLIDE_MARGIN, FOOTER, LABEL_TYPE, SLIDE_EDGE - SLIDE_MARGIN,
               shortened(text, SLIDE_EDGE - SLIDE_MARGIN));
}

static void draw_rows(FILE *out, const trace *run) {
    g_autofree char *drawing = NULL;
    size_t length = 0;
    slide page = slide_lay_out(open_memstream(&drawing, &length), run, counts_left(run, 0) - 4);
    if (!page.out)
        end_for_lack_of_memory();
    slide_draw_listing(&page);
    draw_row(&page, page.rows);
    // The page shows these one by one.
    for (const slide_row *row = page.rows + 1; row < page.rows + page.row_count; row++) {
        fputs("<g class=\"step\">\n", page.out);
        draw_row(&page, row);
        fputs("</g>\n", page.out);
    }
    slide_draw_warps(&page);
    fclose(page.out);
    fputs(drawing, page.out = out);
    slide_draw_legend(&page, drawing);
    draw_outcome(&page);
    slide_release(&page);
}

static const char *caption(const trace *run, const char *name) {
    if (strcmp(name, "subject") == 0)
        return basename(run->request.subject);
    return strcmp(name, "settings") == 0 ? trace_settings_text(run) : trace_totals_text(run);
}

static void fill(FILE *out, const char *name, const void *context) {
    const trace *run = context;
    if (strcmp(name, "rows") == 0)
        draw_rows(out, run);
    else
        write_escaped(out, caption(run, name));
}

void trace_write_svg(FILE *out, const trace *run) { write_markup(out, "slide.svg", fill, run); }

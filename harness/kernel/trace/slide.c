// A trace as a slide: a row of slots for the input and for each step, and arrows between them.
#include "harness/base/markup.h"
#include "harness/kernel/trace/trace.h"

#include <math.h>
#include <string.h>

// These fit the frame in harness/base/pages/slide.svg.
enum { MARGIN = 24, LEFT = 150, RIGHT = 1350, TOP = 138, BOTTOM = 826, EDGE = 1590 };
enum { MOST_COLUMNS = 4 * TRACE_MOST_ELEMENTS, SMALLEST_TYPE = 7 };
static const int count_places[] = {1390, 1468, 1554};

typedef struct {
    FILE *out;
    const trace *run;
    const trace_array **shown; // in each row; row 0 is the input, and row 1 the first step
    size_t columns;
    double column_width;
    double row_height;
    double cell_height;
} slide;

// The array that a step writes most, or else reads most. Links are drawn over their values.
static const trace_array *main_array(const trace *run, const trace_step *step, bool of_reads) {
    size_t *scores = g_new0(size_t, run->array_count), best = step->accesses->array;
    for (const trace_access *access = step->accesses; access < step->accesses + step->count;
         access++) {
        const trace_array *array = &run->arrays[access->array];
        if (array->holds == HOLDS_LINKS || strcmp(array->name, "counters") == 0)
            continue;
        // The operator's type wins against a flag or an index beside it.
        size_t weight = array->type == run->request.op->type ? 2 * step->count : step->count;
        scores[access->array] += (access->kind == ACCESS_READ) == of_reads ? weight : 1;
        best = scores[access->array] > scores[best] ? access->array : best;
    }
    g_free(scores);
    return &run->arrays[best];
}

static bool same_memory(const trace_array *one, const trace_array *other) {
    return one == other || (one->space == SPACE_GLOBAL && other->space == SPACE_GLOBAL &&
                            one->buffer == other->buffer);
}

// A list's nodes stand in the order of their ranks, so that no arrow points backwards.
static size_t column_of(const trace *run, const trace_array *array, unsigned group, size_t slot) {
    if (!run->ranks || slot >= run->request.size)
        return (array->space == SPACE_GLOBAL ? 0 : group * array->slots) + slot;
    size_t column = 0;
    for (size_t node = 0; node < run->request.size; node++)
        column += run->ranks[node] > run->ranks[slot] ||
                  (run->ranks[node] == run->ranks[slot] && node < slot);
    return column;
}

static size_t column_of_access(const trace *run, const trace_access *access) {
    return column_of(run, &run->arrays[access->array], access->group, access->slot);
}

static double middle_of(const slide *page, size_t column) {
    return LEFT + ((double)column + 0.5) * page->column_width;
}

static double top_of(const slide *page, size_t row) { return TOP + (double)row * page->row_height; }

// Shrinks the type to fit the width, and leaves out what nobody could read.
static void draw_text(const slide *page, const char *style, double across, double down, double size,
                      double width, const char *text) {
    size = fmin(size, width / (0.64 * (double)strlen(text)));
    if (size < SMALLEST_TYPE)
        return;
    fprintf(page->out, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\" font-size=\"%.0f\">", style,
            across, down + 0.35 * size, floor(size));
    write_escaped(page->out, text);
    fputs("</text>\n", page->out);
}

static void draw_cell(const slide *page, size_t row, size_t column, const trace_access *latest,
                      bool is_new) {
    double middle = middle_of(page, column), top = top_of(page, row);
    double width = 0.92 * page->column_width, height = page->cell_height;
    const char *style = latest->diverges ? "divergent" : "written";
    fprintf(page->out, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"/>",
            is_new ? style : "kept", middle - width / 2, top, width, height);
    draw_text(page, is_new ? "middle" : "middle quiet", middle, top + (is_new ? 0.3 : 0.5) * height,
              fmin(0.52 * height, 0.62 * width), 0.98 * width, latest->value.text);
    if (is_new)
        draw_text(page, "middle", middle, top + 0.77 * height, fmin(0.37 * height, 0.5 * width),
                  0.98 * width, intern_format("t%u", latest->thread));
}

// Each slot as its last write so far left it, or else as it was first read.
static void draw_cells(const slide *page, size_t row) {
    const trace *run = page->run;
    const trace_access *latest[MOST_COLUMNS] = {0};
    const trace_step *step = &run->steps[row ? row - 1 : 0];
    for (const trace_access *access = run->accesses; access < step->accesses + step->count;
         access++) {
        if (!same_memory(&run->arrays[access->array], page->shown[row]))
            continue;
        size_t column = column_of_access(run, access);
        bool writes = access->kind != ACCESS_READ;
        if (column < page->columns && (writes ? row > 0 : !latest[column]))
            latest[column] = access;
    }
    for (size_t column = 0; column < page->columns; column++)
        if (latest[column])
            draw_cell(page, row, column, latest[column],
                      latest[column] >= step->accesses && latest[column]->kind != ACCESS_READ);
}

static void draw_flow(const slide *page, size_t row, const trace_access *read) {
    const trace *run = page->run;
    const trace_step *step = &run->steps[row - 1];
    const trace_access *write = read, *end = step->accesses + step->count;
    while (write < end && write->order != read->feeds)
        write++;
    size_t below = row;
    while (below > 0 && !same_memory(page->shown[below - 1], &run->arrays[read->array]))
        below--;
    if (below == 0 || write == end || write->kind == ACCESS_READ ||
        &run->arrays[write->array] != page->shown[row])
        return;
    const char *style = read->conflicts ? "conflict" : "flow";
    fprintf(page->out, "<path class=\"%s\" d=\"M%.1f %.1fL%.1f %.1f\"/>\n",
            read->is_early ? "early" : style, middle_of(page, column_of_access(run, read)),
            top_of(page, below - 1) + page->cell_height,
            middle_of(page, column_of_access(run, write)), top_of(page, row) - 1);
}

static void draw_link(const slide *page, size_t row, const trace_access *write) {
    const trace *run = page->run;
    double from = middle_of(page, column_of_access(run, write)) + 0.15 * page->column_width;
    size_t target = column_of(run, &run->arrays[write->array], write->group, write->link);
    double to = fmin(middle_of(page, target) - 0.15 * page->column_width, RIGHT + 8);
    double gap = page->row_height - page->cell_height, top = top_of(page, row);
    double rise = gap * fmin(1, 0.45 + fabs(to - from) / 700), lean = (to - from) / 8;
    fprintf(page->out, "<path class=\"link\" d=\"M%.1f %.1fC%.1f %.1f %.1f %.1f %.1f %.1f\"/>\n",
            from, top, from + lean, top - rise, to - lean, top - rise, to, top - 1);
}

// Where a step stores pointers, those are its arrows.
static void draw_arrows(const slide *page, size_t row) {
    const trace_step *step = &page->run->steps[row - 1];
    const trace_access *end = step->accesses + step->count;
    bool has_links = page->run->request.kind == TRACE_RANKING;
    for (const trace_access *access = step->accesses; access < end; access++) {
        if (access->kind != ACCESS_READ && access->link >= 0) {
            draw_link(page, row, access);
            has_links = true;
        }
    }
    for (const trace_access *access = step->accesses; access < end && !has_links; access++)
        if (access->kind == ACCESS_READ)
            draw_flow(page, row, access);
}

static void draw_label(const slide *page, size_t row) {
    const trace_array *array = page->shown[row];
    double top = top_of(page, row), height = page->cell_height, width = LEFT - MARGIN - 6;
    const char *title = intern_format("%s: %s", row ? intern_format("%zu", row) : "in",
                                      trace_space_names[array->space]);
    draw_text(page, "quiet", MARGIN, top + 0.22 * height, fmin(19, 0.45 * height), 1.1 * width,
              title);
    draw_text(page, "", MARGIN, top + 0.72 * height, fmin(22, 0.5 * height), width, array->name);
}

static const char *boundary_style(const trace *run, size_t row) {
    const trace_step *step = &run->steps[row - 1];
    if (trace_divergent_barriers(run, step))
        return "divergent-barrier";
    return row == run->step_count || step[1].launch == step->launch ? "barrier" : "launch";
}

static void draw_step(const slide *page, size_t row) {
    const trace *run = page->run;
    const trace_step *step = &run->steps[row - 1];
    double top = top_of(page, row), height = page->cell_height;
    fputs("<g class=\"step\">\n", page->out);
    if (step->barriers_after || (row < run->step_count && step[1].launch != step->launch))
        fprintf(page->out, "<path class=\"%s\" d=\"M%d %.1fH%d\"/>\n", boundary_style(run, row),
                MARGIN, top + height + fmin(6, height / 8), EDGE);
    draw_label(page, row);
    draw_cells(page, row);
    draw_arrows(page, row);
    const unsigned counts[] = {step->active, step->divergent_warps, step->bank_conflicts};
    for (size_t i = 0; i < SF_COUNT(counts); i++)
        draw_text(page, counts[i] ? "middle" : "middle quiet", count_places[i], top + height / 2,
                  0.56 * height, 70, intern_format("%u", counts[i]));
    fputs("</g>\n", page->out);
}

static void draw_rows(FILE *out, const trace *run) {
    size_t rows = run->step_count + 1;
    slide page = {out, run, g_new(const trace_array *, rows), .columns = 1};
    for (size_t row = 0; row < rows; row++) {
        page.shown[row] = main_array(run, &run->steps[row ? row - 1 : 0], row == 0);
        size_t columns = page.shown[row]->slots * page.shown[row]->copies;
        if (run->ranks || columns > MOST_COLUMNS)
            columns = run->ranks ? run->request.size : MOST_COLUMNS;
        page.columns = MAX(columns, page.columns);
    }
    page.column_width = fmin(150, (double)(RIGHT - LEFT) / (double)page.columns);
    page.row_height = fmin(130, (BOTTOM - TOP) / ((double)rows - 0.45));
    page.cell_height = fmin(52, 0.55 * page.row_height);
    for (size_t slot = 0; slot < page.columns; slot++)
        draw_text(&page, "middle quiet", middle_of(&page, column_of(run, page.shown[0], 0, slot)),
                  TOP - 14, 18, 0.9 * page.column_width, intern_format("%zu", slot));
    draw_text(&page, "quiet", MARGIN, TOP - 14, 18, LEFT, run->ranks ? "node" : "slot");
    draw_label(&page, 0);
    draw_cells(&page, 0);
    for (size_t row = 1; row < rows; row++)
        draw_step(&page, row);
    g_free(page.shown);
}

static const char *caption(const trace *run, const char *name) {
    if (strcmp(name, "subject") == 0)
        return basename(run->request.subject);
    if (strcmp(name, "settings") == 0)
        return trace_settings_text(run);
    if (strcmp(name, "totals") == 0)
        return trace_totals_text(run);
    if (strcmp(name, "outcome") == 0)
        return intern_format("Under Oclgrind, %s.", run->outcome);
    if (run->finding)
        return intern_format("It reports: %s.", run->finding);
    return run->request.has_vector_lanes
               ? "It has no warps: one work-item runs the lanes, in a private array."
               : "";
}

static void fill(FILE *out, const char *name, const void *context) {
    if (strcmp(name, "rows") == 0)
        draw_rows(out, context);
    else
        write_escaped(out, caption(context, name));
}

void trace_write_svg(FILE *out, const trace *run) { write_markup(out, "slide.svg", fill, run); }

#include "harness/kernel/trace/layout.h"

#include "harness/base/markup.h"

#include <math.h>
#include <string.h>

enum { LEFT = 150, BOTTOM = 826, SMALLEST_TYPE = 7 };
// Labels may have one line, and the legend has two.
enum { LEFT_ON_SIM = 170, BOTTOM_ON_SIM = 800 };
enum { MOST_COLUMNS = TRACE_MOST_ELEMENTS_ON_SIM, WIDEST_CELL = 76, MOST_ZOOMED_CELLS = 5 };

static bool is_counters(const trace_array *array) { return strcmp(array->name, "counters") == 0; }

// The array that a step writes most, or else reads most. Links are drawn over their values.
static const trace_array *main_array(const trace *run, const trace_step *step, bool of_reads) {
    size_t *scores = g_new0(size_t, run->array_count), best = step->accesses->array;
    for (const trace_access *access = step->accesses; access < step->accesses + step->count;
         access++) {
        const trace_array *array = &run->arrays[access->array];
        if (array->holds == HOLDS_LINKS || (is_counters(array) && !run->request.on_sim) ||
            access->is_unused || (of_reads && run->request.on_sim && array->space != SPACE_GLOBAL))
            continue;
        // The operator's type wins against a flag or an index beside it.
        bool is_data = array->type == run->request.op->type && !is_counters(array);
        size_t weight = is_data ? 2 * step->count : step->count;
        scores[access->array] += (access->kind == ACCESS_READ) == of_reads ? weight : 1;
        best = scores[access->array] > scores[best] ? access->array : best;
    }
    g_free(scores);
    return &run->arrays[best];
}

// Of a ranking, only the nodes are worth a row.
static bool has_news(const trace *run, const trace_step *step) {
    bool passes_on = false, takes = false, offers = false;
    for (const trace_access *access = step->accesses; access < step->accesses + step->count;
         access++) {
        const trace_array *array = &run->arrays[access->array];
        takes |= trace_is_take(run, access);
        if (access->is_unused)
            continue;
        passes_on |= access->kind == ACCESS_READ;
        offers |= trace_is_offer(run, access);
        bool is_flag = run->ranks && (is_counters(array) ||
                                      (array->space == SPACE_LOCAL && array->holds != HOLDS_NODES));
        if (access->kind != ACCESS_READ && array->space != SPACE_REGISTER && !is_flag)
            return true;
    }
    return offers && (passes_on || !takes);
}

static bool same_memory(const trace_array *one, const trace_array *other) {
    return one == other || (one && one->space == SPACE_GLOBAL && other->space == SPACE_GLOBAL &&
                            one->buffer == other->buffer);
}

const slide_row *slide_row_showing(const slide *page, const slide_row *row,
                                   const trace_array *array) {
    while (row > page->rows)
        if (same_memory((--row)->shown, array))
            return row;
    return NULL;
}

// A list's nodes stand in the order of their ranks, so that no arrow points backwards.
static size_t column_of(const trace *run, const trace_array *array, unsigned owner, size_t slot) {
    if (!run->ranks || slot >= run->request.size)
        return (array->space == SPACE_GLOBAL ? 0 : owner * array->slots) + slot;
    size_t column = 0;
    for (size_t node = 0; node < run->request.size; node++)
        column += run->ranks[node] > run->ranks[slot] ||
                  (run->ranks[node] == run->ranks[slot] && node < slot);
    return column;
}

double slide_thread_left(const slide *page, unsigned launch, unsigned group, double thread) {
    const trace_launch *grid = &page->run->launches[launch];
    return page->left +
           (SLIDE_RIGHT - page->left) * (group + thread / grid->work_items) / grid->groups;
}

// A slot's share of the threads of its group, or of all groups for global memory.
static double threads_per_slot(const slide *page, const trace_array *array) {
    const trace_launch *grid = &page->run->launches[array->launch];
    double threads = grid->work_items * (array->space == SPACE_GLOBAL ? grid->groups : 1);
    double share = threads / (double)array->slots;
    bool is_dense = array->space == SPACE_REGISTER || is_counters(array) ||
                    same_memory(page->rows->shown, array);
    return share < 1 ? share : is_dense ? 1 : floor(share);
}

// Of the warp that a slot stands under, and of the slot within it.
static double warp_left(const slide *page, const trace_array *array, unsigned owner, size_t slot,
                        double *offset) {
    double thread = (double)slot * threads_per_slot(page, array);
    double in_group = fmod(thread, page->run->launches[array->launch].work_items);
    double lane = fmod(in_group, (double)page->run->request.warp_width);
    double left = slide_thread_left(page, array->launch, owner, thread - lane);
    *offset = slide_thread_left(page, array->launch, owner, thread) - left;
    return left;
}

double slide_slot_middle(const slide *page, const slide_row *row, unsigned owner, size_t slot) {
    if (!slide_has_threads(page->run))
        return page->left +
               ((double)column_of(page->run, row->shown, owner, slot) + 0.5) * page->column_width;
    double offset, left = warp_left(page, row->shown, owner, slot, &offset);
    return left + offset * row->zoom + row->pitch / 2;
}

// Each slot as its last write so far left it, or else as it was first read. Registers show only
// what is offered in this step.
static void find_cells(const slide *page, slide_row *row) {
    const trace *run = page->run;
    const trace_step *step = row->step;
    const trace_access *latest[MOST_COLUMNS] = {0};
    const trace_access *access =
        row->shown->space == SPACE_REGISTER ? step->accesses : run->accesses;
    for (; access < step->accesses + step->count; access++) {
        const trace_array *array = &run->arrays[access->array];
        if (!same_memory(array, row->shown) || access->is_unused || trace_is_take(run, access) ||
            (slide_has_threads(run) && access->slot >= row->shown->slots))
            continue;
        size_t column = column_of(run, array, access->owner, access->slot);
        if (column >= page->columns)
            continue;
        const trace_access *other = latest[column];
        bool is_overtaken = run->request.on_sim && other && other->kind == ACCESS_ATOMIC &&
                            other->time > access->time;
        if (access->kind != ACCESS_READ ? row > page->rows && !is_overtaken : !other)
            latest[column] = access;
    }
    for (size_t column = 0; column < page->columns; column++)
        if (latest[column])
            g_ptr_array_add(row->cells, (void *)latest[column]);
}

// Where few threads are at work, their cells have more room.
static void space_cells(const slide *page, slide_row *row) {
    const trace_launch *grid = &page->run->launches[row->shown->launch];
    double threads = MIN(grid->work_items, page->run->request.warp_width);
    double warp = slide_thread_left(page, row->shown->launch, 0, threads) - page->left;
    double gap = fmin(WIDEST_CELL, warp), last = -INFINITY, farthest = 0;
    for (unsigned i = 0; i < row->cells->len; i++) {
        const trace_access *cell = row->cells->pdata[i];
        double offset, left = warp_left(page, row->shown, cell->owner, cell->slot, &offset);
        gap = fmin(left + offset - last, gap);
        last = left + offset;
        farthest = fmax(offset, farthest);
    }
    if (farthest < (MOST_ZOOMED_CELLS - 0.5) * gap)
        row->zoom = fmax(1, fmin(WIDEST_CELL / gap, warp / (farthest + gap)));
    row->pitch = gap * row->zoom;
}

// In rows. Folded ones that follow each other share a line of text.
static double height_of(const slide_row *row) {
    if (row->shown)
        return 1;
    return (row[-1].shown ? 0.3 : 0) + (row->step->barriers_after ? 0.12 : 0);
}

static void stack_rows(slide *page, double bottom) {
    double rows = 0;
    for (size_t i = 0; i < page->row_count; i++)
        rows += height_of(&page->rows[i]);
    page->row_height = fmin(130, (bottom - SLIDE_TOP) /
                                     (rows - (page->rows[page->row_count - 1].shown ? 0.45 : 0)));
    double above = 0;
    for (slide_row *row = page->rows; row < page->rows + page->row_count; row++) {
        row->top = SLIDE_TOP + above * page->row_height;
        row->cell_height = row->shown ? fmin(52, 0.55 * page->row_height) : 0;
        above += height_of(row);
    }
}

slide slide_lay_out(FILE *out, const trace *run) {
    bool on_sim = run->request.on_sim;
    slide page = {out,
                  run,
                  g_new0(slide_row, run->step_count + 1),
                  run->step_count + 1,
                  .columns = 1,
                  on_sim ? LEFT_ON_SIM : LEFT};
    for (size_t i = 0; i < page.row_count; i++) {
        slide_row *row = &page.rows[i];
        row->step = i ? &run->steps[i - 1] : run->input_step;
        if (i && on_sim && !has_news(run, row->step))
            continue;
        row->shown = main_array(run, row->step, i == 0);
        size_t columns = row->shown->slots * row->shown->copies;
        if (run->ranks || columns > MOST_COLUMNS)
            columns = run->ranks ? run->request.size : MOST_COLUMNS;
        page.columns = MAX(columns, page.columns);
    }
    page.column_width = fmin(150, (SLIDE_RIGHT - page.left) / (double)page.columns);
    for (slide_row *row = page.rows; row < page.rows + page.row_count; row++) {
        row->cells = g_ptr_array_new();
        row->pitch = page.column_width;
        row->zoom = 1;
        if (row->shown)
            find_cells(&page, row);
        if (row->shown && slide_has_threads(run))
            space_cells(&page, row);
    }
    stack_rows(&page, on_sim ? BOTTOM_ON_SIM : BOTTOM);
    return page;
}

void slide_release(slide *page) {
    for (size_t i = 0; i < page->row_count; i++)
        g_ptr_array_unref(page->rows[i].cells);
    g_free(page->rows);
}

void slide_text(const slide *page, const char *style, double across, double down, double size,
                double width, const char *text) {
    size = fmin(size, width / (0.64 * (double)strlen(text)));
    if (size < SMALLEST_TYPE)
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

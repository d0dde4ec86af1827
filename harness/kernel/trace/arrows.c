#include "harness/kernel/trace/layout.h"

#include <math.h>
#include <string.h>

// More would only make the room between two rows grey.
enum { MOST_ARROWS = TRACE_MOST_ELEMENTS };

static double middle_of(const slide *page, const slide_row *row, const trace_access *access) {
    return slide_slot_middle(page, row, access->owner, access->slot);
}

static void draw_from(const slide *page, const char *style, const slide_row *source, size_t slot,
                      const trace_access *read, const slide_row *row, const trace_access *write) {
    slide_line(page, style, slide_slot_middle(page, source, read->owner, slot),
               source->top + source->height, middle_of(page, row, write), row->top - 1);
}

static const char *flow_style(const trace *run, const trace_access *read,
                              const trace_access *write) {
    if (read->is_early || read->conflicts)
        return read->is_early ? "early" : "conflict";
    if (read->is_handed_over)
        return "hand-over";
    if (trace_is_take(run, read))
        return "shuffle";
    return run->request.on_sim && write->kind == ACCESS_ATOMIC ? "atomic" : "flow";
}

// An identity only clears a slot, and a ticket only decides who goes on.
static bool is_made_of(const trace *run, const trace_access *write, const trace_access *read) {
    const trace_array *from = &run->arrays[read->array], *to = &run->arrays[write->array];
    bool is_flag = from->holds == HOLDS_INTEGERS || from->type != run->request.op->type;
    bool is_alike = from->holds == to->holds && from->type == to->type;
    return !trace_is_identity(run, write) &&
           (!is_flag || is_alike || from->space == SPACE_REGISTER);
}

// The write in this row that a read leads to; NULL if there is none.
static const trace_access *fed_by(const trace *run, const slide_row *row,
                                  const trace_access *read) {
    const trace_access *write = read, *end = row->step->accesses + row->step->count;
    while (write < end && write->order != read->feeds)
        write++;
    if (write == end || write->kind == ACCESS_READ || write->is_unused ||
        &run->arrays[write->array] != row->array)
        return NULL;
    return run->request.on_sim && !is_made_of(run, write, read) ? NULL : write;
}

static void draw_vote(const slide *page, const slide_row *source, const trace_access *read,
                      const slide_row *row, const trace_access *write) {
    size_t width = page->run->request.warp_width;
    const trace_access *offer = source->step->accesses;
    for (; offer < source->step->accesses + source->step->count; offer++)
        if (trace_is_offer(page->run, offer) && !offer->is_unused && offer->group == read->group &&
            offer->slot / width == read->slot / width)
            draw_from(page, "shuffle", source, offer->slot, read, row, write);
}

// Returns the write that it has drawn a line to, or NULL.
static const trace_access *draw_flow(const slide *page, const slide_row *row,
                                     const trace_access *read) {
    const trace *run = page->run;
    const trace_access *write = fed_by(run, row, read);
    const slide_row *source = slide_row_showing(page, row, &run->arrays[read->array]);
    if (!write || !source || (slide_has_threads(run) && read->slot >= source->array->slots))
        return NULL;
    // A node's own value needs no arrow.
    if (run->ranks && (source->array->holds != HOLDS_NODES || read->slot == write->slot))
        return NULL;
    // A scan's results come from its elements and from what is shared, far up the slide.
    if (run->request.is_scan && strcmp(run->arrays[write->array].name, "results") == 0)
        return write;
    if (trace_is_take(run, read) && !trace_is_vote(run, read))
        draw_from(page, write->kind == ACCESS_ATOMIC ? "atomic" : "keep", source, read->work_item,
                  read, row, write);
    if (trace_is_vote(run, read))
        draw_vote(page, source, read, row, write);
    else if (!read->is_unused)
        draw_from(page, flow_style(run, read, write), source, read->slot, read, row, write);
    return write;
}

static void draw_link(const slide *page, const slide_row *row, const slide_cell *cell) {
    const trace_access *node = cell->access;
    double from = cell->middle + 0.15 * cell->width;
    double to = fmin(slide_slot_middle(page, row, node->owner, node->link) - 0.15 * cell->width,
                     page->right + 4);
    double rise = row->gap * fmin(1.1, 0.55 + fabs(to - from) / 700), lean = (to - from) / 8;
    fprintf(page->out, "<path class=\"link\" d=\"M%.1f %.1fC%.1f %.1f %.1f %.1f %.1f %.1f\"/>\n",
            from, row->top, from + lean, row->top - rise, to - lean, row->top - rise, to,
            row->top - 1);
}

// Those of all the nodes that are in the list, or else those that the step stores beside its
// values.
static bool draw_links(const slide *page, const slide_row *row) {
    bool stores_links = false;
    EACH_ACCESS (access, row->step)
        stores_links |= access->kind != ACCESS_READ && access->link >= 0;
    EACH_CELL (cell, row) {
        if (page->run->ranks && !cell->is_out && cell->access->link >= 0) {
            draw_link(page, row, cell);
            stores_links = true;
        }
    }
    EACH_ACCESS (access, row->step)
        if (!page->run->ranks && access->kind != ACCESS_READ && access->link >= 0 &&
            row->cells->len)
            draw_link(page, row,
                      &(slide_cell){access, .middle = middle_of(page, row, access),
                                    ((slide_cell *)row->cells->data)->width});
    return stores_links;
}

// The operand has been in a register. The arrow starts where its group last showed that value, or
// for an atomic in the thread's column.
static void draw_from_register(const slide *page, const slide_row *row, const trace_access *write) {
    if (write->kind == ACCESS_ATOMIC) {
        double from = slide_thread_left(page, write->launch, write->group, write->thread + 0.5);
        slide_line(page, "atomic", from, row->top - 0.8 * row->gap, middle_of(page, row, write),
                   row->top - 1);
        return;
    }
    const slide_row *above = slide_row_above(row);
    EACH_CELL (cell, above) {
        if (cell->is_new && cell->access->group == write->group &&
            !trace_is_identity(page->run, write) && strcmp(cell->text, write->value.text) == 0) {
            draw_from(page, "keep", above, cell->access->slot, cell->access, row, write);
            return;
        }
    }
}

static bool is_crowded(const slide *page, const slide_row *row) {
    size_t reads = 0;
    EACH_ACCESS (access, row->step)
        reads += access->kind == ACCESS_READ && !access->is_unused;
    if (reads <= MOST_ARROWS || page->run->ranks)
        return false;
    slide_text(page, "note aside", page->left + 12, row->top - row->gap / 2, 20, page->right,
               intern_format("%u threads make %zu reads", row->step->active, reads));
    return true;
}

// Where a row has pointers, those are its arrows.
void slide_draw_arrows(const slide *page, const slide_row *row) {
    const trace *run = page->run;
    if (draw_links(page, row) || is_crowded(page, row))
        return;
    const trace_access *reached = NULL;
    EACH_ACCESS (access, row->step) {
        const trace_access *write =
            access->kind == ACCESS_READ ? draw_flow(page, row, access) : NULL;
        reached = write ? write : reached;
        if (access->kind != ACCESS_READ && access != reached && !access->is_unused &&
            slide_has_threads(run) && &run->arrays[access->array] == row->array)
            draw_from_register(page, row, access);
    }
}

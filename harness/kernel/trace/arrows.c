#include "harness/kernel/trace/arrows.h"

#include <math.h>

// More heads than this would hide the cells.
enum { MOST_ARROWS = 2 * TRACE_MOST_ELEMENTS };

static double middle_of(const slide *page, const slide_row *row, const trace_access *access) {
    return slide_slot_middle(page, row, access->owner, access->slot);
}

static void draw_from(const slide *page, const char *style, const slide_row *source, size_t slot,
                      const trace_access *read, const slide_row *row, const trace_access *write) {
    slide_line(page, style, slide_slot_middle(page, source, read->owner, slot),
               source->top + source->cell_height, middle_of(page, row, write), row->top - 1);
}

static const char *flow_style(const trace *run, const slide_row *row, const trace_access *read,
                              const trace_access *write) {
    if (read->is_early || read->conflicts)
        return read->is_early ? "early" : "conflict";
    if (read->is_handed_over)
        return "hand-over";
    if (trace_is_take(run, read))
        return "shuffle";
    if (run->request.on_sim && write->kind == ACCESS_ATOMIC)
        return "atomic";
    return run->request.on_sim && row->step->count > MOST_ARROWS ? "crowd" : "flow";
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
        &run->arrays[write->array] != row->shown)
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
    if (!write || !source || (slide_has_threads(run) && read->slot >= source->shown->slots))
        return NULL;
    if (trace_is_take(run, read) && !trace_is_vote(run, read))
        draw_from(page, write->kind == ACCESS_ATOMIC ? "atomic" : "keep", source, read->work_item,
                  read, row, write);
    if (trace_is_vote(run, read))
        draw_vote(page, source, read, row, write);
    else if (!read->is_unused)
        draw_from(page, flow_style(run, row, read, write), source, read->slot, read, row, write);
    return write;
}

static void draw_link(const slide *page, const slide_row *row, const trace_access *write) {
    double from = middle_of(page, row, write) + 0.15 * page->column_width;
    double to =
        fmin(slide_slot_middle(page, row, write->owner, write->link) - 0.15 * page->column_width,
             SLIDE_RIGHT + 8);
    double gap = page->row_height - row->cell_height, top = row->top;
    double rise = gap * fmin(1, 0.45 + fabs(to - from) / 700), lean = (to - from) / 8;
    fprintf(page->out, "<path class=\"link\" d=\"M%.1f %.1fC%.1f %.1f %.1f %.1f %.1f %.1f\"/>\n",
            from, top, from + lean, top - rise, to - lean, top - rise, to, top - 1);
}

// Its operand has been in a register, so the arrow starts in the thread's column.
static void draw_atomic(const slide *page, const slide_row *row, const trace_access *atomic) {
    double from = slide_thread_left(page, atomic->launch, atomic->group, atomic->thread + 0.5);
    double gap = page->row_height - row->cell_height;
    slide_line(page, "atomic", from, row->top - 0.8 * gap, middle_of(page, row, atomic),
               row->top - 1);
}

// Where a step stores pointers, those are its arrows.
void slide_draw_arrows(const slide *page, const slide_row *row) {
    const trace *run = page->run;
    const trace_access *end = row->step->accesses + row->step->count, *reached = NULL;
    bool has_links = run->request.kind == TRACE_RANKING;
    for (const trace_access *access = row->step->accesses; access < end; access++) {
        if (access->kind != ACCESS_READ && access->link >= 0) {
            draw_link(page, row, access);
            has_links = true;
        }
    }
    for (const trace_access *access = row->step->accesses; access < end && !has_links; access++) {
        const trace_access *write =
            access->kind == ACCESS_READ ? draw_flow(page, row, access) : NULL;
        reached = write ? write : reached;
        if (access->kind == ACCESS_ATOMIC && access != reached && run->request.on_sim &&
            &run->arrays[access->array] == row->shown)
            draw_atomic(page, row, access);
    }
}

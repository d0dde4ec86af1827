// A row's cells. Those that matter take the room that their numbers need from those that do not.
#include "harness/kernel/trace/layout.h"

#include <math.h>
#include <string.h>

enum { LARGEST_TYPE = 30, FAIR_TYPE = 25, SMALL_TYPE = 21 };
enum { WIDEST_CELL = 76, PADDING = 3, TWO_LINES = 46, FEW_CELLS = 4, FEW_COLUMNS = 16 };

static size_t column_of(const slide *page, const trace_array *array, unsigned owner, size_t slot) {
    if (page->run->ranks)
        return slide_list_column(page, array, slot);
    return (array->space == SPACE_GLOBAL ? 0 : owner * array->slots) + slot;
}

static double column_width(const slide *page) {
    return fmin(page->sublists ? 300 : 150, (page->right - page->left) / (double)page->columns);
}

double slide_column_middle(const slide *page, size_t column) {
    return page->left + ((double)column + 0.5) * column_width(page);
}

double slide_thread_left(const slide *page, unsigned launch, unsigned group, double thread) {
    const trace_launch *grid = &page->run->launches[launch];
    return page->left +
           (page->right - page->left) * (group + thread / grid->work_items) / grid->groups;
}

// The first thread that a slot serves. The threads of its group share the slots, or those of all
// groups for global memory.
static double thread_above(const slide *page, const trace_array *array, size_t slot) {
    const trace_launch *grid = &page->run->launches[array->launch];
    double threads = grid->work_items * (array->space == SPACE_GLOBAL ? grid->groups : 1);
    double share = threads / (double)array->slots;
    bool is_dense = array->space == SPACE_REGISTER || strcmp(array->name, "counters") == 0 ||
                    slide_same_memory(page->rows->array, array);
    return (double)slot * (share < 1 ? share : is_dense ? 1 : floor(share));
}

static double slot_left(const slide *page, const trace_array *array, unsigned owner, size_t slot) {
    if (slide_has_threads(page->run))
        return slide_thread_left(page, array->launch, owner, thread_above(page, array, slot));
    return page->left + (double)column_of(page, array, owner, slot) * column_width(page);
}

double slide_slot_middle(const slide *page, const slide_row *row, unsigned owner, size_t slot) {
    EACH_CELL (cell, row)
        if (cell->access->slot == slot && cell->access->owner == owner)
            return cell->middle;
    return slot_left(page, row->array, owner, slot) +
           (slide_has_threads(page->run) ? 0 : column_width(page) / 2);
}

// MOST_COLUMNS if the row does not show what the access touches.
static size_t column_in_row(const slide *page, const slide_row *row, const trace_access *access) {
    const trace_array *array = &page->run->arrays[access->array];
    if (!slide_same_memory(array, row->array) || access->is_unused ||
        trace_is_take(page->run, access) ||
        (slide_has_threads(page->run) && access->slot >= row->array->slots))
        return MOST_COLUMNS;
    return MIN(column_of(page, array, access->owner, access->slot), MOST_COLUMNS);
}

// Each slot as its last write so far left it, or else as it was first read. Registers show only
// what is offered in this step.
static void find_cells(const slide *page, slide_row *row) {
    const trace *run = page->run;
    const trace_step *step = row->step;
    const trace_access *latest[MOST_COLUMNS + 1] = {0}, *next[MOST_COLUMNS + 1] = {0};
    const trace_access *end = step->accesses + step->count;
    const trace_access *access =
        row->array->space == SPACE_REGISTER ? step->accesses : run->accesses;
    for (; access < end; access++) {
        const trace_access **known = &latest[column_in_row(page, row, access)];
        bool is_overtaken = run->request.on_sim && *known && (*known)->kind == ACCESS_ATOMIC &&
                            (*known)->time > access->time;
        if (access->kind != ACCESS_READ ? row > page->rows && !is_overtaken : !*known)
            *known = access;
    }
    for (access = run->accesses + run->access_count; access-- > end;)
        next[column_in_row(page, row, access)] = access;
    for (size_t column = 0; column < page->columns; column++) {
        if (!(access = latest[column]))
            continue;
        slide_cell cell = {access, access->value.text,
                           .is_new = access >= step->accesses && access->kind != ACCESS_READ};
        cell.matters =
            cell.is_new || row == page->rows || (next[column] && next[column]->kind == ACCESS_READ);
        cell.matters &= !trace_is_identity(run, access);
        g_array_append_val(row->cells, cell);
    }
}

static void place_at_home(const slide *page, slide_row *row) {
    double width = slide_has_threads(page->run) ? WIDEST_CELL : column_width(page),
           last = -INFINITY;
    EACH_CELL (cell, row) {
        cell->middle = slot_left(page, row->array, cell->access->owner, cell->access->slot);
        width = fmin(cell->middle - last, width);
        last = cell->middle;
    }
    EACH_CELL (cell, row) {
        cell->width = width;
        cell->middle += width / 2;
    }
}

// From the left to the right: a cell's warp, if the columns are threads, and else the whole row.
static void find_room(const slide *page, const slide_row *row, const slide_cell *cell,
                      double room[2]) {
    room[0] = page->left;
    room[1] = page->right;
    if (!slide_has_threads(page->run))
        return;
    double threads = page->run->launches[row->array->launch].work_items;
    double width = (double)page->run->request.warp_width;
    double thread = thread_above(page, row->array, cell->access->slot);
    double in_group = fmod(thread, threads), lane = fmod(in_group, width);
    room[0] = slide_thread_left(page, row->array->launch, cell->access->owner, thread - lane);
    room[1] = slide_thread_left(page, row->array->launch, cell->access->owner,
                                thread - lane + fmin(width, threads - in_group + lane));
}

// Widens the cells that share a room, and pushes them apart. Returns the size of type that fits.
static double spread(slide_cell **cells, size_t count, const double room[2], double type) {
    double longest = 0, width = INFINITY;
    for (size_t i = 0; i < count; i++) {
        longest = fmax(slide_text_width(cells[i]->text), longest);
        width = i ? fmin(cells[i]->middle - cells[i - 1]->middle, width) : width;
    }
    // Cells leave their columns only as far as small type demands, or a halving would not show.
    double least =
        count > FEW_CELLS ? SMALL_TYPE * longest + PADDING : FAIR_TYPE * longest + 3 * PADDING;
    width = cells[0]->width >= least ? 0 : fmin(fmax(width, least), type * longest + 4 * PADDING);
    width = fmax(cells[0]->width, fmin(width, (room[1] - room[0]) / (double)count));
    double edge = room[0];
    for (size_t i = 0; i < count; i++) {
        cells[i]->width = width;
        cells[i]->middle = fmax(cells[i]->middle, edge + width / 2);
        edge = cells[i]->middle + width / 2;
    }
    edge = room[1];
    for (size_t i = count; i-- > 0;) {
        cells[i]->middle = fmin(cells[i]->middle, edge - width / 2);
        edge = cells[i]->middle - width / 2;
    }
    // Small type gives up its margins first.
    return fmin(
        type, fmax((width - 3 * PADDING) / longest, fmin(SMALL_TYPE, (width - PADDING) / longest)));
}

static void widen_cells(const slide *page, slide_row *row) {
    slide_cell *together[MOST_COLUMNS];
    size_t count = 0;
    double room[2] = {0}, own[2], type = row->type;
    EACH_CELL (cell, row) {
        if (!cell->matters)
            continue;
        find_room(page, row, cell, own);
        if (count && fabs(own[0] - room[0]) > 1) {
            row->type = fmin(spread(together, count, room, type), row->type);
            count = 0;
        }
        memcpy(room, own, sizeof room);
        together[count++] = cell;
    }
    if (count)
        row->type = fmin(spread(together, count, room, type), row->type);
}

// In a crowded row, a thread is named only if its column does not tell it.
static bool names_threads(const slide *page, const slide_row *row) {
    bool is_telling = page->columns <= FEW_COLUMNS;
    EACH_CELL (cell, row)
        is_telling |= cell->is_new && cell->access->thread != cell->access->slot &&
                      row->array->space == SPACE_LOCAL;
    return is_telling && row > page->rows && !page->run->ranks && row->height >= TWO_LINES &&
           row->array->space != SPACE_REGISTER;
}

void slide_fill_row(const slide *page, slide_row *row) {
    find_cells(page, row);
    if (page->run->ranks)
        slide_describe_nodes(page, row);
    row->names_threads = names_threads(page, row);
    row->type = fmin(LARGEST_TYPE, (row->names_threads ? 0.54 : 0.85) * row->height);
    place_at_home(page, row);
    if (!page->run->ranks)
        widen_cells(page, row);
    if (page->columns > FEW_COLUMNS)
        EACH_CELL (cell, row)
            cell->text = cell->matters || cell->is_new ? cell->text : "";
}

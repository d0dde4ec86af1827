// What a slide knows of the ranking templates. A list's nodes stand in the order of their ranks, so
// that no arrow points backwards.
#include "harness/kernel/trace/layout.h"

#include <string.h>

static bool is_in(const trace *run, unsigned launch, const char *kernel) {
    return strcmp(run->launches[launch].kernel, kernel) == 0;
}

static bool writes_to(const trace *run, const trace_access *access, const char *array) {
    return access->kind != ACCESS_READ && strcmp(run->arrays[access->array].name, array) == 0;
}

static size_t rank_among(const unsigned *ranks, size_t count, size_t own) {
    size_t before = 0;
    for (size_t other = 0; other < count; other++)
        before += ranks[other] > ranks[own] || (ranks[other] == ranks[own] && other < own);
    return before;
}

// A thread tags the nodes of a sublist, and then stores that sublist's link.
static void gather_sublists(slide *page) {
    const trace *run = page->run;
    size_t sublist = 0, owners[TRACE_MOST_ELEMENTS] = {0};
    unsigned ranks[TRACE_MOST_ELEMENTS] = {0};
    for (const trace_access *access = run->accesses + run->access_count;
         access-- > run->accesses;) {
        if (!is_in(run, access->launch, "walk_sublists"))
            continue;
        if (writes_to(run, access, "short_links")) {
            sublist = access->slot;
            page->sublists = MAX(sublist + 1, page->sublists);
            page->walk = access->launch;
        } else if (writes_to(run, access, "results")) {
            owners[access->slot] = sublist;
            ranks[sublist] = run->ranks[access->slot];
        }
    }
    for (size_t i = 0; i < page->sublists; i++)
        page->sublist_columns[i] = rank_among(ranks, page->sublists, i);
    for (size_t node = 0; page->sublists && node < run->request.size; node++)
        page->node_columns[node] = page->sublist_columns[owners[node]];
}

void slide_order_list(slide *page) {
    size_t count = page->run->request.size;
    for (size_t node = 0; node < count; node++)
        page->node_columns[node] = rank_among(page->run->ranks, count, node);
    gather_sublists(page);
    page->columns = page->sublists ? page->sublists : count;
}

// Between the walk and the last launch, the same kernels rank the short list.
static bool is_of_short_list(const slide *page, const trace_array *array) {
    return page->sublists && array->launch > page->walk &&
           array->launch + 1 < page->run->launch_count;
}

size_t slide_list_column(const slide *page, const trace_array *array, size_t slot) {
    if (is_of_short_list(page, array))
        return slot < page->sublists ? page->sublist_columns[slot] : MOST_COLUMNS;
    return slot < page->run->request.size ? page->node_columns[slot] : MOST_COLUMNS;
}

size_t slide_list_heading(const slide *page, size_t column) {
    const size_t *columns = page->sublists ? page->sublist_columns : page->node_columns;
    size_t position = 0;
    while (columns[position] != column)
        position++;
    return position;
}

// Storing a node as the launch has last seen it is none.
static bool is_change(const trace *run, const trace_access *write) {
    if (write->kind == ACCESS_READ || run->arrays[write->array].holds != HOLDS_NODES)
        return write->kind != ACCESS_READ;
    for (const trace_access *seen = write; seen-- > run->accesses && seen->launch == write->launch;)
        if (seen->array == write->array && seen->slot == write->slot)
            return seen->link != write->link || strcmp(seen->value.text, write->value.text) != 0;
    return true;
}

bool slide_list_changes(const slide *page, const slide_row *row) {
    if (page->sublists && row->step->launch < page->walk)
        return false;
    EACH_ACCESS (access, row->step)
        if (&page->run->arrays[access->array] == row->array && is_change(page->run, access))
            return true;
    return false;
}

// The cell stands for all the nodes of its sublist.
static const char *sublist_text(const slide *page, const slide_row *row, size_t column) {
    const unsigned *ranks = page->run->ranks;
    const trace_access *first = NULL, *last = NULL;
    unsigned count = 0;
    EACH_ACCESS (access, row->step) {
        if (&page->run->arrays[access->array] != row->array ||
            (access->kind == ACCESS_READ) != (row == page->rows) ||
            page->node_columns[access->slot] != column)
            continue;
        first = first && ranks[first->slot] > ranks[access->slot] ? first : access;
        last = last && ranks[last->slot] < ranks[access->slot] ? last : access;
        count++;
    }
    if (!first)
        return "";
    if (row == page->rows)
        return intern_format("from node %zu", first->slot);
    if (row->step->launch == page->walk)
        return intern_format("%u tagged", count);
    return count == 1 ? first->value.text
                      : intern_format("%s ... %s", first->value.text, last->value.text);
}

// In random-mate, from the round that removes a node until it comes back.
static bool is_out(const trace *run, const trace_step *step, size_t node) {
    bool out = false;
    for (const trace_access *access = run->accesses; access < step->accesses + step->count;
         access++) {
        if (access->slot != node)
            continue;
        if (writes_to(run, access, "removed_in"))
            out = strcmp(access->value.text, "0") != 0;
        else if (run->arrays[access->array].holds == HOLDS_NODES &&
                 is_in(run, access->launch, "come_back"))
            out = false;
    }
    return out && !is_in(run, step->launch, "store_results");
}

void slide_describe_nodes(const slide *page, slide_row *row) {
    EACH_CELL (cell, row) {
        size_t slot = cell->access->slot;
        if (page->sublists && !is_of_short_list(page, row->array))
            cell->text = sublist_text(page, row, page->node_columns[slot]);
        cell->is_new = cell->is_new && is_change(page->run, cell->access);
        // One that has reached the end leaves with its rank, which others will come back for.
        cell->matters = !is_out(page->run, row->step, slot);
        cell->is_out = !cell->matters && cell->access->link != TRACE_NO_LINK;
    }
}

#include "harness/report/standings.h"

#include "harness/data/grouping.h"
#include "harness/experiments/catalogue.h"
#include "sync/hazards.h"

static void relate_to_roofs(table *grid) {
    g_auto(grouping) roofs = group_by_text();
    for (size_t column = 0; column < grid->column_count; column++)
        if (is_roof(grid->columns[column].key))
            add_under_text(&roofs, grid->columns[column].key->device, &grid->columns[column]);
    // A device with no roof of its own is a CPU, and has the host's.
    const table_column *of_host = first_in(group_of_text(&roofs, "host"));
    for (table_entry *entry = grid->entries; entry < grid->entries + grid->entry_count; entry++) {
        const table_column *own = first_in(group_of_text(&roofs, entry->row->key.device));
        if (!entry->timed || (!own && !of_host))
            continue;
        const table_entry *roof =
            entry_at(grid, entry->line, (own ? own : of_host) - grid->columns);
        entry->percent_of_roof = 100 * roof->time.median / entry->time.median;
    }
}

static bool competes(const table_entry *entry) {
    return entry->timed && !is_roof(&entry->row->key) && !sf_is_unsafe(entry->row->key.variant);
}

static void mark_fastest(table_entry *first, const table_entry *end) {
    table_entry *winner = NULL;
    for (table_entry *entry = first; entry < end; entry++)
        if (competes(entry) && (!winner || entry->time.median < winner->time.median))
            winner = entry;
    if (!winner)
        return;
    winner->place = PLACE_WINNER;
    for (table_entry *entry = first; entry < end; entry++)
        if (entry != winner && competes(entry) && entry->time.low <= winner->time.high)
            entry->place = winner->place = PLACE_TIED;
}

void find_standings(table *grid) {
    if (is_loop(grid->key))
        return;
    relate_to_roofs(grid);
    if (experiment_of(grid->key)->has_no_winner)
        return;
    for (size_t first = 0, end = 1; end <= grid->entry_count; end++) {
        if (end == grid->entry_count || grid->entries[end].line != grid->entries[first].line) {
            mark_fastest(&grid->entries[first], &grid->entries[end]);
            first = end;
        }
    }
}

// Each hazard beside its safe twin: what the device gave, and what the race detector says.
#include "harness/experiments/tables/view.h"
#include "sync/hazards.h"

static const table_entry *entry_for(const table *grid, size_t line, const char *variant,
                                    bool of_detector) {
    for (size_t column = 0; column < grid->column_count; column++) {
        const cell_key *key = grid->columns[column].key;
        if (text_is(key->variant, variant) && is_on_host(key) == of_detector &&
            has_row(entry_at(grid, line, column)))
            return entry_at(grid, line, column);
    }
    return no_entry();
}

static bool was_right(const table_entry *entry) {
    return entry->timed || strstr(or_empty(entry->row->reason), "right, but");
}

static const char *on_device(const table_entry *entry) {
    if (entry->row->status == ROW_ERROR)
        return strstr(or_empty(entry->row->reason), "gave up") ? "gives up" : "crashes or hangs";
    return was_right(entry) ? "right" : status_text(entry->row);
}

static const char *by_detector(const table_entry *entry) {
    if (entry->row->status == ROW_WRONG)
        return entry->row->ran.finding;
    return was_right(entry) ? "nothing" : (has_row(entry) ? "cannot run it" : "");
}

static void add_hazard(const table *grid, size_t line, const sf_hazard *hazard,
                       document_sheet *sheet) {
    static const char *const witnesses[] = {"nothing at hand", "the device", "Oclgrind", "both"};
    const table_entry *here = entry_for(grid, line, hazard->variant.name, false);
    const table_entry *detected = entry_for(grid, line, hazard->variant.name, true);
    const table_entry *detected_twin = entry_for(grid, line, hazard->variant.on_gpu, true);
    if (!has_row(here) && !has_row(detected))
        return;
    bool has_failed = here->row->status == ROW_WRONG || here->row->status == ROW_ERROR;
    // A finding counts only if the twin draws none.
    bool tells_apart = detected->row->status == ROW_WRONG && was_right(detected_twin);
    add_line(sheet, hazard->variant.name);
    add_text(sheet, on_device(here));
    add_text(sheet, by_detector(detected));
    add_text(sheet, witnesses[has_failed + 2 * tells_apart]);
    add_text(sheet, on_device(entry_for(grid, line, hazard->variant.on_gpu, false)));
    add_text(sheet, by_detector(detected_twin));
}

static void show(const table *grid, document_part *part) {
    const sf_hazard *hazard;
    for (size_t line = 0; line < grid->line_count; line++) {
        document_sheet *sheet = add_sheet(
            part, size_text(grid->lines[line]).text,
            "A hazard that is right here is no safer for it. Oclgrind runs a short input.", false);
        add_header(sheet, "hazard|here|Oclgrind finds|exposed by|its twin here|and in the twin");
        for (size_t i = 0; (hazard = sf_hazard_at(i)); i++)
            add_hazard(grid, line, hazard, sheet);
    }
    document_sheet *sheet = add_sheet(
        part, "Where they break",
        "From the specifications, not from this run. The twin wyllie-async races on purpose.",
        false);
    add_header(sheet, "hazard|twin|breaks on");
    for (size_t i = 0; (hazard = sf_hazard_at(i)); i++) {
        add_line(sheet, hazard->variant.name);
        add_text(sheet, hazard->variant.on_gpu);
        add_text(sheet, hazard->breaks_on);
    }
}

const view hazards_view = {has_few_lines, show};

// Each hazard beside its safe twin: what the device gave, and what the race detector says.
#include "sync/hazards.h"
#include "harness/base/numbers.h"
#include "harness/base/support.h"
#include "harness/report/views/view.h"

#include <string.h>

static const json_t *row_for(const table *grid, size_t size, const char *variant,
                             bool of_detector) {
    for (size_t column = 0; column < grid->column_count; column++) {
        const json_t *row = entry_at(grid, size, column)->row;
        if (field_is(row, "variant", variant) && field_is(row, "device", "host") == of_detector)
            return row;
    }
    return NULL;
}

static bool was_right(const json_t *row) {
    return field_is(row, "status", "ok") || strstr(text_field(row, "reason"), "right, but");
}

static bool has_failed(const json_t *row) {
    return field_is(row, "status", "wrong") || field_is(row, "status", "error");
}

static const char *on_device(const json_t *row) {
    if (field_is(row, "status", "error"))
        return strstr(text_field(row, "reason"), "gave up") ? "gives up" : "crashes or hangs";
    return was_right(row) ? "right" : text_field(row, "status");
}

static const char *by_detector(const json_t *row) {
    if (field_is(row, "status", "wrong"))
        return text_field(json_object_get(row, "ran"), "finding");
    return was_right(row) ? "nothing" : (row ? "cannot run it" : "");
}

static void add_sheets(const table *grid, json_t *part) {
    const sf_hazard *hazard;
    for (size_t size = 0; size < grid->size_count; size++) {
        json_t *lines = add_sheet(part, size_text(grid->sizes[size]).text,
                                  "A hazard that is right here is no safer for it. Oclgrind runs a "
                                  "short input.",
                                  false);
        add_header(lines, "hazard|here|Oclgrind finds|exposed by|its twin here|and in the twin");
        for (size_t i = 0; (hazard = sf_hazard_at(i)); i++) {
            const json_t *here = row_for(grid, size, hazard->variant.name, false);
            const json_t *detected = row_for(grid, size, hazard->variant.name, true);
            static const char *const witnesses[] = {"nothing at hand", "the device", "Oclgrind",
                                                    "both"};
            if (!here && !detected)
                continue;
            // A finding counts only if the twin draws none.
            bool tells_apart = field_is(detected, "status", "wrong") &&
                               was_right(row_for(grid, size, hazard->variant.on_gpu, true));
            json_t *line = add_line(lines);
            add_text(line, "%s", hazard->variant.name);
            add_text(line, "%s", on_device(here));
            add_text(line, "%s", by_detector(detected));
            add_text(line, "%s", witnesses[has_failed(here) + 2 * tells_apart]);
            add_text(line, "%s", on_device(row_for(grid, size, hazard->variant.on_gpu, false)));
            add_text(line, "%s", by_detector(row_for(grid, size, hazard->variant.on_gpu, true)));
        }
    }
    json_t *lines = add_sheet(part, "Where they break",
                              "From the specifications, not from this run. The twin wyllie-async "
                              "races on purpose.",
                              false);
    add_header(lines, "hazard|twin|breaks on");
    for (size_t i = 0; (hazard = sf_hazard_at(i)); i++)
        json_array_append_new(lines, json_pack("[sss]", hazard->variant.name,
                                               hazard->variant.on_gpu, hazard->breaks_on));
}

const view hazards_view = {.add_sheets = add_sheets};

#include "harness/report/view.h"

#include "harness/support.h"

#include <stdarg.h>

const view *view_of(const table *grid) {
    static const view *const views[] = {&strategies_view, &ladder_view, &primitives_view,
                                        &accuracy_view, &hazards_view};
    for (size_t i = 0; i < SF_COUNT(views); i++)
        if (field_is(grid->row, "experiment", views[i]->experiment))
            return views[i];
    return NULL;
}

json_t *add_sheet(json_t *sheets, const char *heading, const char *legend, bool is_detail) {
    json_t *sheet = json_pack("{s:s, s:s, s:b, s:[]}", "heading", heading, "legend", legend,
                              "is_detail", is_detail, "lines");
    json_array_append_new(sheets, sheet);
    return json_object_get(sheet, "lines");
}

json_t *add_line(json_t *lines) {
    json_array_append_new(lines, json_array());
    return json_array_get(lines, json_array_size(lines) - 1);
}

void add_text(json_t *line, const char *format, ...) {
    char text[640];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_array_append_new(line, json_string_nocheck(printable(text)));
}

json_t *sheets_of(const table *grid) {
    json_t *sheets = json_array();
    view_of(grid)->add_sheets(grid, sheets);
    return sheets;
}

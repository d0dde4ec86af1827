#include "harness/report/formats/layout.h"

static bool is_figure(const char *text) {
    if (!g_ascii_isdigit(*text))
        return false;
    size_t letters = 0;
    for (const char *letter = text; *letter; letter++)
        letters += g_ascii_isalpha(*letter);
    return 2 * letters <= strlen(text) || strlen(text) < 8;
}

static column_layout layout_at(const document_sheet *sheet, size_t column) {
    static const char *const in_place_of_figures[] = {"",      "-", "skipped", "unsupported",
                                                      "wrong", NULL};
    column_layout layout = {0};
    size_t words = 0, figures = 0;
    for (size_t line = 0; line < line_count(sheet); line++) {
        sheet_cell cell = cell_at(sheet, line, column);
        layout.width = MAX(layout.width, strlen(cell.text));
        if (cell.place != PLACE_BEHIND)
            layout.fastest_width = MAX(layout.fastest_width, strlen(cell.text));
        if (line && is_figure(cell.text))
            figures++;
        else if (line && !g_strv_contains(in_place_of_figures, cell.text))
            words++;
    }
    layout.has_words = words > figures;
    return layout;
}

column_layout *layout_of(const document_sheet *sheet) {
    column_layout *columns = g_new(column_layout, column_count(sheet));
    for (size_t column = 0; column < column_count(sheet); column++)
        columns[column] = layout_at(sheet, column);
    return columns;
}

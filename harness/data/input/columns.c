#include "harness/data/input/columns.h"

#include "harness/base/support.h"
#include "harness/data/input/words.h"

#include <glib.h>

enum { MOST_LISTED = 12 };

bool asks_for_all(const input_request *request) { return g_strcmp0(request->column, "all") == 0; }

// The caller frees it with g_free.
static char *folded_name(const char *name) {
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_strstrip(g_utf8_normalize(folded, -1, G_NORMALIZE_ALL));
}

bool is_same_name(const char *name, const char *asked) {
    if (!asked || !g_utf8_validate(name, -1, NULL) || !g_utf8_validate(asked, -1, NULL))
        return g_strcmp0(name, asked) == 0;
    g_autofree char *one = folded_name(name);
    g_autofree char *other = folded_name(asked);
    return strcmp(one, other) == 0;
}

static size_t count_named(const column_list *columns, const char *asked, bool exactly,
                          size_t *found) {
    size_t matches = 0;
    for (size_t i = 0; columns->names && i < columns->count; i++) {
        if (exactly ? strcmp(columns->names[i], asked) == 0
                    : is_same_name(columns->names[i], asked)) {
            *found = i;
            matches++;
        }
    }
    return matches;
}

// Returns how many columns answer to it.
static size_t find_column(const column_list *columns, const char *asked, size_t *found) {
    guint64 number;
    if (columns->count && g_ascii_string_to_unsigned(asked, 10, 1, columns->count, &number, NULL)) {
        *found = number - 1;
        return 1;
    }
    size_t matches = count_named(columns, asked, true, found);
    return matches ? matches : count_named(columns, asked, false, found);
}

static bool is_data(const column_list *columns, size_t column) {
    return !columns->is_data || columns->is_data[column];
}

// The caller frees it with g_free.
static char *list_columns(const column_list *columns, bool only_data) {
    GString *list = g_string_new("");
    for (size_t i = 0, listed = 0; i < columns->count && listed <= MOST_LISTED; i++) {
        if (only_data && !is_data(columns, i))
            continue;
        g_string_append(list, listed++ ? ", " : "");
        if (listed > MOST_LISTED)
            g_string_append_printf(list, "... %zu", columns->count);
        else if (columns->names && *columns->names[i])
            g_string_append_printf(list, "%zu '%s'", i + 1, shown_word(columns->names[i]).text);
        else
            g_string_append_printf(list, "%zu", i + 1);
    }
    return g_string_free(list, false);
}

void note_columns_read(const column_list *columns) {
    g_autofree char *list = list_columns(columns, true);
    note("%s: only these %ss have numbers: %s", columns->file, columns->noun, list);
}

static sf_status refuse_choice(const column_list *columns, const input_request *request,
                               size_t matches) {
    const char *option = request->column_option ? request->column_option : "column";
    const char *noun = columns->noun;
    g_autofree char *list = list_columns(columns, !request->column && matches);
    if (request->column)
        sf_set_error("%s has %s %s '%s'; give --%s one of: %s", columns->file,
                     matches ? "more than one" : "no", noun, request->column, option, list);
    else if (matches)
        sf_set_error("%s has several %ss of numbers: %s; choose with --%s %s%s", columns->file,
                     noun, list, option, strcmp(noun, "column") ? "NAME or N" : "NAME, N or all",
                     columns->hint ? columns->hint : "");
    else
        sf_set_error("%s has no %s of numbers left to read; give --%s one of: %s", columns->file,
                     noun, option, list);
    return SF_INVALID;
}

static size_t count_free_columns(const column_list *columns, const input_request *request,
                                 size_t *found) {
    size_t taken[] = {ALL_COLUMNS, ALL_COLUMNS};
    for (size_t i = 0; i < SF_COUNT(taken); i++)
        if (request->taken[i])
            find_column(columns, request->taken[i], &taken[i]);
    size_t matches = 0;
    for (size_t i = 0; i < columns->count && matches < 2; i++) {
        if (is_data(columns, i) && i != taken[0] && i != taken[1]) {
            *found = i;
            matches++;
        }
    }
    return matches;
}

sf_status choose_column(const column_list *columns, const input_request *request, size_t *chosen) {
    *chosen = ALL_COLUMNS;
    if (asks_for_all(request))
        return SF_OK;
    size_t matches = request->column ? find_column(columns, request->column, chosen)
                                     : count_free_columns(columns, request, chosen);
    if (matches != 1)
        return refuse_choice(columns, request, matches);
    size_t named;
    if (request->column && count_named(columns, request->column, true, &named) == 1 &&
        named != *chosen)
        note("%s: %s %s is counted from 1; the one with that name is number %zu", columns->file,
             columns->noun, request->column, named + 1);
    return SF_OK;
}

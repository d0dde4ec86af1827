#include "harness/data/input/cell_value.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    const text_cell *cell;
    const input_request *request;
    text_layout *layout;
} cell_reading;

// A driver or a peer may have set a locale with a decimal comma.
static locale_t plain_locale(void) {
    static locale_t plain;
    if (!plain)
        plain = newlocale(LC_ALL_MASK, "C", NULL);
    return plain;
}

static sf_status reject(const cell_reading *reading, const char *why) {
    const text_cell *cell = reading->cell;
    shown_text shown = shown_word(*cell->text || !cell->is_quoted ? cell->text : "\"\"");
    const char *quote = *shown.text ? "'" : "";
    return sf_fail(SF_INVALID, "%s, line %lu: %s%s%s %s%s", reading->layout->columns.file,
                   cell->line, quote, *shown.text ? shown.text : "an empty cell", quote, why,
                   shown.hint);
}

static sf_status take_missing(const cell_reading *reading, cell_value *value) {
    value->is_missing = true;
    if (reading->request->skips_missing)
        return SF_OK;
    if (g_strcmp0(reading->request->column_option, "id-column") == 0)
        return reject(reading, "marks a missing value, but every node needs an id");
    return reject(reading, reading->request->is_per_node
                               ? "marks a missing value; write a number, or give --skip-missing "
                                 "to make a missing link a root and a missing weight 0"
                               : "marks a missing value; write a number, give --skip-missing, or "
                                 "put # before a line that is not data");
}

static sf_status take_word(const cell_reading *reading, cell_value *value) {
    const char *word = reading->cell->text;
    word_kind kind = kind_of_word(word);
    if (kind == WORD_EMPTY || kind == WORD_MISSING)
        return take_missing(reading, value);
    if (kind == WORD_TRUTH && reading->layout->reads_truths) {
        bool truth = g_ascii_tolower(*word) == 't';
        *value = (cell_value){false, true, true, truth, truth};
        return SF_OK;
    }
    if (kind == WORD_AMOUNT && strchr(word, '*') && !reading->request->column)
        return reject(reading,
                      "is not a number; if Fortran wrote it for repeats, give --column all");
    if (kind == WORD_AMOUNT)
        return reject(reading,
                      "is not a number; write it out, with no unit, currency or other sign");
    if (kind == WORD_OTHER && reading->layout->is_list && strpbrk(word, ",;"))
        return reject(reading, "is ambiguous: a comma or semicolon may separate numbers, decimals "
                               "or thousands; use one separator on every line");
    return reject(reading, "is not a number; mend it, or put # before a line that is not data");
}

// For 1,234 or 1.234, where no other number has told. Returns 0 if that stays open.
static char customary_mark(const text_cell *cell, char separator) {
    bool has_comma = strchr(cell->text, ',');
    // Semicolons are for where commas mark decimals, so a point may be anything.
    if (separator == ';')
        return has_comma ? ',' : 0;
    // A cell gets quotes for having the separator in it, and where that is a comma, points rule.
    return !has_comma || separator == ',' ? '.' : 0;
}

static sf_status settle_mark(const cell_reading *reading, unsigned readings) {
    const text_cell *cell = reading->cell;
    text_layout *layout = reading->layout;
    if (layout->is_bare && !cell->is_quoted && strchr(cell->text, ','))
        return reject(reading, "is ambiguous: a comma may separate numbers, decimals or thousands; "
                               "give --decimal comma or --decimal point, or put spaces between "
                               "numbers");
    if (layout->decimal_mark || readings == (WITH_POINT | WITH_COMMA))
        return SF_OK;
    layout->decimal_mark = readings & MARK_MATTERS  ? customary_mark(cell, layout->separator)
                           : readings == WITH_POINT ? '.'
                                                    : ',';
    return layout->decimal_mark
               ? SF_OK
               : reject(reading, "is ambiguous: it may have decimals or thousands; "
                                 "give --decimal point or --decimal comma");
}

// Spreadsheets and NumPy write whole numbers as 3.0 or 3.000e+00, which an f64 holds up to 2^53.
static sf_status fit_integer(const cell_reading *reading, const char *plain, sf_type type,
                             cell_value *value) {
    if (!value->is_integer) {
        long double real = strtold_l(plain, NULL, plain_locale());
        if (real != floorl(real) || !(fabsl(real) <= 0x1p53))
            return reject(reading, "is not written as an integer");
        value->integer = (int64_t)real;
        value->fits_i64 = true;
    }
    // What numpy.savetxt or printf makes of -1 in an unsigned type.
    if (reading->request->has_root_marks &&
        (value->integer == UINT32_MAX || is_integer_within(plain, UINT64_MAX, UINT64_MAX)))
        *value = (cell_value){.fits_i64 = true, .integer = -1, .real = value->real};
    if (type == SF_I32 && (!value->fits_i64 || value->integer != (int32_t)value->integer))
        return reject(reading, "is outside the range of i32");
    return value->fits_i64 ? SF_OK : reject(reading, "is outside the range of i64");
}

static sf_status convert(const cell_reading *reading, const char *plain, const sf_type *type,
                         cell_value *value) {
    const char *digits = plain + (*plain == '-');
    value->is_integer = !digits[strspn(digits, DIGITS)];
    errno = 0;
    value->integer = value->is_integer ? strtoll(plain, NULL, 10) : 0;
    value->fits_i64 = value->is_integer && errno == 0;
    // Straight to f32, since by way of f64 it would round twice.
    bool narrow = type && *type == SF_F32;
    errno = 0;
    value->real =
        narrow ? strtof_l(plain, NULL, plain_locale()) : strtod_l(plain, NULL, plain_locale());
    bool overflows = errno == ERANGE && isinf(value->real);
    bool is_real = !type || sf_type_is_float(*type);
    if (isnan(value->real) &&
        (reading->request->skips_missing || (!is_real && reading->request->is_per_node))) {
        *value = (cell_value){0};
        return take_missing(reading, value);
    }
    if (!is_real)
        return fit_integer(reading, plain, *type, value);
    if (overflows)
        return reject(reading,
                      narrow ? "is outside the range of f32" : "is outside the range of f64");
    return SF_OK;
}

sf_status read_cell_value(const text_cell *cell, const input_request *request, const sf_type *type,
                          text_layout *layout, cell_value *value) {
    const cell_reading reading = {cell, request, layout};
    *value = (cell_value){0};
    if (cell->is_cut)
        return reject(&reading, "goes on for more than 2000 characters");
    plain_number plain;
    // With the mark known, most numbers need only this.
    bool is_read = layout->decimal_mark && !layout->is_bare &&
                   respell_number(cell->text, layout->decimal_mark, &plain);
    if (!is_read) {
        unsigned readings = number_readings(cell->text);
        if (!readings)
            return take_word(&reading, value);
        SF_TRY(settle_mark(&reading, readings));
        if (!respell_number(cell->text, layout->decimal_mark ? layout->decimal_mark : '.', &plain))
            return reject(&reading, layout->decimal_mark == '.'
                                        ? "has a decimal comma, but this file's mark is the point; "
                                          "use one mark throughout"
                                        : "has a decimal point, but this file's mark is the comma; "
                                          "use one mark throughout");
    }
    return convert(&reading, plain.text, type, value);
}

#include "harness/data/input/quick_scan.h"

#include "harness/data/input/fast_real.h"
#include "harness/data/input/stops.h"

#include <math.h>

// So that the compiler makes a loop for each type.
#define INLINED static inline __attribute__((always_inline))

// Never passes the last byte of the buffer, where it is not known whether LF follows CR.
INLINED const char *skip_gap(const char *text, bool with_blanks, unsigned long *lines) {
    for (;; text++) {
        if (*text == '\n')
            ++*lines;
        else if (*text == '\r' && text[1])
            *lines += text[1] != '\n';
        else if (!with_blanks || (*text != ' ' && *text != '\t'))
            return text;
    }
}

INLINED const char *skip_blanks(const char *text, char separator) {
    while (*text == ' ' || (*text == '\t' && separator != '\t'))
        text++;
    return text;
}

// Up to 18 digits cannot overflow. -0 is left alone, as it may need its sign later.
INLINED const char *scan_integer(const char *text, int64_t *value) {
    bool negative = *text == '-';
    const char *first = text + negative;
    uint64_t magnitude = 0;
    text = append_digits(first, &magnitude);
    if (text == first || text - first > 18 || (negative & (magnitude == 0)))
        return NULL;
    *value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
    return text;
}

// Stores the value at `index`, and also in `real`.
INLINED const char *scan_value(const scan_rules *rules, sf_type type, const char *text,
                               void *values, size_t index, double *real) {
    if (type == SF_I32 || type == SF_I64) {
        int64_t integer = 0;
        text = scan_integer(text, &integer);
        *real = (double)integer;
        if (type == SF_I64)
            ((int64_t *)values)[index] = integer;
        else
            ((int32_t *)values)[index] = (int32_t)integer;
        return type == SF_I64 || integer == (int32_t)integer ? text : NULL;
    }
    text = type == SF_F64 ? scan_f64(text, rules->text_end, rules->mark, (double *)values + index)
                          : scan_f32(text, rules->text_end, rules->mark, (float *)values + index);
    if (!text)
        return NULL;
    *real = type == SF_F64 ? ((double *)values)[index] : ((float *)values)[index];
    return isfinite(*real) ? text : NULL;
}

// Hides the equality from the compiler, which might else go on from the one that is known later.
INLINED bool is_same_place(const char *late, const char *early) {
    __asm__("" : "+r"(early));
    return late == early;
}

INLINED void scan_list(const scan_rules *rules, sf_type type, const char *text, const char *limit,
                       size_t room, scanned_run *run) {
    // The reader has to see where rows end while it compares their widths.
    bool stays_in_line = rules->layout->may_be_table;
    void *values = run->values;
    unsigned long lines = 0;
    size_t count = 0;
    double sum = 0;
    for (;; count++) {
        text = stays_in_line ? skip_blanks(text, WHITE_SPACE) : skip_gap(text, true, &lines);
        if (text >= limit || count == room)
            break;
        double real;
        const char *end = scan_value(rules, type, text, values, count, &real);
        if (!end || !(*end == '\n' || *end == ' ' || *end == '\r' || *end == '\t'))
            break;
        sum += real;
        text = end;
    }
    *run = (scanned_run){text, lines, count, sum, values};
}

// To the closing quote, or to whatever makes the cell unusual.
INLINED const char *skip_quoted(stop_window *stops, const char *text, char separator) {
    while (*(text = next_stop(stops, text, separator)) == separator || *text == '#')
        text++;
    return text;
}

INLINED bool is_usual_label(const char *text, const char *end, size_t column) {
    while (end > text && end[-1] == ' ')
        end--;
    if (end == text)
        return column > 0;
    // These start a code fence and a byte-order mark. A number or a date is no total.
    return *text != '`' && *text != '\xef' &&
           ((g_ascii_isdigit(*text) && g_ascii_isdigit(end[-1])) ||
            total_sign_of(text, (size_t)(end - text)) == NO_TOTAL);
}

// Returns the row's end, or NULL if it is unusual. Adds to `run` either way.
INLINED const char *scan_row(const scan_rules *rules, sf_type type, const char *text,
                             scanned_run *run) {
    const text_layout *layout = rules->layout;
    char separator = layout->separator;
    size_t width = layout->width;
    const column_role *roles = layout->roles;
    stop_window stops = find_stops(text, separator);
    for (size_t column = 0; column < width; column++) {
        column_role role = roles[column];
        bool is_quoted = false;
        if (__builtin_expect((unsigned char)*text <= '"', false)) {
            text = skip_blanks(text, separator);
            is_quoted = *text == '"';
            text += is_quoted;
        }
        const char *end =
            is_quoted ? skip_quoted(&stops, text, separator) : next_stop(&stops, text, separator);
        double real = 0;
        if ((is_quoted && (*end != '"' || end[-1] == '\\')) || (role == ROLE_BLANK && end > text) ||
            (role == ROLE_LABEL && !is_usual_label(text, end, column)) ||
            (role == ROLE_READ &&
             !is_same_place(scan_value(rules, type, text, run->values, run->count++, &real), end)))
            return NULL;
        if (type == SF_F64 && layout->keeps_integers && fabs(real) >= 0x1p53 &&
            text + strspn(text, "+-" DIGITS) == end)
            return NULL;
        run->sum += real;
        end += is_quoted;
        text = end + 1;
        if (*end == separator)
            continue;
        text = skip_blanks(end, separator);
        if (is_line_end(*text))
            return column + 1 == width ? text : NULL;
        if (separator == WHITE_SPACE ? text == end : *text++ != separator)
            return NULL;
    }
    return is_line_end(*text) ? text : NULL; // after a trailing separator
}

INLINED void scan_table(const scan_rules *rules, sf_type type, const char *text, const char *limit,
                        size_t room, scanned_run *run) {
    scanned_run done = {.values = run->values};
    for (;;) {
        done.stop = skip_gap(text, false, &done.lines);
        scanned_run longer = done;
        if (done.stop >= limit || done.count + rules->layout->width > room ||
            !(text = scan_row(rules, type, done.stop, &longer)))
            break;
        done = longer;
    }
    *run = done;
}

INLINED void scan_as(const scan_rules *rules, sf_type type, const char *text, const char *limit,
                     size_t room, scanned_run *run) {
    if (rules->layout->is_list)
        scan_list(rules, type, text, limit, room, run);
    else
        scan_table(rules, type, text, limit, room, run);
}

void quick_scan(const scan_rules *rules, const char *text, const char *limit, size_t room,
                scanned_run *run) {
    if (rules->type == SF_F64)
        scan_as(rules, SF_F64, text, limit, room, run);
    else if (rules->type == SF_I64)
        scan_as(rules, SF_I64, text, limit, room, run);
    else
        scan_as(rules, rules->type, text, limit, room, run);
}

const char *next_scan_start(const scan_rules *rules, const char *text, const char *limit) {
    bool is_list = rules->layout->is_list;
    unsigned long lines = 0;
    text = skip_gap(text + strcspn(text, is_list ? "\r\n \t" : "\r\n"), is_list, &lines);
    return text < limit ? text : NULL;
}

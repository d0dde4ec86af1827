#include "harness/base/numbers.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { KILO = 1 << 10, MEGA = 1 << 20, GIGA = 1 << 30 };

static bool parse_term(const char **cursor, double *term) {
    if (!isdigit((unsigned char)**cursor))
        return false;
    char *end;
    *term = strtod(*cursor, &end);
    const char *units = "kmg";
    const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
    if (unit)
        *term = ldexp(*term, 10 * (int)(unit - units + 1));
    *cursor = unit ? end + 1 : end;
    return true;
}

sf_status parse_size(const char *text, uint64_t *size) {
    const char *cursor = text;
    double total = 0;
    bool parsed = parse_term(&cursor, &total);
    while (parsed && (*cursor == '+' || *cursor == '-')) {
        double sign = *cursor++ == '+' ? 1 : -1;
        double term = 0;
        parsed = parse_term(&cursor, &term);
        total += sign * term;
    }
    if (!parsed || *cursor || !(total >= 0) || total != floor(total))
        return sf_fail(SF_INVALID,
                       "'%s' is not a size: give a whole number of elements, 0 or more, such as "
                       "32K, 4M-4K or 1e6",
                       text);
    if (total > 0x1p53)
        return sf_fail(SF_INVALID, "size '%s' is beyond any memory", text);
    *size = (uint64_t)total;
    return SF_OK;
}

short_text size_text(uint64_t size) {
    short_text label;
    uint64_t short_by = MEGA - size % MEGA;
    int digits = size ? (int)log10((double)size) : 0;
    if (digits >= 6 && (double)size == pow(10, digits))
        snprintf(label.text, sizeof label.text, "1e%d", digits);
    else if (size == 0 || size % KILO)
        snprintf(label.text, sizeof label.text, "%" PRIu64, size);
    else if (size % GIGA == 0)
        snprintf(label.text, sizeof label.text, "%" PRIu64 "G", size / GIGA);
    else if (size % MEGA == 0)
        snprintf(label.text, sizeof label.text, "%" PRIu64 "M", size / MEGA);
    else if (size > MEGA && short_by / KILO <= 16)
        snprintf(label.text, sizeof label.text, "%" PRIu64 "M-%" PRIu64 "K", size / MEGA + 1,
                 short_by / KILO);
    else
        snprintf(label.text, sizeof label.text, "%" PRIu64 "K", size / KILO);
    return label;
}

static short_text scaled(double amount, double step, const char *const units[4]) {
    int unit = 0;
    for (; amount >= step - 0.5 && unit < 3; unit++)
        amount /= step;
    short_text label;
    snprintf(label.text, sizeof label.text, "%.*f %s", (amount < 9.995) + (amount < 99.95), amount,
             units[unit]);
    return label;
}

short_text duration_text(double nanoseconds) {
    return scaled(nanoseconds, 1000, (const char *const[]){"ns", "us", "ms", "s"});
}

short_text bytes_text(double bytes) {
    return scaled(bytes, KILO, (const char *const[]){"B", "KiB", "MiB", "GiB"});
}

short_text figure_text(double figure) {
    short_text label;
    if (figure < 0.0995)
        snprintf(label.text, sizeof label.text, "%.2g", figure);
    else
        snprintf(label.text, sizeof label.text, "%.*f", (figure < 9.995) + (figure < 99.95),
                 figure);
    return label;
}

short_text value_text(sf_value value) {
    short_text label;
    if (!sf_type_is_float(value.type)) {
        snprintf(label.text, sizeof label.text, "%" PRId64, value.integer);
    } else if (isnan(value.real)) {
        snprintf(label.text, sizeof label.text, "nan");
    } else if (fabs(value.real) < 1e17 && value.real == floor(value.real)) {
        snprintf(label.text, sizeof label.text, "%.0f", value.real);
    } else {
        for (int digits = 1; digits <= 17; digits++) {
            snprintf(label.text, sizeof label.text, "%.*g", digits, value.real);
            if (value.real ==
                (value.type == SF_F32 ? strtof(label.text, NULL) : strtod(label.text, NULL)))
                break;
        }
    }
    return label;
}

#include "harness/data/input/spelling.h"

#include <glib.h>
#include <string.h>

static char ascii_for(gunichar letter) {
    if (letter < 0x80)
        return (char)letter;
    if (letter > 0xff00 && letter < 0xff5f) // full-width forms
        return (char)(letter - 0xfee0);
    if (g_unichar_isdigit(letter))
        return (char)('0' + g_unichar_digit_value(letter));
    if (letter == 0x2212 || g_unichar_type(letter) == G_UNICODE_DASH_PUNCTUATION)
        return '-';
    if (letter == 0x2019) // between Swiss thousands
        return '\'';
    return g_unichar_isspace(letter) ? ' ' : '?';
}

static char *to_ascii(const char *word, char *ascii) {
    bool is_utf8 = g_utf8_validate(word, -1, NULL);
    char *into = ascii;
    for (; *word; word = is_utf8 ? g_utf8_next_char(word) : word + 1)
        *into++ = ascii_for(is_utf8 ? g_utf8_get_char(word) : (unsigned char)*word);
    *into = '\0';
    return g_strstrip(ascii);
}

// Accountants write -4 as (4) or as 4-.
static char *take_sign(char *word, bool *negative) {
    size_t length = strlen(word);
    bool in_brackets = length > 2 && word[0] == '(' && word[length - 1] == ')';
    *negative = in_brackets || (length > 1 && word[length - 1] == '-');
    if (*negative) {
        word[length - 1] = '\0';
        return word + in_brackets;
    }
    *negative = *word == '-';
    return word + (*word == '-' || *word == '+');
}

static size_t copy_digits(const char **from, char **into) {
    size_t count = strspn(*from, DIGITS);
    *into = mempcpy(*into, *from, count);
    *from += count;
    return count;
}

// Thousands come in threes, except that India writes 12,34,567.
static bool is_at_group(const char *text, char between, bool may_be_pair) {
    while (may_be_pair && *text == ',' && strspn(text + 1, DIGITS) == 2)
        text += 3;
    return *text == between && strspn(text + 1, DIGITS) == 3;
}

static size_t copy_whole_part(const char **from, char decimal_mark, char **into) {
    bool may_group = **from != '0';
    size_t count = copy_digits(from, into);
    char between = **from;
    if (may_group && count >= 1 && count <= 3 && between && between != decimal_mark &&
        strchr(",. '", between)) {
        for (size_t last = count; is_at_group(*from, between, last <= 2 && between == ',');) {
            ++*from;
            last = copy_digits(from, into);
        }
    }
    return count;
}

// Fortran writes D or Q for E, and drops the letter to make room for a third digit.
static bool copy_exponent(const char *from, bool has_fraction, char *into) {
    *into = '\0';
    if (!*from)
        return true;
    bool has_letter = strchr("eEdDqQ", *from);
    const char *sign = from + has_letter;
    const char *digits = sign + (*sign == '+' || *sign == '-');
    size_t count = strspn(digits, DIGITS);
    *into = 'e';
    memcpy(into + 1, sign, strlen(sign) + 1);
    if (count == 0 || digits[count])
        return false;
    if (!has_letter)
        return has_fraction && count == 3 && *digits != '0';
    // 3D4 is more likely a name.
    return g_ascii_tolower(*from) == 'e' || has_fraction || digits > sign;
}

// Infinities, NaN and C's hexadecimal numbers.
static bool is_special(const char *word) {
    if (!g_ascii_isalpha(*word) && g_ascii_strncasecmp(word, "0x", 2) != 0)
        return false;
    char *end;
    g_ascii_strtod(word, &end);
    return !*end;
}

bool respell_number(const char *word, char decimal_mark, plain_number *plain) {
    char ascii[LONGEST_WORD + 1];
    bool negative;
    const char *from = take_sign(to_ascii(word, ascii), &negative);
    char *into = stpcpy(plain->text, negative ? "-" : "");
    if (is_special(from)) {
        stpcpy(into, from);
        return true;
    }
    size_t digits = copy_whole_part(&from, decimal_mark, &into);
    bool has_fraction = *from == decimal_mark;
    if (has_fraction) {
        from++;
        *into++ = '.';
        // "5," and ",5" are halves of rows.
        if (decimal_mark == ',' && (digits == 0 || !g_ascii_isdigit(*from)))
            return false;
        digits += copy_digits(&from, &into);
    }
    return digits > 0 && copy_exponent(from, has_fraction, into);
}

#include "harness/data/input/words.h"

#include "kernels/runtime/status.h"

#include <glib.h>
#include <string.h>

unsigned number_readings(const char *word) {
    plain_number with_point;
    plain_number with_comma;
    unsigned readings = (respell_number(word, '.', &with_point) ? WITH_POINT : 0) |
                        (respell_number(word, ',', &with_comma) ? WITH_COMMA : 0);
    if (readings == (WITH_POINT | WITH_COMMA) && strcmp(with_point.text, with_comma.text) != 0)
        readings |= MARK_MATTERS;
    return readings;
}

bool starts_with_failed_value(const char *text) {
    // In English, German, French, Spanish, Italian, Dutch, Portuguese and Russian.
    static const char *const failures[] = {
        "#N/A",      "#DIV/0!", "#VALUE!",  "#REF!",   "#NAME?",   "#NUM!",    "#NULL!",
        "#SPILL!",   "#CALC!",  "#ERROR!",  "#NV",     "#WERT!",   "#BEZUG!",  "#ZAHL!",
        "#VALEUR!",  "#NOM?",   "#NOMBRE!", "#N/D",    "#¡DIV/0!", "#¡VALOR!", "#¡REF!",
        "#¿NOMBRE?", "#¡NUM!",  "#VALORE!", "#RIF!",   "#NOME?",   "#N/B",     "#DEEL/0!",
        "#WAARDE!",  "#VERW!",  "#NAAM?",   "#GETAL!", "#VALOR!",  "#NÚM!",    "#Н/Д",
        "#ДЕЛ/0!",   "#ЗНАЧ!",  "#ССЫЛКА!", "#ИМЯ?",   "#ЧИСЛО!"};
    for (size_t i = 0; *text == '#' && i < SF_COUNT(failures); i++)
        if (g_ascii_strncasecmp(text, failures[i], strlen(failures[i])) == 0 &&
            !g_ascii_isalpha(text[strlen(failures[i])]))
            return true;
    return false;
}

bool marks_overflow(const char *word) {
    return strlen(word) > 2 && (!word[strspn(word, "*")] || !word[strspn(word, "#")]);
}

static bool marks_missing_value(const char *word) {
    static const char *const marks[] = {"NA",           "N/A",         "<NA>", "NULL", "None",
                                        "\\N",          "-",           ".",    "?",    "n.a.",
                                        "\xe2\x80\x93", "\xe2\x80\x94"};
    for (size_t i = 0; i < SF_COUNT(marks); i++)
        if (g_ascii_strcasecmp(word, marks[i]) == 0)
            return true;
    return starts_with_failed_value(word) || marks_overflow(word);
}

// In UTF-8. Spaces, currency and mathematical signs and full-width forms lie behind these bytes.
static bool starts_with_sign(const char *word) {
    return (word[0] == '\xc2' && word[1] != '\xb5' && word[1] != '\xb0') || word[0] == '\xe2' ||
           word[0] == '\xef' || strncmp(word, "\xe3\x80", 2) == 0;
}

// What starts with no letter may be a number in another spelling, such as $5, or be a space that
// has numbers after it. A rule of dashes is neither.
static bool starts_title(const char *word) {
    const char *start = word + strspn(word, "\"'([#");
    if (starts_with_sign(start + (*start == '-' || *start == '+')))
        return false;
    return g_ascii_isalpha(*start) || (unsigned char)*start > 127 || !strpbrk(word, DIGITS);
}

// One number with a sign before it or a unit after it, unlike a date or a name such as 2b.
static bool is_amount(const char *word) {
    const char *first = word + strcspn(word, DIGITS);
    const char *after = first + strspn(first, DIGITS ".,");
    if (first == word && *after == '*') // Fortran's count of repeats
        return true;
    if (!*first || strpbrk(after, DIGITS) || *word == '#')
        return false;
    for (const char *letter = word; letter < first; letter++)
        if (g_ascii_isalpha(*letter))
            return false;
    bool has_sign = first > word && ((unsigned char)*word < 128 || starts_with_sign(word));
    return has_sign || (first == word && *after && !g_ascii_isalpha(*after));
}

word_kind kind_of_word(const char *word) {
    if (!*word)
        return WORD_EMPTY;
    if (marks_missing_value(word))
        return WORD_MISSING;
    if (g_ascii_strcasecmp(word, "true") == 0 || g_ascii_strcasecmp(word, "false") == 0)
        return WORD_TRUTH;
    if (is_amount(word))
        return WORD_AMOUNT;
    return starts_title(word) ? WORD_NAME : WORD_OTHER;
}

bool is_integer_within(const char *word, uint64_t least, uint64_t most) {
    return g_ascii_string_to_unsigned(word, 10, least, most, NULL, NULL);
}

bool is_unit_or_rule(const char *word) { return strchr("([-=:", *word); }

// The first three letters, in lower case.
static inline uint32_t initials_of(const char *word) {
    const unsigned char *letters = (const unsigned char *)word;
    return letters[0] | letters[1] << 8 | letters[2] << 16 | 0x202020;
}

total_sign total_sign_of(const char *label, size_t length) {
#define LABEL(text, sign)                                                                          \
    { text, sizeof(text) - 1, sign }
    static const struct {
        const char *text;
        size_t length;
        total_sign sign;
    } labels[] = {LABEL("total", SURELY_TOTAL),
                  LABEL("totals", SURELY_TOTAL),
                  LABEL("subtotal", SURELY_TOTAL),
                  LABEL("grand total", SURELY_TOTAL),
                  LABEL("summe", SURELY_TOTAL),
                  LABEL("gesamt", SURELY_TOTAL),
                  LABEL("totale", SURELY_TOTAL),
                  LABEL("totaal", SURELY_TOTAL),
                  LABEL("gesamtergebnis", SURELY_TOTAL),
                  LABEL("Итого", SURELY_TOTAL),
                  LABEL("合計", SURELY_TOTAL),
                  LABEL("合计", SURELY_TOTAL),
                  LABEL("sum", MAYBE_TOTAL),
                  LABEL("all", MAYBE_TOTAL),
                  LABEL("summa", MAYBE_TOTAL),
                  LABEL("suma", MAYBE_TOTAL),
                  LABEL("somme", MAYBE_TOTAL),
                  LABEL("overall", MAYBE_TOTAL),
                  LABEL("mean", MAYBE_MEAN),
                  LABEL("average", MAYBE_MEAN)};
    // Each row of a table comes here, so most must leave at one branch that is easy to predict.
    if (length < 3)
        return NO_TOTAL;
    bool may_be = initials_of(label + length - 3) == initials_of("tal");
#pragma GCC unroll 32
    for (size_t i = 0; i < SF_COUNT(labels); i++)
        may_be |= initials_of(label) == initials_of(labels[i].text);
    if (!may_be)
        return NO_TOTAL;
    length -= label[length - 1] == ':';
    for (size_t i = 0; i < SF_COUNT(labels); i++)
        if (length == labels[i].length && g_ascii_strncasecmp(label, labels[i].text, length) == 0)
            return labels[i].sign;
    // As in "Total (kg)", or in a spreadsheet's subtotal "East Total".
    bool has_word = length > 6 && (g_ascii_strncasecmp(label, "total ", 6) == 0 ||
                                   g_ascii_strncasecmp(label + length - 6, " total", 6) == 0);
    return has_word ? MAYBE_TOTAL : NO_TOTAL;
}

shown_text shown_word(const char *word) {
    shown_text shown = {.hint = ""};
    size_t length = 0;
    while (*word && length + 4 < sizeof shown.text) {
        gunichar letter = g_utf8_get_char_validated(word, -1);
        bool is_valid = g_unichar_validate(letter);
        bool is_masked = !is_valid || (g_unichar_iscntrl(letter) && !g_unichar_isspace(letter));
        if (is_masked)
            shown.hint = "; the file looks binary, or like text other than UTF-8";
        length += g_unichar_to_utf8(is_masked ? '?' : MAX(letter, ' '), shown.text + length);
        word = is_valid ? g_utf8_next_char(word) : word + 1;
    }
    return shown;
}

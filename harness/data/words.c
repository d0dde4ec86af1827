#include "harness/data/words.h"

#include "harness/base/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *mask_binary(char *word) {
    json_t *as_utf8 = json_string(word);
    bool masked = false;
    for (char *letter = word; *letter; letter++) {
        if (iscntrl((unsigned char)*letter) || (!as_utf8 && !isascii(*letter))) {
            *letter = '?';
            masked = true;
        }
    }
    json_decref(as_utf8);
    return masked ? "; the file looks binary, or like text other than UTF-8" : "";
}

bool is_integer_word(const char *word) {
    const char *digits = word + (*word == '+' || *word == '-');
    return *digits && digits[strspn(digits, "0123456789")] == '\0';
}

bool is_number_word(const char *word) {
    char *end;
    (void)strtod(word, &end);
    return *end == '\0';
}

// In UTF-8. Spaces, currency and mathematical signs and full-width forms lie behind these bytes.
static bool starts_with_sign(const char *word) {
    return (word[0] == '\xc2' && word[1] != '\xb5') || word[0] == '\xe2' || word[0] == '\xef' ||
           strncmp(word, "\xe3\x80", 2) == 0;
}

bool starts_title(const char *word) {
    const char *start = word + strspn(word, "\"'([");
    if (starts_with_sign(start + (*start == '-' || *start == '+')))
        return false;
    return isalpha((unsigned char)*start) || (unsigned char)*start > 127 ||
           !strpbrk(word, "0123456789");
}

bool stands_for_a_value(const char *word) {
    static const char *const words[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",  "#NAME?",
                                        "#NUM!", "#NULL!",  "#SPILL!", "#CALC!", "#ERROR!",
                                        "NA",    "N/A",     "<NA>",    "NULL",   "None",
                                        "\"\"",  "-",       ".",       "?"};
    for (size_t i = 0; i < SF_COUNT(words); i++)
        if (strcasecmp(word, words[i]) == 0)
            return true;
    return false;
}

bool cut_comment(char *word) {
    char *mark = strchr(word, '#');
    if (!mark || (mark > word && mark[-1] == '.'))
        return false;
    *mark = '\0';
    return true;
}

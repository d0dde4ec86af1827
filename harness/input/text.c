#include "harness/input/text.h"

#include "harness/support.h"
#include "kernels/runtime/team.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// The longest exact decimal form of an f64 has about 1100 characters.
enum { LONGEST_WORD = 2000 };

typedef struct {
    FILE *file;
    const char *name;
    number_list *numbers;
    uint64_t most;
    uint64_t capacity;
    bool infers_type;
    bool all_integers;
    unsigned long line;
    unsigned long latest_number_line;
    bool pairs_so_far;
    unsigned long first_title_line;
    unsigned long title_lines;
    unsigned long huge_integer_line; // where an inferred i64 first did not do
    char word[LONGEST_WORD + 1];
} reader;

static sf_status reject(reader *text, const char *why) {
    for (char *letter = text->word; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    return sf_fail(SF_INVALID, "%s, line %lu: '%.40s' %s", text->name, text->line, text->word, why);
}

static void skip_line(const reader *text) {
    int letter;
    while ((letter = getc_unlocked(text->file)) != EOF && letter != '\n' && letter != '\r')
        continue;
    ungetc(letter, text->file);
}

// Returns the first letter of the next word, or EOF.
static int skip_space(reader *text) {
    for (int previous = 0;;) {
        int letter = getc_unlocked(text->file);
        if (!isspace(letter))
            return letter;
        text->line += letter == '\r' || (letter == '\n' && previous != '\r');
        previous = letter;
    }
}

// Leaves the word empty at the end of the file.
static sf_status next_word(reader *text) {
    size_t length = 0;
    int letter = skip_space(text);
    for (; letter != EOF && !isspace(letter); letter = getc_unlocked(text->file)) {
        if (letter == '\0')
            return sf_fail(SF_INVALID,
                           "%s, line %lu: a NUL byte, so this is UTF-16 or binary; save "
                           "it as UTF-8 text",
                           text->name, text->line);
        if (length == LONGEST_WORD && text->word[0] == '#') // a comment, whose rest is skipped
            break;
        if (length == LONGEST_WORD)
            return reject(text, "goes on for more than 2000 characters");
        text->word[length++] = (char)letter;
        // A byte-order mark; joined files have one each.
        if (length == 3 && memcmp(text->word, "\xef\xbb\xbf", 3) == 0) {
            length = 0;
            ungetc(skip_space(text), text->file);
        }
    }
    text->word[length] = '\0';
    ungetc(letter, text->file);
    if (ferror(text->file))
        return sf_fail(SF_INVALID, "cannot read %s: %s", text->name, strerror(errno));
    return SF_OK;
}

static sf_status fail_on_limit(const reader *text) {
    return sf_fail(SF_INVALID, "%s has more numbers than the limit of 2^%u", text->name,
                   sf_tree_depth(text->most));
}

// Counting a large file's numbers takes a fraction of the time to parse them, and no memory.
static sf_status check_limit_first(const reader *text) {
    struct stat facts;
    if (text->file == stdin || fstat(fileno(text->file), &facts) != 0 ||
        (uint64_t)facts.st_size <= 2 * text->most)
        return SF_OK;
    unsigned char block[1 << 16];
    uint64_t count = 0;
    bool after_space = true;
    bool in_words = false; // of a comment or a title, to the end of the line
    for (size_t bytes;
         count <= text->most && (bytes = fread(block, 1, sizeof block, text->file));) {
        for (size_t i = 0; i < bytes; i++) {
            in_words = (in_words | (block[i] == '#') | (after_space & (block[i] > '9'))) &
                       (block[i] != '\n');
            count += after_space & !in_words & (block[i] > ' ');
            after_space = block[i] <= ' ';
        }
    }
    rewind(text->file);
    return count > text->most ? fail_on_limit(text) : SF_OK;
}

static sf_status make_room(reader *text) {
    number_list *numbers = text->numbers;
    if (numbers->count == text->most)
        return fail_on_limit(text);
    if (numbers->count < text->capacity)
        return SF_OK;
    uint64_t bytes = sf_type_bytes(numbers->type);
    if (numbers->count * bytes > sf_host_topology()->memory_bytes / 2)
        return sf_fail(SF_NO_MEMORY, "%s has more numbers than fit in memory", text->name);
    text->capacity += text->capacity / 4 + 1024;
    numbers->elements = reallocate(numbers->elements, text->capacity * bytes);
    return SF_OK;
}

static void widen_to_f64(number_list *numbers) {
    for (uint64_t i = 0; i < numbers->count; i++) {
        double real = (double)((const int64_t *)numbers->elements)[i];
        memcpy((char *)numbers->elements + i * sizeof real, &real, sizeof real);
    }
    numbers->type = SF_F64;
}

static bool is_integer(const char *word) {
    const char *digits = word + (*word == '+' || *word == '-');
    return *digits && digits[strspn(digits, "0123456789")] == '\0';
}

static bool is_number(const char *word) {
    char *end;
    (void)strtod(word, &end);
    return *end == '\0';
}

// Spreadsheets and NumPy write whole numbers as 3.0 or 3.000e+00, which an f64 holds up to 2^53.
static sf_status parse_integer(reader *text, int64_t *integer) {
    bool fits;
    if (is_integer(text->word)) {
        errno = 0;
        *integer = strtoll(text->word, NULL, 10);
        fits = errno == 0;
    } else {
        long double real = strtold(text->word, NULL);
        if (real != floorl(real) || !(fabsl(real) <= 0x1p53))
            return reject(text, "is not written as an integer");
        *integer = (int64_t)real;
        fits = true;
    }
    if (text->numbers->type == SF_I32 && (!fits || *integer != (int32_t)*integer))
        return reject(text, "is outside the range of i32");
    return fits ? SF_OK : reject(text, "is outside the range of i64");
}

static sf_status store_integer(reader *text) {
    number_list *numbers = text->numbers;
    int64_t integer = 0;
    SF_TRY(parse_integer(text, &integer));
    if (numbers->type == SF_I32)
        ((int32_t *)numbers->elements)[numbers->count++] = (int32_t)integer;
    else
        ((int64_t *)numbers->elements)[numbers->count++] = integer;
    return SF_OK;
}

static sf_status store_real(reader *text) {
    number_list *numbers = text->numbers;
    errno = 0;
    // Straight to f32, since by way of f64 it would round twice.
    double real = numbers->type == SF_F32 ? strtof(text->word, NULL) : strtod(text->word, NULL);
    if (errno == ERANGE && isinf(real))
        return reject(text, numbers->type == SF_F32 ? "is outside the range of f32"
                                                    : "is outside the range of f64");
    if (numbers->type == SF_F32)
        ((float *)numbers->elements)[numbers->count++] = (float)real;
    else
        ((double *)numbers->elements)[numbers->count++] = real;
    return SF_OK;
}

static sf_status store_number(reader *text) {
    number_list *numbers = text->numbers;
    SF_TRY(make_room(text));
    text->pairs_so_far &= (text->line == text->latest_number_line) == (numbers->count % 2 == 1);
    text->latest_number_line = text->line;
    text->all_integers &= is_integer(text->word);
    if (text->infers_type && numbers->type == SF_I64) {
        if (text->all_integers && store_integer(text) == SF_OK)
            return SF_OK;
        text->huge_integer_line = text->line;
        widen_to_f64(numbers);
    }
    return sf_type_is_float(numbers->type) ? store_real(text) : store_integer(text);
}

// What has digits and starts with no letter may be a number in another spelling, such as $5.
static bool starts_title(const char *word) {
    return isalpha((unsigned char)word[0]) || !strpbrk(word, "0123456789");
}

// These would pass for a comment or a title, but stand where a value failed or is missing.
static bool stands_for_a_value(const char *word) {
    static const char *const words[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",  "#NAME?",
                                        "#NUM!", "#NULL!",  "#SPILL!", "#CALC!", "#ERROR!",
                                        "NA",    "N/A",     "<NA>",    "NULL",   "None"};
    for (size_t i = 0; i < SF_COUNT(words); i++)
        if (strcasecmp(word, words[i]) == 0)
            return true;
    return false;
}

// Cuts off a comment that follows a number with no space between; 1.#INF is none.
static bool cut_comment(char *word) {
    char *mark = strchr(word, '#');
    if (!mark || (mark > word && mark[-1] == '.'))
        return false;
    *mark = '\0';
    return true;
}

static sf_status take_word(reader *text) {
    if (stands_for_a_value(text->word))
        return reject(
            text,
            "marks a missing value; write a number for it, such as nan in a sum or -1 for a root");
    if (cut_comment(text->word))
        skip_line(text);
    if (!text->word[0])
        return SF_OK;
    if (is_integer(text->word) || is_number(text->word))
        return store_number(text);
    if (text->numbers->count == 0 && starts_title(text->word)) {
        if (!text->title_lines++)
            text->first_title_line = text->line;
        skip_line(text);
        return SF_OK;
    }
    if (strpbrk(text->word, ",;"))
        return reject(text,
                      "is ambiguous: a comma or semicolon may separate numbers, decimals or "
                      "thousands. Put white space between numbers, and a point before decimals");
    return reject(text, "is not a number");
}

static sf_status read_all(reader *text) {
    SF_TRY(check_limit_first(text));
    SF_TRY(make_room(text));
    SF_TRY(next_word(text));
    while (text->word[0]) {
        SF_TRY(take_word(text));
        SF_TRY(next_word(text));
    }
    uint64_t count = text->numbers->count;
    text->numbers->has_two_columns = text->pairs_so_far && count > 2 && count % 2 == 0;
    if (text->huge_integer_line && text->all_integers)
        return sf_fail(SF_INVALID,
                       "%s, line %lu: an integer is outside the range of i64; write it with a "
                       "decimal point to have it rounded",
                       text->name, text->huge_integer_line);
    if (text->title_lines && text->numbers->count == 0)
        return sf_fail(SF_INVALID,
                       "%s, line %lu: there are words, but no line starts with a number",
                       text->name, text->first_title_line);
    if (text->title_lines)
        note("%s: skipped %lu title line%s, from line %lu", text->name, text->title_lines,
             text->title_lines == 1 ? "" : "s", text->first_title_line);
    return SF_OK;
}

sf_status read_numbers(const char *path, const sf_type *type, uint64_t most, number_list *numbers) {
    *numbers = (number_list){.type = type ? *type : SF_I64};
    bool piped = strcmp(path, "-") == 0;
    reader text = {piped ? stdin : fopen(path, "r"),
                   piped ? "standard input" : path,
                   numbers,
                   .most = most,
                   .infers_type = !type,
                   .all_integers = true,
                   .line = 1,
                   .pairs_so_far = true};
    if (!text.file)
        return sf_fail(SF_INVALID, "cannot read %s: %s", path, strerror(errno));
    sf_status status = read_all(&text);
    if (!piped)
        fclose(text.file);
    return status;
}

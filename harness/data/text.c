#include "harness/data/text.h"

#include "harness/base/support.h"
#include "harness/data/decimal.h"
#include "harness/data/words.h"

#include <errno.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The longest exact decimal form of an f64 has about 1100 characters.
enum { LONGEST_WORD = 2000 };

struct text_reader {
    byte_source *source;
    input_facts *facts;
    number_batch *batch; // being filled
    locale_t plain_locale;
    uint64_t count;
    bool ended;
    bool all_integers;
    unsigned long line;
    unsigned long latest_number_line;
    bool pairs_so_far;
    unsigned long first_title_line;
    unsigned long title_lines;
    unsigned long turning_line; // where an inferred i64 first did not do
    char word[LONGEST_WORD + 1];
};

static bool is_space(int letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

static sf_status reject_as_binary(const text_reader *text) {
    return sf_fail(SF_INVALID,
                   "%s, line %lu: a NUL byte, so this is UTF-16 or binary; save text as UTF-8, or "
                   "give raw numbers the ending .bin and a --type",
                   text->facts->name, text->line);
}

static sf_status reject(text_reader *text, const char *why) {
    const char *hint = mask_binary(text->word);
    return sf_fail(SF_INVALID, "%s, line %lu: '%.40s' %s%s", text->facts->name, text->line,
                   text->word, why, hint);
}

// Also stops at a NUL, which the next word then reports.
static void skip_line(const text_reader *text) {
    byte_source *source = text->source;
    do
        source->cursor += strcspn(source->cursor, "\r\n");
    while (source->cursor == source->end && source_refill(source));
}

static inline void skip_space(text_reader *text) {
    for (int previous = 0, letter; is_space(letter = source_peek(text->source));
         previous = letter) {
        text->line += letter == '\r' || (letter == '\n' && previous != '\r');
        text->source->cursor++;
    }
}

// Leaves the word empty at the end of the file, and after a lone byte-order mark.
static sf_status read_word(text_reader *text) {
    size_t length = 0;
    for (int letter; (letter = source_peek(text->source)) != EOF && !is_space(letter);) {
        if (letter == '\0')
            return reject_as_binary(text);
        if (length == LONGEST_WORD && strchr(text->word, '#')) // a comment, whose rest is skipped
            break;
        if (length == LONGEST_WORD)
            return reject(text, "goes on for more than 2000 characters");
        text->word[length++] = (char)letter;
        text->source->cursor++;
        // A byte-order mark; joined files have one each.
        if (length == 3 && memcmp(text->word, "\xef\xbb\xbf", 3) == 0)
            length = 0;
    }
    text->word[length] = '\0';
    return source_check(text->source);
}

static inline void count_number(text_reader *text, bool is_integer) {
    text->pairs_so_far &= (text->line == text->latest_number_line) == (text->count % 2 == 1);
    text->latest_number_line = text->line;
    text->all_integers &= is_integer;
    text->count++;
    text->batch->count++;
}

static void put_integer(const text_reader *text, int64_t integer) {
    if (text->facts->type == SF_I32)
        ((int32_t *)text->batch->elements)[text->batch->count] = (int32_t)integer;
    else
        ((int64_t *)text->batch->elements)[text->batch->count] = integer;
}

static void put_real(const text_reader *text, double real) {
    if (text->facts->type == SF_F32)
        ((float *)text->batch->elements)[text->batch->count] = (float)real;
    else
        ((double *)text->batch->elements)[text->batch->count] = real;
}

static bool put_decimal(const text_reader *text, const decimal *number) {
    sf_type type = text->facts->type;
    if (type == SF_F64 || type == SF_F32) {
        double real = type == SF_F64 ? decimal_to_f64(number) : decimal_to_f32(number);
        if (type == SF_F32 && fabs(real) > FLT_MAX)
            return false;
        put_real(text, real);
        return true;
    }
    if (!number->is_integer || number->digits > (type == SF_I32 ? INT32_MAX : INT64_MAX))
        return false;
    int64_t sign = 1 - 2 * number->negative;
    put_integer(text, sign * (int64_t)number->digits);
    if (text->facts->undecided) // in this order, -0 keeps its sign
        text->batch->as_f64[text->batch->count] = (double)sign * (double)(int64_t)number->digits;
    return true;
}

// Leaves alone whatever is unusual, wrong, or cut by the buffer's end.
static bool take_usual_number(text_reader *text) {
    decimal number;
    const char *end = scan_decimal(text->source->cursor, &number);
    if (!end || !is_space(*end) || !put_decimal(text, &number))
        return false;
    text->source->cursor = end;
    count_number(text, number.is_integer);
    return true;
}

// Spreadsheets and NumPy write whole numbers as 3.0 or 3.000e+00, which an f64 holds up to 2^53.
static sf_status parse_integer(text_reader *text, int64_t *integer) {
    bool fits;
    if (is_integer_word(text->word)) {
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
    if (text->facts->type == SF_I32 && (!fits || *integer != (int32_t)*integer))
        return reject(text, "is outside the range of i32");
    return fits ? SF_OK : reject(text, "is outside the range of i64");
}

static sf_status store_integer(text_reader *text) {
    int64_t integer = 0;
    SF_TRY(parse_integer(text, &integer));
    put_integer(text, integer);
    return SF_OK;
}

static sf_status store_real(text_reader *text) {
    bool narrow = text->facts->type == SF_F32;
    errno = 0;
    // Straight to f32, since by way of f64 it would round twice.
    double real = narrow ? strtof(text->word, NULL) : strtod(text->word, NULL);
    if (errno == ERANGE && isinf(real))
        return reject(text, narrow ? "is outside the range of f32" : "is outside the range of f64");
    put_real(text, real);
    return SF_OK;
}

static sf_status store_undecided(text_reader *text) {
    number_batch *batch = text->batch;
    if (is_integer_word(text->word) && store_integer(text) == SF_OK) {
        batch->as_f64[batch->count] = strtod(text->word, NULL);
        return SF_OK;
    }
    text->turning_line = text->line;
    text->facts->type = SF_F64;
    text->facts->undecided = false;
    memcpy(batch->elements, batch->as_f64, batch->count * sizeof(double));
    return store_real(text);
}

static sf_status store_number(text_reader *text) {
    if (text->facts->undecided)
        SF_TRY(store_undecided(text));
    else
        SF_TRY(sf_type_is_float(text->facts->type) ? store_real(text) : store_integer(text));
    count_number(text, is_integer_word(text->word));
    return SF_OK;
}

static sf_status take_word(text_reader *text) {
    if (stands_for_a_value(text->word))
        return reject(
            text,
            "marks a missing value; write a number for it, such as nan in a sum or -1 for a root");
    if (cut_comment(text->word))
        skip_line(text);
    if (!text->word[0])
        return SF_OK;
    if (is_integer_word(text->word) || is_number_word(text->word))
        return store_number(text);
    if (text->count == 0 && starts_title(text->word)) {
        if (!text->title_lines++)
            text->first_title_line = text->line;
        skip_line(text);
        return SF_OK;
    }
    if (strpbrk(text->word, ",;"))
        return reject(text,
                      "is ambiguous: a comma or semicolon may separate numbers, decimals or "
                      "thousands. Put white space between numbers, and a point before decimals");
    return reject(text, text->count ? "is not a number"
                                    : "is not a number; if it starts a title, put # before it");
}

static sf_status finish(text_reader *text) {
    const char *name = text->facts->name;
    text->ended = true;
    SF_TRY(source_check(text->source));
    text->facts->has_two_columns = text->pairs_so_far && text->count > 2 && text->count % 2 == 0;
    if (text->turning_line && text->all_integers)
        return sf_fail(SF_INVALID,
                       "%s, line %lu: an integer is outside the range of i64; write it with a "
                       "decimal point to have it rounded",
                       name, text->turning_line);
    if (text->title_lines && text->count == 0)
        return sf_fail(SF_INVALID,
                       "%s, line %lu: there are words, but no line starts with a number%s", name,
                       text->first_title_line, mask_binary(text->word));
    if (text->title_lines)
        note("%s: skipped %lu title line%s, from line %lu", name, text->title_lines,
             text->title_lines == 1 ? "" : "s", text->first_title_line);
    return SF_OK;
}

static sf_status fill_batch(text_reader *text) {
    while (!text->ended && text->batch->count < text->batch->capacity) {
        skip_space(text);
        if (take_usual_number(text))
            continue;
        if (source_peek(text->source) == EOF)
            return finish(text);
        SF_TRY(read_word(text));
        SF_TRY(take_word(text));
    }
    return SF_OK;
}

sf_status text_next(text_reader *text, number_batch *batch) {
    text->batch = batch;
    // A driver or a peer may have set a locale with a decimal comma.
    locale_t earlier = uselocale(text->plain_locale);
    sf_status status = fill_batch(text);
    uselocale(earlier);
    return status;
}

sf_status text_open(byte_source *source, input_facts *facts, text_reader **reader) {
    text_reader *text = *reader = allocate(1, sizeof *text);
    *text = (text_reader){source,
                          facts,
                          .plain_locale = newlocale(LC_ALL_MASK, "C", NULL),
                          .all_integers = true,
                          .line = 1,
                          .pairs_so_far = true};
    if (source->cursor + strlen(source->cursor) == source->end)
        return SF_OK;
    // Binary data would else be blamed on its first odd word.
    for (const char *letter = source->cursor; *letter; letter++)
        text->line += *letter == '\n' || (*letter == '\r' && letter[1] != '\n');
    return reject_as_binary(text);
}

void text_close(text_reader *text) {
    if (text && text->plain_locale)
        freelocale(text->plain_locale);
    free(text);
}

bool text_surely_exceeds(const text_reader *text, uint64_t most) {
    const byte_source *source = text->source;
    if (!source->seekable || source->size / 2 < most)
        return false;
    unsigned char block[1 << 16];
    uint64_t count = 0;
    bool after_space = true;
    bool in_words = false; // of a comment or a title, to the end of the line
    for (uint64_t offset = source_offset(source); count <= most && offset < source->size;
         offset += sizeof block) {
        size_t bytes = source->size - offset < sizeof block ? source->size - offset : sizeof block;
        if (source_read_at(source, offset, block, bytes) != SF_OK)
            return false;
        for (size_t i = 0; i < bytes; i++) {
            in_words = (in_words | (block[i] == '#') | (after_space & (block[i] > '9'))) &
                       (block[i] != '\n');
            count += after_space & !in_words & (block[i] > ' ');
            after_space = block[i] <= ' ';
        }
    }
    return count > most;
}

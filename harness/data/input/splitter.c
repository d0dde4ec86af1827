#include "harness/data/input/splitter.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { LOOK_AHEAD = SOURCE_BUFFER_BYTES / 4 < 1024 ? SOURCE_BUFFER_BYTES / 4 : 1024 };

static void set_fault(splitter *text, unsigned long line, const char *fault) {
    if (!text->fault) {
        text->fault = fault;
        text->fault_line = line;
    }
}

sf_status splitter_check(const splitter *text) {
    SF_TRY(source_check(text->source));
    if (!text->fault)
        return SF_OK;
    return sf_fail(SF_INVALID, "%s, line %lu: %s", text->source->name, text->fault_line,
                   text->fault);
}

// Afterwards, the next few bytes can be seen at the cursor too.
static int peek(splitter *text) {
    byte_source *source = text->source;
    if (source->end - source->cursor < LOOK_AHEAD && !source_refill(source))
        return EOF;
    if (!*source->cursor)
        set_fault(text, text->line,
                  "a NUL byte, so this is binary data, packed other than with gzip, or UTF-16 with "
                  "no byte-order mark; unpack it, save text as UTF-8, or read raw numbers with "
                  "--format raw and a --type");
    return text->fault ? EOF : (unsigned char)*source->cursor;
}

static bool ends_row(int letter) { return letter == EOF || is_line_end(letter); }

static bool is_blank(const splitter *text, int letter) {
    return letter == ' ' || letter == '\v' || letter == '\f' ||
           (letter == '\t' && text->separator != '\t');
}

static int skip_blanks(splitter *text) {
    for (;;) {
        int letter = peek(text);
        if (is_blank(text, letter)) {
            text->source->cursor++;
            text->blanks++;
        } else if (letter == 0xef && source_starts_with(text->source, BYTE_ORDER_MARK)) {
            text->source->cursor += 3; // joined files have one each
        } else {
            return letter;
        }
    }
}

static void pass_letter(splitter *text) {
    const char *letter = text->source->cursor++;
    text->line += *letter == '\n' || (*letter == '\r' && letter[1] != '\n');
    text->blanks = 0;
}

static void skip_to_line_end(splitter *text, GString *kept) {
    byte_source *source = text->source;
    if (kept)
        g_string_truncate(kept, 0);
    while (!ends_row(peek(text))) {
        size_t length = strcspn(source->cursor, "\r\n");
        if (kept && kept->len == 0)
            g_string_append_len(kept, source->cursor, (gssize)length);
        source->cursor += length;
    }
}

static bool starts_with_hash(const char *text) {
    return *text == '#' && !starts_with_failed_value(text);
}

// As in "#5 2.5" or "#ff0000 3": a word with a digit in it, and then a number.
static bool may_be_spaced_row(const char *start) {
    size_t length = strcspn(start, " \t\r\n");
    const char *second = start + length + strspn(start + length, " \t");
    return strcspn(start, DIGITS " \t\r\n") < length && strspn(second, DIGITS "+-.") > 0;
}

static bool is_at_comment_line(const splitter *text) {
    const char *start = text->source->cursor;
    if (!starts_with_hash(start))
        return false;
    if (strchr(" \r\n", start[strspn(start, "#")]))
        return true;
    if (text->starts_with_labels || may_be_spaced_row(start))
        return false;
    // In a table, "#red,3" may be a row.
    return text->separator == WHITE_SPACE || strchr("\r\n", start[strcspn(start, ",;|\t\r\n")]);
}

static bool is_at_trailing_comment(const splitter *text) {
    const char *start = text->source->cursor;
    return starts_with_hash(start) && !(text->has_numbered_labels && g_ascii_isdigit(start[1]));
}

bool splitter_is_at_hash(const splitter *text) {
    return !text->is_quoted && starts_with_hash(text->cell) && !marks_overflow(text->cell);
}

// A row of bare separators, or the fence that Markdown puts around a table.
static bool is_at_filler(const byte_source *source) {
    const char *after = source->cursor + strspn(source->cursor, ",; \t");
    return is_line_end(*after) || (after == source->end && source->drained) ||
           source_starts_with(source, "```");
}

static void skip_filler(splitter *text) {
    if (*text->source->cursor != '`')
        splitter_count_empty_row(text);
    skip_to_line_end(text, NULL);
}

bool splitter_next_row(splitter *text) {
    unsigned long filled_line = text->line;
    for (int letter; (letter = skip_blanks(text)) != EOF;) {
        if (!is_line_end(letter))
            filled_line = text->line;
        if (text->line != filled_line)
            text->blank_line = text->line;
        if (is_line_end(letter))
            pass_letter(text);
        else if (is_at_comment_line(text))
            skip_to_line_end(text, text->comment);
        else if (is_at_filler(text->source))
            skip_filler(text);
        else
            return text->in_row = text->has_more = true;
    }
    return false;
}

static void keep_letter(splitter *text) {
    if (text->length < LONGEST_WORD)
        text->cell[text->length++] = *text->source->cursor;
    else
        text->is_cut = true;
    pass_letter(text);
}

static void read_quoted(splitter *text) {
    byte_source *source = text->source;
    unsigned long first_line = text->line;
    source->cursor++;
    for (int letter; (letter = peek(text)) != EOF; keep_letter(text)) {
        // R's write.table has a backslash where CSV doubles the quote.
        bool escapes = letter == '"' || (letter == '\\' && text->separator == WHITE_SPACE);
        if (escapes && source->cursor[1] == '"') {
            source->cursor++;
        } else if (letter == '"') {
            source->cursor++;
            int next = text->separator == WHITE_SPACE ? peek(text) : skip_blanks(text);
            text->is_misquoted = !ends_row(next) && next != text->separator && next != '\t';
            if (text->is_misquoted && text->line != first_line)
                break;
            return;
        }
    }
    set_fault(text, first_line, "a quote opens a cell, and none closes it; close it or remove it");
}

// A comment may follow a number. But 1.#INF is none, and neither is the label "Room 1 #2".
static bool comment_follows(const splitter *text) {
    const char *end = text->cell + text->length;
    if (text->separator == WHITE_SPACE)
        return text->length > 0 && end[-1] != '.' && text->cell[0] != '#';
    return text->length > 1 && end[-1] == ' ' && g_ascii_isdigit(end[-2]) &&
           text->source->cursor[1] == ' ';
}

static void read_bare(splitter *text) {
    bool by_space = text->separator == WHITE_SPACE;
    size_t quoted_length = text->length;
    int letter;
    // Between white space, nothing is skipped for being long, so an endless word must end.
    while (!ends_row(letter = peek(text)) && !(by_space && text->is_cut) &&
           !(by_space ? is_blank(text, letter) : letter == text->separator)) {
        if (letter == '#' && comment_follows(text))
            skip_to_line_end(text, NULL);
        else
            keep_letter(text);
    }
    while (text->length > quoted_length && is_blank(text, text->cell[text->length - 1]))
        text->length--;
    text->has_more = !by_space && letter == text->separator;
    text->source->cursor += text->has_more;
}

void splitter_skip_row(splitter *text) {
    skip_to_line_end(text, NULL);
    text->in_row = false;
}

bool splitter_next_cell(splitter *text) {
    int letter = skip_blanks(text);
    if (!text->has_more &&
        (text->separator != WHITE_SPACE || ends_row(letter) || is_at_trailing_comment(text))) {
        splitter_skip_row(text);
        return false;
    }
    text->length = 0;
    text->is_cut = text->is_misquoted = false;
    text->is_quoted = letter == '"';
    if (text->is_quoted)
        read_quoted(text);
    read_bare(text);
    text->cell[text->length] = '\0';
    if (text->is_quoted)
        text->length = strlen(g_strstrip(text->cell));
    return true;
}

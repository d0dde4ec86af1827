#include "harness/kernel/source/tokens.h"

#include "harness/data/values.h"

#include <string.h>

static bool is_letter(char letter) { return g_ascii_isalnum(letter) || letter == '_'; }

static const char *after(const char *text, const char *ending) {
    const char *found = strstr(text, ending);
    return found ? found + strlen(ending) : text + strlen(text);
}

// `text` itself if no blank or comment starts there. A line's end is none, unless it is escaped.
static const char *after_blank(const char *text) {
    if (g_str_has_prefix(text, "/*"))
        return after(text + 2, "*/");
    if (g_str_has_prefix(text, "//"))
        return text + strcspn(text, "\n");
    if (g_str_has_prefix(text, "\\\n"))
        return text + 2;
    return text + strspn(text, " \t\r\f\v");
}

static const char *after_string(const char *text) {
    if (*text == 'R') {
        g_autofree char *ending =
            g_strdup_printf(")%.*s\"", (int)strcspn(text + 2, "(\n"), text + 2);
        return after(text, ending);
    }
    const char *end = text + 1;
    while (*end && *end != *text && *end != '\n')
        end += *end == '\\' && end[1] ? 2 : 1;
    return end + (*end == *text);
}

static token read_token(const char *text) {
    const char *end = text;
    if (*text == '"' || *text == '\'' || (text[0] == 'R' && text[1] == '"'))
        return (token){TOKEN_STRING, text, .length = (size_t)(after_string(text) - text)};
    bool is_number = g_ascii_isdigit(*text);
    while (is_letter(*end) || (is_number && (*end == '.' || (*end == '\'' && is_letter(end[1])))))
        end++;
    if (end > text)
        return (token){is_number ? TOKEN_NUMBER : TOKEN_WORD, text, .length = (size_t)(end - text)};
    bool is_pair = (*text == ':' || *text == '=') && text[1] == *text;
    return (token){TOKEN_SIGN, text, .length = is_pair ? 2 : 1};
}

static void add_margin(GArray *tokens, const char *place) {
    for (int i = 0; i < TOKEN_MARGIN; i++)
        g_array_append_vals(tokens, &(token){TOKEN_END, .start = place}, 1);
}

GArray *tokens_of(const char *text, bool with_directives) {
    GArray *tokens = g_array_new(false, false, sizeof(token));
    add_margin(tokens, text);
    bool is_line_new = true, is_in_directive = false;
    unsigned line = 1;
    while (*text) {
        const char *end = after_blank(text);
        if (*text == '\n') {
            is_line_new = true;
            is_in_directive = false;
            end++;
        } else if (end == text) {
            token own = read_token(text);
            own.line = line;
            own.starts_directive = is_line_new && *text == '#';
            own.is_in_directive = is_in_directive |= own.starts_directive;
            if (with_directives || !is_in_directive)
                g_array_append_val(tokens, own);
            is_line_new = false;
            end += own.length;
        }
        for (; text < end; text++)
            line += *text == '\n';
    }
    add_margin(tokens, text);
    return tokens;
}

bool token_is(const token *own, const char *text) {
    return own->length == strlen(text) && strncmp(own->start, text, own->length) == 0;
}

bool token_is_among(const token *own, const char *choices) {
    for (size_t length; (length = strcspn(choices, " ")); choices += length + !!choices[length])
        if (own->length == length && strncmp(own->start, choices, length) == 0)
            return true;
    return false;
}

const char *text_between(const token *first, const token *last) {
    return intern_format("%.*s", (int)(last->start + last->length - first->start), first->start);
}

const char *token_text(const token *own) { return text_between(own, own); }

// Only brackets of its own kind count, so that one which is missing inside spoils no more.
const token *closing_token(const token *opening) {
    static const char PAIRS[] = "(){}[]<>";
    const char *pair = strchr(PAIRS, *opening->start);
    const token *own = opening;
    for (int depth = 1; depth > 0 && own[1].kind != TOKEN_END;) {
        own++;
        if (*pair == '<' && token_is(own, "("))
            own = closing_token(own);
        else if (own->kind == TOKEN_SIGN)
            depth += (*own->start == pair[0]) - (*own->start == pair[1]);
    }
    return own;
}

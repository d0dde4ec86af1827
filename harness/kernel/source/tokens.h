// The words and signs of a text in C, C++ or OpenCL C, without its comments.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    enum { TOKEN_END, TOKEN_WORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SIGN } kind;
    const char *start; // in the text
    size_t length;
    unsigned line;
    bool is_in_directive, starts_directive;
} token;

// So many of TOKEN_END lie before and after them, so that one may look that far from any token.
enum { TOKEN_MARGIN = 4 };

GArray *tokens_of(const char *text, bool with_directives);
static inline const token *first_token(const GArray *tokens) {
    return &g_array_index(tokens, token, TOKEN_MARGIN);
}

bool token_is(const token *own, const char *text);
// Spaces part the choices.
bool token_is_among(const token *own, const char *choices);
// Interned.
const char *token_text(const token *own);
const char *text_between(const token *first, const token *last);

// The bracket that closes this one, of any of the four kinds; or the last token.
const token *closing_token(const token *opening);

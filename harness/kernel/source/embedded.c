#include "harness/kernel/source/embedded.h"

#include "harness/data/values.h"
#include "harness/kernel/source/tokens.h"

#include <string.h>

static void add_string(GString *text, const token *string) {
    if (!text->len || text->str[text->len - 1] == '\n')
        g_string_append_printf(text, "#line %u\n", string->line);
    if (*string->start == 'R') {
        size_t opening = strcspn(string->start, "(") + 1;
        if (string->length >= 2 * opening - 1)
            g_string_append_len(text, string->start + opening, string->length + 1 - 2 * opening);
        return;
    }
    g_autoptr(GString) inside = g_string_new_len(string->start + 1, MAX(string->length, 2) - 2);
    g_string_replace(inside, "\\\n", "", 0);
    g_autofree char *plain = g_strcompress(inside->str);
    g_string_append(text, plain);
}

const char *embedded_kernels(const char *host_text) {
    g_autoptr(GArray) tokens = tokens_of(host_text, false);
    g_autoptr(GString) all = g_string_new("");
    g_autoptr(GString) statement = g_string_new("");
    for (const token *next = first_token(tokens); next->kind != TOKEN_END; next++) {
        if (next->kind == TOKEN_STRING && *next->start != '\'')
            add_string(statement, next);
        if (!token_is(next, ";") || !statement->len)
            continue;
        if (g_regex_match_simple("kernel\\s[^;{]*\\bvoid\\b[^;{]*\\([^;]*\\{", statement->str,
                                 G_REGEX_RAW, 0))
            g_string_append_printf(all, "%s\n", statement->str);
        g_string_truncate(statement, 0);
    }
    return all->len ? intern(all->str) : NULL;
}

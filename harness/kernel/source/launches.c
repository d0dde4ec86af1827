#include "harness/kernel/source/launches.h"

#include "harness/kernel/source/declarations.h"

#include <stdlib.h>

enum { MOST_NAMES_IN_A_CHAIN = 2 };

// The lone token in `name = value;` or `name(value)`, if this mention is such a one.
static const token *value_given(const token *name) {
    bool is_assigned = token_is(name + 1, "=") && token_is_among(name + 3, "; ,");
    bool is_constructed = token_is_among(name + 1, "( {") && token_is_among(name + 3, ") }");
    return is_assigned || is_constructed ? name + 2 : NULL;
}

// Whether this mention may give the name a value: as a target, as a parameter, or by reference.
static bool may_change(const token *name) {
    const token *before = name - 1, *after = name + 1;
    bool is_twice_before = token_is_among(before, "+ - >") && *before[-1].start == *before->start;
    bool is_twice_after = token_is_among(after, "+ - < >") && *after[1].start == *after->start;
    bool is_launched = token_is(after, ">") && is_twice_after && token_is(after + 2, ">");
    return token_is_among(after, "= ( { . :") || token_is(before, "&") || is_twice_before ||
           (is_twice_after && !is_launched && !token_is(after, "<")) ||
           (token_is_among(after, "+ - * / % & | ^ <") &&
            token_is(after + 1 + is_twice_after, "=")) ||
           (token_is_among(after, ", )") &&
            (before->kind == TOKEN_WORD || token_is_among(before, "( ,")));
}

// 0 unless it is a number, or a name that is given a value once in the whole file.
static unsigned number_of(const GArray *tokens, const token *own, int names_left) {
    if (own->kind == TOKEN_NUMBER)
        return (unsigned)strtoul(own->start, NULL, 0);
    if (own->kind != TOKEN_WORD || !names_left)
        return 0;
    const char *name = token_text(own);
    const token *value = NULL;
    for (const token *word = first_token(tokens); word->kind != TOKEN_END; word++) {
        if (word == own || !token_is(word, name) || !may_change(word))
            continue;
        if (value || !(value = value_given(word)))
            return 0;
    }
    return value ? number_of(tokens, value, names_left - 1) : 0;
}

static unsigned agreed(const GArray *tokens, unsigned so_far, const list_item *item,
                       bool is_first) {
    if (item->first != item->last || !(is_first || so_far))
        return 0;
    unsigned number = number_of(tokens, item->first, MOST_NAMES_IN_A_CHAIN);
    return is_first || number == so_far ? number : 0;
}

stated_launch launches_of(const GArray *tokens, const char *kernel) {
    stated_launch all = {0};
    bool is_first = true;
    for (const token *word = first_token(tokens); word->kind != TOKEN_END; word++) {
        if (!token_is(word, kernel) || !token_is(word + 1, "<"))
            continue;
        const token *sign = token_is(word + 2, "<") ? word + 1 : closing_token(word + 1) + 1;
        if (!token_is(sign, "<") || !token_is(sign + 1, "<") || !token_is(sign + 2, "<"))
            continue;
        g_autoptr(GArray) items = items_of_list(sign + 2);
        const list_item *given = (const list_item *)items->data;
        if (items->len < 2)
            continue;
        all.groups = agreed(tokens, all.groups, &given[0], is_first);
        all.group_size = agreed(tokens, all.group_size, &given[1], is_first);
        is_first = false;
    }
    return all;
}

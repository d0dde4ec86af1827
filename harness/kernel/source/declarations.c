#include "harness/kernel/source/declarations.h"

#include "harness/data/values.h"

#include <string.h>

static const char ATTRIBUTES[] = "__launch_bounds__ __attribute__ __align__ __cluster_dims__ "
                                 "__maxnreg__ __declspec alignas decltype noexcept sizeof";
static const char TAGS[] = "struct class union enum";

// Which of these it says before its parameters, body or value.
static bool says(const declaration *own, const char *words) {
    for (const token *word = own->first;
         word <= own->last && word != own->parameters && !token_is_among(word, "{ =");
         word = word == own->template_list ? closing_token(word) + 1 : word + 1)
        if (token_is_among(word, words))
            return true;
    return false;
}

static void add_name(declaration *own, const token *name) {
    if (name->kind == TOKEN_WORD && !token_is_among(name, "const void int float double"))
        g_ptr_array_add(own->names, (void *)token_text(name));
}

// What stands before a bracket, past any template arguments.
static const token *name_before(const token *bracket, const token *first) {
    const token *name = bracket - 1;
    for (int depth = 0; name > first && (depth += token_is(name, ">")) > 0; name--)
        depth -= token_is(name, "<");
    return name;
}

static void take_parameters(declaration *own, const token *bracket) {
    const token *name = name_before(bracket, own->first);
    if (token_is_among(name, ATTRIBUTES))
        return;
    if (token_is(bracket + 1, "*")) { // a pointer to a function
        add_name(own, bracket + 2);
        return;
    }
    own->function_name = name;
    own->parameters = bracket;
    add_name(own, name);
    if (token_is(name - 1, "::")) // a member comes with its class
        add_name(own, name_before(name - 1, own->first));
}

static const token *take_operator(declaration *own, const token *word) {
    const token *bracket = word + 1 + (word[1].kind != TOKEN_END);
    while (bracket->kind != TOKEN_END && !token_is(bracket, "("))
        bracket++;
    if (bracket->kind == TOKEN_END)
        return bracket - 1;
    own->function_name = word;
    own->parameters = bracket;
    const token *end = closing_token(bracket);
    for (const token *inner = bracket; inner < end; inner++)
        if (!token_is_among(inner + 1, ", )"))
            add_name(own, inner);
    if (token_is(word - 1, "::"))
        add_name(own, name_before(word - 1, own->first));
    return end;
}

static void take_enumerators(declaration *own, const token *brace) {
    for (const token *inner = brace, *end = closing_token(brace); inner < end; inner++)
        if (token_is_among(inner, "{ ,"))
            add_name(own, inner + 1);
}

// A macro from a missing header may stand on its own, with no semicolon.
static bool is_lone_macro(const declaration *own, const token *end) {
    return own->function_name == own->first && !token_is_among(end + 1, "{ ;");
}

// Returns its last token.
static const token *read_declaration(declaration *own) {
    bool is_in_value = false;
    for (const token *next = own->first;; next++) {
        bool is_in_head = !is_in_value && !own->parameters;
        own->last = next;
        if (is_in_head && token_is_among(next, "; , = [ { :"))
            add_name(own, next - 1);
        if (is_in_head && token_is(next, "<")) {
            own->template_list = token_is(next - 1, "template") ? next : own->template_list;
            if (next != own->template_list && (token_is_among(next - 2, TAGS)))
                add_name(own, next - 1);
            next = closing_token(next);
        } else if (is_in_head && token_is(next, "operator")) {
            next = take_operator(own, next);
        } else if (token_is_among(next, "( [")) {
            if (is_in_head && token_is(next, "(") && next > own->first)
                take_parameters(own, next);
            if (is_lone_macro(own, next = closing_token(next)))
                return next;
        } else if (token_is(next, "{")) {
            if (says(own, "enum"))
                take_enumerators(own, next);
            own->has_body = !is_in_value;
            next = closing_token(next);
            if (own->parameters && !is_in_value && !token_is_among(next + 1, ", {"))
                return next;
        }
        is_in_value = token_is(next, "=") || (is_in_value && !token_is(next, ","));
        if (token_is(next, ";") || token_is(next + 1, "}") || next[1].kind == TOKEN_END)
            return next;
    }
}

static void classify(declaration *own) {
    bool is_type = says(own, "typedef using namespace") ||
                   (says(own, TAGS) && !own->parameters &&
                    (own->has_body || token_is_among(own->last - 2, TAGS)));
    bool is_constant = says(own, "const") && !(own->parameters && own->has_body);
    if (says(own, "__global__") && own->parameters)
        own->kind = DECLARES_KERNEL;
    else if (is_type || is_constant ||
             says(own, "__device__ __shared__ __constant__ __managed__ constexpr"))
        own->kind = DECLARES_DEVICE_CODE;
}

// The brace with which a namespace or a block of `extern "C"` starts here; or NULL.
static const token *opening_of_scope(const token *first) {
    const token *next = first + token_is(first, "inline");
    if (token_is(next, "extern") && next[1].kind == TOKEN_STRING)
        return token_is(next + 2, "{") ? next + 2 : NULL;
    if (!token_is(next, "namespace"))
        return NULL;
    while (next->kind == TOKEN_WORD || token_is(next, "::"))
        next++;
    return token_is(next, "{") ? next : NULL;
}

static void release(void *own) { g_ptr_array_unref(((declaration *)own)->names); }

GArray *declarations_of(const GArray *tokens) {
    GArray *all = g_array_new(false, false, sizeof(declaration));
    g_array_set_clear_func(all, release);
    g_autoptr(GPtrArray) outer = g_ptr_array_new();
    const char *scope = "";
    for (const token *next = first_token(tokens); next->kind != TOKEN_END;) {
        declaration own = {DECLARES_SCOPE, next, next, g_ptr_array_new(), .scope = scope};
        const token *brace = opening_of_scope(next);
        if (brace) {
            own.last = brace;
            g_ptr_array_add(outer, (void *)scope);
            const token *name = next + token_is(next, "inline") + 1;
            if (name->kind == TOKEN_WORD)
                scope = intern_format("%s%s::", scope, text_between(name, brace - 1));
            for (; name < brace; name++)
                add_name(&own, name);
        } else if (token_is(next, "}")) {
            scope = outer->len ? g_ptr_array_remove_index(outer, outer->len - 1) : scope;
        } else {
            own.kind = DECLARES_HOST_CODE;
            own.last = read_declaration(&own);
            classify(&own);
        }
        g_array_append_val(all, own);
        next = own.last + 1;
    }
    return all;
}

GArray *items_of_list(const token *opening) {
    GArray *items = g_array_new(false, false, sizeof(list_item));
    const token *end = closing_token(opening);
    list_item item = {.first = opening + 1};
    for (const token *next = item.first; next <= end; next++) {
        if (next == end || token_is(next, ",")) {
            item.last = next - 1;
            if (item.last >= item.first)
                g_array_append_val(items, item);
            item = (list_item){.first = next + 1};
        } else if (token_is_among(next, "( [ <")) {
            next = MIN(closing_token(next), end - 1);
        } else if (token_is(next, "=")) {
            item.default_value = next + 1;
        } else if (next->kind == TOKEN_WORD && !item.default_value) {
            item.name = next;
        }
    }
    return items;
}

bool is_primary_kernel(const declaration *own) {
    bool is_specialization = own->template_list && token_is(own->template_list + 1, ">");
    return own->kind == DECLARES_KERNEL && own->has_body && !is_specialization;
}

const char *full_name(const declaration *own) {
    return intern_format("%s%s", own->scope, token_text(own->function_name));
}

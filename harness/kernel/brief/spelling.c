// From the neutral dialect to CUDA or OpenCL C, by the source's own macros and types.
#include "harness/data/values.h"
#include "harness/kernel/brief/brief.h"
#include "harness/kernel/brief/definitions.h"

#include <string.h>

// Attributes, and casts that only fix a width, would crowd a slide.
static const struct {
    const char *pattern, *replacement;
} tidyings[] = {
    {"extern \"C\" (__global__) __launch_bounds__\\(\\w+\\)", "\\1"},
    {"(__kernel) __attribute__\\(\\(.*?\\)\\)\\)( __attribute__\\(\\(.*?\\)\\)\\))?", "\\1"},
    {" __forceinline__|static inline __attribute__\\(\\(\\w+\\)\\) ", ""},
    {"_Pragma\\(\"(.*?)\"\\) *", "#pragma \\1\n"},
    {"\\bunsigned int\\b", "unsigned"},
    {"\\(\\((?:unsigned|uint)\\)([\\w.]+(?:\\(0\\))?)\\)", "\\1"},
    {"\\(\\((?:size_t|ulong)\\)([\\w.]+(?:\\(0\\))?)\\)(?! \\*)", "\\1"},
    {"for \\((unsigned \\w+ = threadIdx.x; \\w+ < WARP_WIDTH); \\w+ = WARP_WIDTH\\)", "if (\\1)"},
    {"(\\S) {2,}", "\\1 "},
    {"\\( +", "("},
    {"= \\(([\\w.]+(?:\\([^()]*\\))?)\\);", "= \\1;"},
    // A macro may stand for several statements, or for none.
    {"^((?!for|if|#)[^;{\n]*;) (?=[^\\\\])", "\\1\n"},
    {"^(for .*\\{.*; \\});$", "\\1"},
    {"^;$", ""},
};

static bool is_dialect(const definition *own) {
    return own && own->kind == DEFINES_MACRO &&
           first_group("^(prelude/|lanes/|common/fold_group)", own->file);
}

// Returns the end of the list, which starts at its bracket.
static const char *take_arguments(const char *list, GPtrArray *arguments) {
    const char *start = ++list;
    for (int depth = 1; depth && *list; list++) {
        depth += (*list == '(') - (*list == ')');
        if (!depth || (depth == 1 && *list == ',')) {
            g_ptr_array_add(arguments, g_strstrip(g_strndup(start, (size_t)(list - start))));
            start = list + 1;
        }
    }
    return list;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

// Moves `*rest` past the macro's arguments. NULL if they are missing.
static const char *body_of(const definition *macro, const char **rest) {
    const char *body = macro->text + strlen("#define ") + strlen(macro->name);
    g_autoptr(GPtrArray) parameters = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    if (*body == '(' && (*rest)[strspn(*rest, " ")] != '(')
        return NULL;
    if (*body == '(') {
        body = take_arguments(body, parameters);
        *rest = take_arguments(*rest + strspn(*rest, " "), arguments);
    }
    g_autoptr(GString) filled = g_string_new("");
    for (size_t length; *body; body += length) {
        length = MAX(word_length(body), 1);
        const char *word = intern_format("%.*s", (int)length, body);
        unsigned position;
        if (g_ptr_array_find_with_equal_func(parameters, word, g_str_equal, &position) &&
            position < arguments->len)
            word = arguments->pdata[position];
        g_string_append(filled, word);
    }
    return intern(g_strstrip(filled->str));
}

// NULL for a word that stays.
static const char *meaning_of(const GArray *definitions, const char *word, const char **rest) {
    const definition *own = definition_named(definitions, word);
    const definition *commutes = definition_named(definitions, "COMMUTATIVE");
    if (own && strcmp(word, "tree_slot") == 0 && **rest == '(' && commutes &&
        g_str_has_suffix(commutes->text, " 1\n"))
        return body_of(&(definition){.name = "slot", .text = "#define slot(thread,width) thread"},
                       rest);
    if (is_dialect(own))
        return body_of(own, rest);
    if (!own || own->kind != DEFINES_TYPE)
        return NULL;
    if (strcmp(word, "index_t") == 0 && g_str_has_suffix(own->file, ".cu"))
        return "size_t";
    return first_group("^typedef ([\\w ]+) \\w+;", own->text);
}

static const char *expanded(const GArray *definitions, const char *code) {
    g_autoptr(GString) done = g_string_new("");
    while (*code) {
        size_t length = MAX(word_length(code), 1);
        const char *word = intern_format("%.*s", (int)length, code);
        code += length;
        const char *meaning = meaning_of(definitions, word, &code);
        if (meaning)
            code = intern_format("%s%s", meaning, code);
        else
            g_string_append(done, word);
    }
    const char *text = intern(g_strstrip(done->str));
    for (size_t i = 0; i < SF_COUNT(tidyings); i++)
        text = replaced(text, tidyings[i].pattern, tidyings[i].replacement);
    return text;
}

// After a comma or an operator if it can, and else at any space.
static int break_in(const char *code, int room) {
    const char *const places[] = {",;", "=?:&|", NULL};
    for (size_t kind = 0; kind < SF_COUNT(places); kind++)
        for (int end = room; end > room / 3; end--)
            if (code[end] == ' ' && (!places[kind] || strchr(places[kind], code[end - 1])))
                return end;
    return (int)strlen(code);
}

static void append_wrapped(GString *text, int indent, const char *code, const char *comment) {
    const char *continuation =
        g_str_has_prefix(code, "#define") || g_str_has_suffix(code, "\\") ? " \\" : "";
    for (int depth = indent; *code; depth = indent + 8) {
        int room = BRIEF_MOST_COLUMNS - depth, length = (int)strlen(code);
        length = length > room ? break_in(code, room - 2) : length;
        g_string_append_printf(text, "%*s%.*s", depth, "", length, code);
        code += length + (code[length] == ' ');
        bool has_room = comment && length + (int)strlen(comment) < room;
        if (*code)
            g_string_append_printf(text, "%s\n", continuation);
        else
            g_string_append_printf(text, "%s%s\n", has_room ? " " : "", has_room ? comment : "");
    }
}

const char *definition_spelled_out(const GArray *definitions, const definition *own) {
    if (is_dialect(own))
        return "";
    // Comments on lines of their own make room for code, and each statement starts as one line.
    const char *joined =
        replaced(replaced(own->text, "^ *//.*\n", ""), "^((?:(?!//).)*[-+,=(&|?:])\n +", "\\1 ");
    g_auto(GStrv) lines = g_strsplit(replaced(joined, "\n +([?:] )", " \\1"), "\n", 0);
    g_autoptr(GString) text = g_string_new("");
    for (char **line = lines; *line; line++) {
        const char *comment = first_group("(//.*)", *line);
        g_auto(GStrv) parts =
            g_strsplit(expanded(definitions, replaced(*line, "//.*", "")), "\n", 0);
        for (char **part = parts; *part; part++)
            append_wrapped(text, (int)strspn(*line, " "), *part, part[1] ? NULL : comment);
    }
    return intern(text->str);
}

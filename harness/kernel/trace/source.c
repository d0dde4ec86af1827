// The text that a trace's accesses come from. Statements are told by their lines' ends and
// indentation, which is enough to show them.
#include "harness/kernel/kernel_file.h"
#include "harness/kernel/trace/trace.h"
#include "kernels/runtime/templates.h"

#include <string.h>

enum { TAB_WIDTH = 4, MOST_LETTERS = 200, MOST_LINES_OF_A_STATEMENT = 4 };

// Without its comment, and without what a terminal would obey or XML refuse.
static char *printable_code(const char *line) {
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    char *comment = strstr(valid, "//");
    if (comment && !memchr(valid, '"', (size_t)(comment - valid)))
        *comment = '\0';
    GString *code = g_string_new("");
    const char *rest = valid;
    for (int letters = 0; *rest && letters < MOST_LETTERS;
         rest = g_utf8_next_char(rest), letters++) {
        gunichar letter = g_utf8_get_char(rest);
        if (letter == '\t')
            g_string_append_printf(code, "%*s", TAB_WIDTH, "");
        else
            g_string_append_unichar(code, g_unichar_isprint(letter) ? letter : '?');
    }
    g_string_append(code, *rest ? " ..." : "");
    return g_strchomp(g_string_free(code, FALSE));
}

static GPtrArray *lines_of(const char *text) {
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text ? text : "", G_REGEX_RAW, 0);
    GPtrArray *printable = g_ptr_array_new_with_free_func(g_free);
    for (char **line = lines; *line; line++)
        g_ptr_array_add(printable, printable_code(*line));
    return printable;
}

void trace_read_sources(trace *run) {
    run->sources = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    if (run->request.kind == TRACE_KERNEL_FILE) {
        kernel_file file = {0};
        if (kernel_file_read(run->request.subject, &file) == SF_OK)
            g_hash_table_insert(run->sources, (void *)g_intern_string(run->request.subject),
                                lines_of(file.text));
        kernel_file_release(&file);
        return;
    }
    for (size_t i = 0; i < run->access_count; i++) {
        const char *name = run->accesses[i].place.file;
        if (name && !g_hash_table_contains(run->sources, name))
            g_hash_table_insert(run->sources, (void *)name, lines_of(sf_template_text(name)));
    }
}

const char *trace_source_line(const trace *run, trace_place place) {
    const GPtrArray *lines = g_hash_table_lookup(run->sources, place.file);
    return lines && place.line >= 1 && place.line <= lines->len ? lines->pdata[place.line - 1]
                                                                : NULL;
}

static bool goes_on(const trace *run, trace_place place) {
    const char *text = trace_source_line(run, place);
    return text && *text && strchr("=(,&|+?", text[strlen(text) - 1]);
}

trace_place trace_statement_start(const trace *run, trace_place place) {
    for (int i = 1;
         i < MOST_LINES_OF_A_STATEMENT && goes_on(run, (trace_place){place.file, place.line - 1});
         i++)
        place.line--;
    return place;
}

const char *trace_statement(const trace *run, trace_place start, trace_place *after) {
    g_autoptr(GString) whole = g_string_new("");
    trace_place place = start;
    for (const char *text; (text = trace_source_line(run, place));) {
        g_string_append_printf(whole, "%s%s", whole->len ? " " : "", text + strspn(text, " "));
        bool is_whole = !goes_on(run, place);
        if (++place.line - start.line == MOST_LINES_OF_A_STATEMENT || is_whole)
            break;
    }
    if (after)
        *after = place;
    return intern(whole->str);
}

trace_place trace_enclosing_statement(const trace *run, trace_place start) {
    size_t depth = strspn(trace_source_line(run, start), " ");
    while (--start.line > 0) {
        const char *text = trace_source_line(run, start);
        size_t indent = strspn(text, " ");
        if (!text[indent] || indent >= depth || strchr("{#/*", text[indent]))
            continue;
        if (g_regex_match_simple("^ *(} *)?(if|else|for|while|do|EACH_\\w+)\\b", text, 0, 0))
            return start;
        break;
    }
    return (trace_place){start.file, 0};
}

const char *trace_function_around(const trace *run, trace_place place) {
    for (const char *text; (text = trace_source_line(run, place)); place.line--) {
        g_auto(GStrv) parts = g_regex_split_simple("^\\w[^(]*?(\\w+) *\\(", text, 0, 0);
        if (g_strv_length(parts) > 1)
            return intern(parts[1]);
    }
    return NULL;
}

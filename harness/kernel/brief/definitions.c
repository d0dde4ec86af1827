// The templates are formatted by clang-format, so a definition's lines tell where it ends.
#include "harness/kernel/brief/definitions.h"

#include "harness/base/child.h"
#include "harness/data/values.h"

#include <string.h>

enum { TIMEOUT_SECONDS = 20 };

const char *first_group(const char *pattern, const char *text) {
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, 0, 0);
    return g_strv_length(parts) > 1 ? intern(parts[1]) : NULL;
}

const char *replaced(const char *text, const char *pattern, const char *replacement) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *result = g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
    return intern(result);
}

const definition *definition_named(const GArray *definitions, const char *name) {
    for (unsigned i = definitions->len; i-- > 0;)
        if (strcmp(g_array_index(definitions, definition, i).name, name) == 0)
            return &g_array_index(definitions, definition, i);
    return NULL;
}

// A prototype, an enumeration or a pragma defines nothing that a slide needs.
static void add(GArray *definitions, definition own) {
    static const char *const names[] = {[DEFINES_MACRO] = "^#define (\\w+)",
                                        [DEFINES_TYPE] = "(?s)^typedef .*\\W(\\w+);[^\\n]*$",
                                        [DEFINES_FUNCTION] = "^FUNCTION [^(]*?(\\w+)\\([^;]*\\{",
                                        [DEFINES_KERNEL] =
                                            "^(?:KERNEL void |STEP\\(|JOB_KERNEL\\()(\\w+)"};
    for (own.kind = 0; own.kind < SF_COUNT(names); own.kind++) {
        if ((own.name = first_group(names[own.kind], own.text))) {
            g_array_append_val(definitions, own);
            return;
        }
    }
}

static void split(char *rest, GArray *definitions) {
    g_autoptr(GString) comment = g_string_new(""), text = g_string_new("");
    const char *file = "";
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *marked = first_group("^# \\d+ \"(.*)\"", line);
        if (marked) {
            file = *marked == '<' ? "" : marked;
        } else if (!text->len && g_str_has_prefix(line, "//")) {
            g_string_append_printf(comment, "%s\n", line);
        } else if (*line) {
            bool is_first = text->len == 0;
            g_string_append_printf(text, "%s\n", line);
            if (!first_group(is_first ? "(^#|[;}]( *//.*)?$)" : "^(})", line))
                continue;
            add(definitions, (definition){.file = file, intern(comment->str), intern(text->str)});
            g_string_truncate(comment, 0);
            g_string_truncate(text, 0);
        }
    }
}

// The preprocessor joins a macro's lines, which makes a helper's loop hard to read.
static void restore_lines(const char *source, definition *own) {
    if (own->kind != DEFINES_MACRO || !strstr(own->file, "common/"))
        return;
    g_auto(GStrv) parts =
        g_regex_split_simple(intern_format("^(#define %s\\b(?:.*\\\\\n)*.*\n)", own->name), source,
                             G_REGEX_MULTILINE, 0);
    if (g_strv_length(parts) == 3 && strchr(parts[1], '{'))
        own->text = intern(parts[1]);
}

sf_status definitions_read(const char *source, GArray *definitions) {
    const char *const arguments[] = {"-undef",
                                     "-nostdinc",
                                     "-fdirectives-only",
                                     "-Dcl_khr_fp64",
                                     strstr(source, "__global__") ? "-D__CUDA_ARCH__=900" : NULL,
                                     NULL};
    g_auto(child_result) result = {0};
    sf_status status =
        run_child(&(child_request){arguments, NULL, TIMEOUT_SECONDS,
                                   replaced(source, "^#include .*", ""), .program = "cpp"},
                  &result);
    if (status == SF_UNSUPPORTED)
        return sf_fail(status, "--brief needs the C preprocessor (package cpp)");
    SF_TRY(status);
    if (result.ending.how != PROCESS_EXITED || result.ending.code != 0)
        return sf_fail(SF_DEVICE_ERROR, "--brief needs GNU's cpp, and this one failed: %.200s",
                       result.err);
    split(result.out, definitions);
    for (unsigned i = 0; i < definitions->len; i++)
        restore_lines(source, &g_array_index(definitions, definition, i));
    return SF_OK;
}

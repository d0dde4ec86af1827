#include "harness/kernel/source/cuda_source.h"

#include "harness/data/values.h"
#include "harness/kernel/source/declarations.h"
#include "harness/kernel/source/guesses.h"
#include "harness/kernel/source/launches.h"
#include "harness/kernel/source/slice.h"
#include "kernels/runtime/plain_kernel.h"
#include "kernels/runtime/sim/tools.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PREPROCESSED_BYTES = 16 << 20 };

// Without g++, the text stays as it is, which serves unless macros hide its declarations.
static sf_status preprocess(const char *text, char **plain) {
    const char *const arguments[] = {sf_sim_compiler(),
                                     "-E",
                                     "-w",
                                     "-std=c++17",
                                     "-nostdinc",
                                     "-D__CUDACC__",
                                     "-D__NVCC__",
                                     "-D__CUDA_ARCH__=900",
                                     "-D__CUDACC_VER_MAJOR__=13",
                                     "-D__CUDACC_VER_MINOR__=0",
                                     "-DCUDART_VERSION=13000",
                                     "-DCUDA_VERSION=13000",
                                     "-xc++",
                                     "-",
                                     NULL};
    g_autofree char *named = g_strconcat("#line 1 \"" SF_PLAIN_FILE "\"\n", text, NULL);
    sf_image made;
    sf_status status =
        sf_sim_run_tool(arguments, (sf_image){named, strlen(named)}, (sf_image){0}, &made);
    g_autofree char *output = made.bytes;
    if (status != SF_OK && status != SF_UNSUPPORTED)
        return status;
    if (made.size > MOST_PREPROCESSED_BYTES)
        return sf_fail(SF_INVALID, "its macros expand to more than 16 MiB");
    g_autoptr(GRegex) marks = g_regex_new("(?m)^# (?:0|(\\d+)) \".*$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) empty = g_regex_new("(?m)^#line $", G_REGEX_RAW, 0, NULL);
    g_autofree char *marked =
        g_regex_replace(marks, output ? output : text, -1, 0, "#line \\1", 0, NULL);
    *plain = g_regex_replace_literal(empty, marked, -1, 0, "", 0, NULL);
    return SF_OK;
}

// Of overloads, it takes the first.
static sf_status choose(const GArray *declarations, const char *wanted, kernel_text *kernel,
                        const declaration **chosen) {
    g_autoptr(GString) names = g_string_new("");
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    const char *bare = intern_format("%.*s", (int)strcspn(wanted, "< "), wanted);
    const char *ending = intern_format("::%s", bare);
    FOR_EACH (const declaration, own, declarations) {
        if (!is_primary_kernel(own) || !g_hash_table_add(listed, (void *)full_name(own)))
            continue;
        g_string_append_printf(names, "%s%s", names->len ? ";" : "", full_name(own));
        if (full_name(own) == bare ||
            (!*chosen && (!*bare || g_str_has_suffix(full_name(own), ending))))
            *chosen = own;
    }
    kernel->all_names = intern(names->str);
    if (!names->len)
        return sf_fail(SF_INVALID, "the file has no kernel");
    if (!*chosen)
        return sf_fail(SF_INVALID, "the file has no kernel '%s', only %s", wanted, names->str);
    return SF_OK;
}

static const char *argument_for(const list_item *item, const cuda_request *request,
                                bool has_named_size, kernel_text *kernel) {
    const char *name = item->name ? token_text(item->name) : "";
    const char *usual = item->default_value ? text_between(item->default_value, item->last) : NULL;
    if (token_is_among(item->first, "typename class")) {
        if (usual && item->first[-1].start[0] != '<')
            return usual;
        return names_an_index(name) ? "int" : request->type;
    }
    if (token_is(item->first + token_is(item->first, "const"), "bool"))
        return usual ? usual : "false";
    if (names_a_group_size(name) ||
        (!usual && !guessed_count(name) && !has_named_size && !kernel->takes_group_size)) {
        kernel->takes_group_size = true;
        return intern_format("%u", request->group_size);
    }
    return usual ? usual : guessed_count(name) ? guessed_count(name) : "4";
}

// A default value may name other parameters, so the compiler is left to fill in the last ones.
static void instantiate(const declaration *chosen, const cuda_request *request,
                        kernel_text *kernel) {
    const char *given = strchr(request->wanted, '<');
    kernel->instance = intern_format("%s%s", kernel->name, given ? given : "");
    kernel->takes_group_size = given && strstr(given, "GROUP_SIZE");
    if (given || !chosen->template_list)
        return;
    g_autoptr(GArray) items = items_of_list(chosen->template_list);
    g_autoptr(GString) arguments = g_string_new("");
    bool has_named_size = false;
    size_t needed = 0;
    FOR_EACH (const list_item, item, items)
        has_named_size |= item->name && names_a_group_size(token_text(item->name));
    FOR_EACH (const list_item, item, items) {
        const char *value = argument_for(item, request, has_named_size, kernel);
        g_string_append_printf(arguments, "%s%s", arguments->len ? ", " : "", value);
        if (!item->default_value || value != text_between(item->default_value, item->last))
            needed = arguments->len;
    }
    kernel->instance = intern_format("%s<%.*s>", kernel->name, (int)needed, arguments->str);
    kernel->has_guessed_arguments = true;
}

static void read_head(const declaration *chosen, kernel_text *kernel) {
    g_autoptr(GArray) items = items_of_list(chosen->parameters);
    kernel->name = full_name(chosen);
    kernel->parameter_names = "";
    FOR_EACH (const list_item, item, items) {
        kernel->parameter_names = intern_format("%.400s%.48s;", kernel->parameter_names,
                                                item->name ? token_text(item->name) : "_");
        for (const token *word = item->first; word < item->last; word++)
            kernel->takes_our_type |= token_is(word, "T") && !chosen->template_list;
    }
    for (const token *word = chosen->first; word < chosen->parameters; word++)
        if (token_is(word, "__launch_bounds__") && token_is(word + 1, "(") &&
            word[2].kind == TOKEN_NUMBER && token_is_among(word + 3, ", )"))
            kernel->most_threads = (unsigned)strtoul(word[2].start, NULL, 0);
}

sf_status cuda_kernel_extract(const cuda_request *request, kernel_text *kernel) {
    *kernel = (kernel_text){.all_names = ""};
    g_autofree char *text = NULL;
    SF_TRY(preprocess(request->text, &text));
    g_autoptr(GArray) tokens = tokens_of(text, false);
    g_autoptr(GArray) declarations = declarations_of(tokens);
    const declaration *chosen = NULL;
    SF_TRY(choose(declarations, request->wanted, kernel, &chosen));
    read_head(chosen, kernel);
    kernel->launched = launches_of(tokens, token_text(chosen->function_name));
    instantiate(chosen, request, kernel);
    slice_out(declarations, chosen, text, request, kernel);
    return SF_OK;
}

#include "harness/kernel/source/cuda_source.h"

#include "harness/data/values.h"
#include "harness/kernel/source/declarations.h"
#include "harness/kernel/source/guesses.h"
#include "kernels/runtime/sim/sim.h"
#include "kernels/runtime/sim/tools.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PREPROCESSED_BYTES = 16 << 20 };

// The headers come back for the names that the kernel uses, as the C++ library is slow to compile.
static const struct {
    const char *names, *headers;
    bool is_standard; // so its names follow std::, or a directive that makes that needless
} libraries[] = {
    {"cooperative_groups",
     "cooperative_groups.h cooperative_groups/reduce.h cooperative_groups/scan.h", false},
    {"atomic atomic_ref atomic_thread_fence", "cuda/atomic", false},
    {"cuda", "cuda/std/limits", false},
    {"cub", "cub/block/block_load.cuh cub/block/block_reduce.cuh cub/warp/warp_reduce.cuh", false},
    {"half __half half2 __half2", "cuda_fp16.h", false},
    {"CUDART_INF_F CUDART_INF CUDART_NAN_F CUDART_NAN", "math_constants.h", false},
    {"std numeric_limits", "cstddef cstdint limits type_traits", true},
    {"min max swap copy copy_n fill fill_n move forward pair", "algorithm", true},
    {"abs fabs fmin fmax fma sqrt pow log2 ceil floor isnan isinf", "cmath", true},
    {"plus less greater", "functional", true},
    {"memcpy memset", "cstring", true},
    {"array", "array", true},
    {"printf", "cstdio", true},
};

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

static bool is_primary_kernel(const declaration *own) {
    bool is_specialization = own->template_list && token_is(own->template_list + 1, ">");
    return own->kind == DECLARES_KERNEL && own->has_body && !is_specialization;
}

static const char *full_name(const declaration *own) {
    return intern_format("%s%s", own->scope, token_text(own->function_name));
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

typedef struct {
    const GArray *declarations;
    GHashTable *declarers; // for each name, the device code that declares it
    GHashTable *words;     // that the kept declarations use
    GHashTable *standard;  // those of them that follow std::
    GHashTable *kept;
    GQueue unread;
    bool has_own_t; // as a template's parameter
} closure;

static void keep(closure *job, const declaration *own) {
    if (g_hash_table_add(job->kept, (void *)own))
        g_queue_push_tail(&job->unread, (void *)own);
}

static void use_words(closure *job, const token *first, const token *last) {
    for (const token *word = first; word <= last; word++) {
        if (word->kind != TOKEN_WORD || (token_is(word, "std") && token_is(word - 1, "::")))
            continue;
        const char *name = token_text(word);
        job->has_own_t |= token_is(word, "T") && token_is_among(word - 1, "class typename");
        if (token_is_among(word, "std numeric_limits") !=
                (token_is(word - 1, "::") && token_is(word - 2, "std")) &&
            !(token_is(word - 1, "::") && token_is(word - 3, "::")))
            g_hash_table_add(job->standard, (void *)name);
        if (!g_hash_table_add(job->words, (void *)name))
            continue;
        for (GSList *link = g_hash_table_lookup(job->declarers, name); link; link = link->next)
            keep(job, link->data);
    }
}

static bool opens_namespace(const closure *job, const token *name) {
    FOR_EACH (const declaration, own, job->declarations)
        if (own->kind == DECLARES_SCOPE && g_ptr_array_find(own->names, token_text(name), NULL))
            return true;
    return token_is_among(name, "cooperative_groups cub cuda");
}

static bool is_directive(const declaration *own) {
    return token_is(own->first, "using") && token_is(own->first + 1, "namespace");
}

static void close_over(closure *job, const declaration *chosen, const char *instance) {
    FOR_EACH (const declaration, own, job->declarations) {
        bool specializes_it = own->kind == DECLARES_KERNEL && own->has_body &&
                              !is_primary_kernel(own) && full_name(own) == full_name(chosen);
        if (own == chosen || specializes_it ||
            (is_directive(own) && opens_namespace(job, own->last - 1)))
            keep(job, own);
        for (unsigned i = 0;
             own->kind == DECLARES_DEVICE_CODE && !is_directive(own) && i < own->names->len; i++) {
            GSList *others = g_hash_table_lookup(job->declarers, own->names->pdata[i]);
            g_hash_table_steal(job->declarers, own->names->pdata[i]);
            g_hash_table_insert(job->declarers, own->names->pdata[i],
                                g_slist_prepend(others, (void *)own));
        }
    }
    g_autoptr(GArray) arguments = tokens_of(instance, false);
    use_words(job, first_token(arguments),
              first_token(arguments) + arguments->len - 2 * TOKEN_MARGIN);
    for (const declaration *own; (own = g_queue_pop_head(&job->unread));)
        use_words(job, own->first, own->last);
    FOR_EACH (const declaration, own, job->declarations)
        if (own->kind == DECLARES_SCOPE || (is_directive(own) && token_is(own->last - 1, "std") &&
                                            g_hash_table_size(job->standard)))
            g_hash_table_add(job->kept, (void *)own);
}

static void add_headers(const closure *job, GString *text) {
    for (size_t i = 0; i < SF_COUNT(libraries); i++) {
        g_auto(GStrv) names = g_strsplit(libraries[i].names, " ", 0);
        g_auto(GStrv) headers = g_strsplit(libraries[i].headers, " ", 0);
        bool is_used = false;
        for (char **name = names; *name; name++)
            is_used |= g_hash_table_contains(libraries[i].is_standard ? job->standard : job->words,
                                             intern(*name));
        for (char **header = headers; is_used && *header; header++)
            g_string_append_printf(text, "#include <%s>\n", *header);
    }
}

// Only where the file has no use of its own for the name.
static void add_types(const closure *job, GString *text) {
    static const struct {
        const char *name, *type;
    } types[] = {
        {"int8_t", "signed char"},
        {"uint8_t", "unsigned char"},
        {"int16_t", "short"},
        {"uint16_t", "unsigned short"},
        {"int32_t", "int"},
        {"uint32_t", "unsigned"},
        {"int64_t", "SYNCFOLD_LONG"},
        {"uint64_t", "unsigned SYNCFOLD_LONG"},
        {"uintptr_t", "unsigned SYNCFOLD_LONG"},
        {"ptrdiff_t", "long"},
        {"ssize_t", "long"},
        {"uint", "unsigned"},
        {"ushort", "unsigned short"},
        {"ulong", "unsigned long"},
        {"half", "__half"},
        {"half2", "__half2"},
    };
    for (size_t i = 0; i < SF_COUNT(types); i++)
        if (g_hash_table_contains(job->words, intern(types[i].name)) &&
            !g_hash_table_contains(job->declarers, intern(types[i].name)))
            g_string_append_printf(text, "typedef %s %s;\n", types[i].type, types[i].name);
}

// Their _sync forms, among the lanes that are active, are the nearest that a present GPU has.
static bool add_old_calls(const closure *job, GString *text) {
    static const char *const names[] = {"__shfl",   "__shfl_up", "__shfl_down", "__shfl_xor",
                                        "__ballot", "__any",     "__all"};
    size_t length = text->len;
    for (size_t i = 0; i < SF_COUNT(names); i++)
        if (g_hash_table_contains(job->words, intern(names[i])))
            g_string_append_printf(
                text,
                "template <class... All> __device__ __forceinline__ auto %1$s(All... all) "
                "{ return %1$s_sync(__activemask(), all...); }\n",
                names[i]);
    return text->len > length;
}

// Blanks take the place of what is not kept, so that no line moves.
static void blank_out(const closure *job, char *text) {
    FOR_EACH (const declaration, own, job->declarations) {
        if (g_hash_table_contains(job->kept, own))
            continue;
        char *end = text + (own->last->start - text) + own->last->length;
        for (char *letter = text + (own->first->start - text); letter < end; letter++)
            if (g_str_has_prefix(letter, "\n#line "))
                letter += strcspn(letter + 1, "\n");
            else if (*letter != '\n')
                *letter = ' ';
    }
}

static void release_list(void *list) { g_slist_free(list); }

// This spoils the text, and the tokens with it.
static void slice(const GArray *declarations, const declaration *chosen, char *text,
                  const cuda_request *request, kernel_text *kernel) {
    g_autoptr(GHashTable) declarers = g_hash_table_new_full(NULL, NULL, NULL, release_list);
    g_autoptr(GHashTable) words = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) standard = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
    closure job = {declarations, declarers, words, standard, .kept = kept};
    close_over(&job, chosen, kernel->instance);
    g_autoptr(GString) whole = g_string_new("");
    add_headers(&job, whole);
    kernel->includes = intern(whole->str);
    add_types(&job, g_string_truncate(whole, 0));
    kernel->has_old_calls = add_old_calls(&job, whole);
    kernel->takes_our_type &= !g_hash_table_contains(declarers, intern("T"));
    // It is no macro, as templates name their own parameter T.
    if (!g_hash_table_contains(declarers, intern("T")) &&
        (kernel->takes_our_type || strchr(request->wanted, '<') ||
         (g_hash_table_contains(words, intern("T")) && !job.has_own_t)))
        g_string_append_printf(whole, "typedef %s T;\n", request->type);
    blank_out(&job, text);
    g_string_append(whole, text);
    if (strstr(request->wanted, "GROUP_SIZE"))
        g_string_append_printf(whole, "\n#define GROUP_SIZE %u\n", request->group_size);
    kernel->text = intern(whole->str);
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

static unsigned agreed(unsigned so_far, const token *first, const token *last, bool is_first) {
    unsigned number =
        first == last && first->kind == TOKEN_NUMBER ? (unsigned)strtoul(first->start, NULL, 0) : 0;
    return is_first || number == so_far ? number : 0;
}

static void read_launches(const GArray *tokens, const declaration *chosen, kernel_text *kernel) {
    const char *name = token_text(chosen->function_name);
    bool is_first = true;
    for (const token *word = first_token(tokens); word->kind != TOKEN_END; word++) {
        if (!token_is(word, name) || !token_is(word + 1, "<"))
            continue;
        const token *sign = token_is(word + 2, "<") ? word + 1 : closing_token(word + 1) + 1;
        if (!token_is(sign, "<") || !token_is(sign + 1, "<") || !token_is(sign + 2, "<"))
            continue;
        g_autoptr(GArray) items = items_of_list(sign + 2);
        const list_item *given = (const list_item *)items->data;
        if (items->len < 2)
            continue;
        kernel->launched.groups =
            agreed(kernel->launched.groups, given[0].first, given[0].last, is_first);
        kernel->launched.group_size =
            agreed(kernel->launched.group_size, given[1].first, given[1].last, is_first);
        is_first = false;
    }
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
    read_launches(tokens, chosen, kernel);
    instantiate(chosen, request, kernel);
    slice(declarations, chosen, text, request, kernel);
    return SF_OK;
}

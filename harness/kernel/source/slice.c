#include "harness/kernel/source/slice.h"

#include "harness/data/values.h"
#include "kernels/runtime/status.h"

#include <string.h>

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

void slice_out(const GArray *declarations, const declaration *chosen, char *text,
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

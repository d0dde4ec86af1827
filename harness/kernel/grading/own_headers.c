#include "harness/kernel/grading/own_headers.h"

#include "harness/base/support.h"
#include "harness/data/values.h"
#include "harness/kernel/source/includes.h"

#include <stdlib.h>

enum { MOST_HEADERS = 64 };

typedef struct {
    const char *folder;
    bool is_shared;
    const char *const *open_folders;
    GPtrArray *files; // interned: the submission, and then its headers
    const char *withheld;
} header_search;

bool lies_in(const char *path, const char *folder) {
    g_autofree char *inner = realpath(path, NULL), *outer = realpath(folder, NULL);
    return inner && outer && g_str_has_prefix(inner, outer) &&
           (!outer[1] || inner[strlen(outer)] == '/');
}

// A link with a header's name may lead to a solution.
static bool is_header(const char *path) {
    g_autofree char *real = realpath(path, NULL);
    return real && g_regex_match_simple("\\.(h|hh|hpp|hxx|cuh|clh|inc|inl)$", real,
                                        G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static void consider(header_search *search, const char *name, const char *from) {
    const char *path = *name == '/' ? intern(name) : intern_format("%s/%s", from, name);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || g_ptr_array_find(search->files, path, NULL))
        return;
    for (const char *const *open = search->open_folders; *open; open++)
        if (lies_in(path, *open))
            return;
    if (!search->is_shared && is_header(path) && lies_in(path, search->folder) &&
        search->files->len <= MOST_HEADERS)
        g_ptr_array_add(search->files, (void *)path);
    else if (!search->withheld)
        search->withheld = intern_format(
            "It includes %s, which the sandbox hides; -I FOLDER shows a folder of headers.",
            printable_line(name));
}

// An include that this misses, such as one through a macro, merely stays hidden.
static void scan(header_search *search, const char *path) {
    const char *text;
    if (read_source(path, &text) != SF_OK)
        return;
    g_autofree char *from = g_path_get_dirname(path);
    g_auto(GStrv) parts =
        g_regex_split_simple("#[ \t]*include[ \t]*[\"<]([^\">\n]{1,255})", text, G_REGEX_RAW, 0);
    for (size_t i = 1, count = g_strv_length(parts); i < count; i += 2)
        consider(search, parts[i], from);
}

const char *add_own_headers(const char *path, bool is_shared, const char *const *open_folders,
                            GStrvBuilder *shown) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_add(files, (void *)intern(path));
    header_search search = {folder, is_shared, open_folders, .files = files};
    for (unsigned i = 0; i < files->len; i++) {
        scan(&search, files->pdata[i]);
        if (i)
            g_strv_builder_add(shown, files->pdata[i]);
    }
    return search.withheld;
}

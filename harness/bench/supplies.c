#include "harness/bench/supplies.h"

#include "harness/base/endings.h"
#include "harness/base/support.h"
#include "harness/bench/job.h"
#include "kernels/runtime/memory_limits.h"
#include "kernels/runtime/team.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_ARRAYS = 8, MOST_FILES = 8 };

static struct {
    void *memory;
    uint64_t bytes;
} arrays[MOST_ARRAYS];
static size_t arrays_in_use;

static char *folder;
static const char *files[MOST_FILES];
static size_t file_count;

static void free_arrays_from(size_t first) {
    for (size_t i = first; i < MOST_ARRAYS; i++) {
        g_clear_pointer(&arrays[i].memory, free);
        arrays[i].bytes = 0;
    }
}

// Or starting a command would copy these page tables, and be timed with it. Only an array that is
// too large to share its pages with the heap may go missing in a child.
static void keep_from_children(char *memory, uint64_t bytes) {
    enum { MAPPED_ALONE_BYTES = 64 << 20, PAGES = 64 << 10 };
    if (bytes >= MAPPED_ALONE_BYTES)
        madvise(memory + (0 - (uintptr_t)memory) % PAGES, (bytes / PAGES - 1) * PAGES,
                MADV_DONTFORK);
}

sf_status bench_allocate(bench_array *array, sf_type type, uint64_t count) {
    g_assert(arrays_in_use < MOST_ARRAYS);
    uint64_t bytes = MAX(count, 1) * sf_type_bytes(type);
    if (arrays[arrays_in_use].bytes < bytes) {
        free_arrays_from(arrays_in_use);
        // A peer may want as much again.
        if (bytes > MIN(sf_memory_limits().left, sf_host_topology()->memory_bytes / 2) / 2)
            return sf_fail(SF_NO_MEMORY, "beyond memory");
        arrays[arrays_in_use].memory = reallocate(NULL, bytes);
        arrays[arrays_in_use].bytes = bytes;
        keep_from_children(arrays[arrays_in_use].memory, bytes);
    }
    *array = (bench_array){arrays[arrays_in_use++].memory, type, count};
    return SF_OK;
}

const char *bench_file(const char *name) {
    const char *path = intern_format("%s/%s", folder, name);
    for (size_t i = 0; i < file_count; i++)
        if (files[i] == path)
            return path;
    g_assert(file_count < MOST_FILES);
    return files[file_count++] = path;
}

static void remove_files(void) {
    while (file_count > 0)
        unlink(files[--file_count]);
}

static void remove_folder(void) {
    remove_files();
    rmdir(folder);
}

sf_status open_supplies(void) {
    g_autoptr(GError) error = NULL;
    if (!(folder = g_dir_make_tmp("syncfold-bench-XXXXXX", &error)))
        return sf_fail(SF_INVALID, "%s; TMPDIR names another folder", error->message);
    set_clean_up(remove_folder);
    return SF_OK;
}

void take_supplies_back(void) {
    arrays_in_use = 0;
    remove_files();
}

void close_supplies(void) {
    if (folder)
        remove_folder();
    set_clean_up(NULL);
    g_clear_pointer(&folder, g_free);
    free_arrays_from(0);
}

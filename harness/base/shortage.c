#include "harness/base/shortage.h"

#include "harness/base/numbers.h"
#include "harness/base/support.h"
#include "kernels/runtime/draft.h"
#include "kernels/runtime/memory_limits.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/resource.h>

// PoCL writes a megabyte to compile the smallest kernel, and its compiler maps hundreds.
enum { COMPILER_DISK_BYTES = 4 << 20, COMPILER_MEMORY_BYTES = 512 << 20 };

// Trying finds a quota and `ulimit -f` as well. A folder that is yet to be made gets its parent's
// answer.
static int lack_of_room(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "room", NULL);
    g_autofree char *parent = g_path_get_dirname(folder);
    sf_draft draft;
    int cause = sf_draft_open(path, &draft)
                    ? posix_fallocate(fileno(draft.file), 0, COMPILER_DISK_BYTES)
                    : errno;
    sf_draft_discard(&draft);
    if (cause == ENOENT && !g_str_equal(parent, folder))
        return lack_of_room(parent);
    return cause == ENOSPC || cause == EDQUOT || cause == EFBIG ? cause : 0;
}

const char *disk_shortage(void) {
    static char text[PATH_MAX + 100];
    g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "pocl", NULL);
    const char *chosen = g_getenv("POCL_CACHE_DIR");
    const char *const folders[] = {chosen && *chosen ? chosen : usual, g_get_tmp_dir()};
    const char *const roles[] = {"the cache", "the temporary folder"};
    for (size_t i = 0; i < SF_COUNT(folders); i++) {
        int cause = lack_of_room(folders[i]);
        if (cause) {
            snprintf(text, sizeof text, "%s %s has no room to compile in: %s", roles[i], folders[i],
                     strerror(cause));
            return text;
        }
    }
    return NULL;
}

const char *memory_ulimit(void) {
    static char text[100];
    struct rlimit addresses, data;
    if (getrlimit(RLIMIT_AS, &addresses) != 0 || getrlimit(RLIMIT_DATA, &data) != 0 ||
        MIN(addresses.rlim_cur, data.rlim_cur) == RLIM_INFINITY)
        return NULL;
    snprintf(text, sizeof text, "ulimit -%c limits memory to %s",
             data.rlim_cur < addresses.rlim_cur ? 'd' : 'v',
             bytes_text((double)MIN(addresses.rlim_cur, data.rlim_cur)).text);
    return text;
}

bool is_near_memory_ulimit(double bytes) {
    return memory_ulimit() && bytes + COMPILER_MEMORY_BYTES > (double)sf_memory_limits().left;
}

void note_runtime_failure(const char *message) {
    const char *cause = disk_shortage();
    if (!cause)
        cause = memory_ulimit();
    if (cause && !strstr(message, cause))
        note("%s; %s", message, cause);
    else
        note("%s", message);
}

#include "kernels/runtime/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Atomic(const char *) latest_name;

static bool name_beside(const char *path, const char *name, char joined[PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    errno = ENAMETOOLONG;
    return snprintf(joined, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name) <
           PATH_MAX;
}

static int link_or_create(int nameless, const char *name) {
    if (nameless < 0)
        return open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    char source[32];
    snprintf(source, sizeof source, "/proc/self/fd/%d", nameless);
    return linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0 ? nameless : -1;
}

// Gives a name that no other file has to the file `nameless`, or with -1 to a new one.
static int take_free_name(sf_draft *draft, int nameless) {
    int descriptor;
    unsigned attempt = 0;
    do {
        char name[48];
        snprintf(name, sizeof name, ".syncfold-%d-%u.part", (int)getpid(), attempt++);
        descriptor = name_beside(draft->path, name, draft->name)
                         ? link_or_create(nameless, draft->name)
                         : -1;
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0)
        draft->name[0] = '\0';
    else
        atomic_store(&latest_name, draft->name);
    return descriptor;
}

static void forget_name(sf_draft *draft) {
    const char *own = draft->name;
    atomic_compare_exchange_strong(&latest_name, &own, NULL);
    draft->name[0] = '\0';
}

bool sf_draft_open(const char *path, sf_draft *draft) {
    *draft = (sf_draft){0};
    if (!realpath(path, draft->path) && snprintf(draft->path, PATH_MAX, "%s", path) >= PATH_MAX)
        return false;
    char folder[PATH_MAX];
    int descriptor = -1;
    if (access("/proc/self/fd", X_OK) == 0 && name_beside(draft->path, ".", folder))
        descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        descriptor = take_free_name(draft, -1);
    if (descriptor < 0)
        return false;
    struct stat earlier;
    if (stat(path, &earlier) == 0)
        fchmod(descriptor, earlier.st_mode & 0777);
    draft->file = fdopen(descriptor, "w");
    if (!draft->file) {
        close(descriptor);
        sf_draft_discard(draft);
    }
    return draft->file;
}

bool sf_draft_keep(sf_draft *draft) {
    int descriptor = fileno(draft->file);
    // Waiting for the disk pays only where a power cut could cost an earlier file.
    bool is_whole = fflush(draft->file) == 0 && !ferror(draft->file) &&
                    (access(draft->path, F_OK) != 0 || fsync(descriptor) == 0) &&
                    (draft->name[0] || take_free_name(draft, descriptor) >= 0);
    if (is_whole) {
        is_whole = fclose(draft->file) == 0 && rename(draft->name, draft->path) == 0;
        draft->file = NULL;
    }
    if (is_whole)
        forget_name(draft);
    else
        sf_draft_discard(draft);
    return is_whole;
}

void sf_draft_discard(sf_draft *draft) {
    int cause = errno;
    if (draft->file)
        fclose(draft->file);
    draft->file = NULL;
    if (draft->name[0])
        unlink(draft->name);
    forget_name(draft);
    errno = cause;
}

void sf_draft_remove_latest(void) {
    const char *name = atomic_load(&latest_name);
    if (name)
        unlink(name);
}

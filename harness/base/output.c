#include "harness/base/output.h"

#include "harness/base/support.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static sf_status cannot_write(const output *target) {
    return sf_fail(SF_INVALID, "cannot write %s: %s", target->path, strerror(errno));
}

static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
static void (*earlier_handlers[SF_COUNT(endings)])(int);
static const char *volatile open_draft;

static void remove_draft_and_end(int signal_number) {
    unlink(open_draft);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void guard_draft(const char *draft) {
    open_draft = draft;
    for (size_t i = 0; i < SF_COUNT(endings); i++)
        if ((earlier_handlers[i] = signal(endings[i], remove_draft_and_end)) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}

static void stop_guarding(void) {
    for (size_t i = 0; i < SF_COUNT(endings); i++)
        signal(endings[i], earlier_handlers[i]);
}

// As with /dev/stdout, where the shell may have opened a file to append to.
static bool is_open_as(const struct stat *facts, int descriptor) {
    struct stat open;
    return fstat(descriptor, &open) == 0 && open.st_dev == facts->st_dev &&
           open.st_ino == facts->st_ino;
}

sf_status output_begin(const char *path, output *target) {
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    // A link to a file stays a link.
    char *resolved = exists ? realpath(path, NULL) : NULL;
    *target = (output){.path = resolved ? resolved : format_text("%s", path)};
    errno = ENOENT; // for a link to nowhere
    if (exists ? access(path, W_OK) != 0 : lstat(path, &facts) == 0)
        return cannot_write(target);
    if (exists && (!S_ISREG(facts.st_mode) || is_open_as(&facts, STDOUT_FILENO) ||
                   is_open_as(&facts, STDERR_FILENO))) {
        target->file = fopen(path, "a");
    } else {
        target->draft = format_text("%s.%d.part", target->path, (int)getpid());
        guard_draft(target->draft);
        target->file = fopen(target->draft, "wx");
        if (target->file && exists)
            fchmod(fileno(target->file), facts.st_mode & 0777);
    }
    return target->file ? SF_OK : cannot_write(target);
}

sf_status output_end(output *target, sf_status status) {
    if (target->file) {
        bool failed = ferror(target->file);
        if ((fclose(target->file) != 0 || failed) && status == SF_OK)
            status = cannot_write(target);
        if (status == SF_OK && target->draft && rename(target->draft, target->path) != 0)
            status = cannot_write(target);
        if (status != SF_OK && target->draft)
            remove(target->draft);
    }
    if (target->draft)
        stop_guarding();
    free(target->path);
    free(target->draft);
    return status;
}

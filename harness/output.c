#include "harness/output.h"

#include "harness/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static sf_status cannot_write(const output *target) {
    return sf_fail(SF_INVALID, "cannot write %s: %s", target->path, strerror(errno));
}

sf_status output_begin(const char *path, output *target) {
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    // A link to a file stays a link.
    char *resolved = exists ? realpath(path, NULL) : NULL;
    *target = (output){.path = resolved ? resolved : format_text("%s", path)};
    if (exists && access(path, W_OK) != 0)
        return cannot_write(target);
    if (!exists || S_ISREG(facts.st_mode))
        target->draft = format_text("%s.%d.part", target->path, (int)getpid());
    target->file = target->draft ? fopen(target->draft, "wx") : fopen(path, "w");
    if (target->file && target->draft && exists)
        fchmod(fileno(target->file), facts.st_mode & 0777);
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
    free(target->path);
    free(target->draft);
    return status;
}

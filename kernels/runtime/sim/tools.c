#include "kernels/runtime/sim/tools.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST, MADE, MESSAGES, SECOND, FILES };

const char *sf_sim_compiler(void) {
    const char *chosen = getenv("SYNCFOLD_CXX");
    return chosen && *chosen ? chosen : "g++";
}

bool sf_sim_find_tool(const char *program, char *path) {
    char own[PATH_MAX];
    path = path ? path : own;
    const char *folder = strchr(program, '/') ? "" : getenv("PATH");
    while (folder) {
        int length = (int)strcspn(folder, ":");
        snprintf(path, PATH_MAX, "%.*s%s%s", length, folder, length ? "/" : "", program);
        if (access(path, X_OK) == 0)
            return true;
        folder = folder[length] ? folder + length + 1 : NULL;
    }
    return false;
}

int sf_sim_memory_file(sf_image content) {
    int low = memfd_create("syncfold", MFD_CLOEXEC);
    // Above the numbers that a tool gets, so that handing one over closes no other.
    int file = low < 0 ? low : fcntl(low, F_DUPFD_CLOEXEC, FILES + 1);
    close(low);
    if (file >= 0 && content.size &&
        pwrite(file, content.bytes, content.size, 0) != (ssize_t)content.size) {
        close(file);
        return -1;
    }
    return file;
}

static bool read_whole(int file, sf_image *image) {
    off_t size = lseek(file, 0, SEEK_END);
    *image = (sf_image){size < 0 ? NULL : calloc((size_t)size + 1, 1), (size_t)size};
    return image->bytes && pread(file, image->bytes, image->size, 0) == size;
}

// The caller's locale would translate the messages that are read here.
static int start(const char *const *arguments, const int files[FILES], pid_t *process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < FILES; i++)
        posix_spawn_file_actions_adddup2(&actions, files[i], i);
    posix_spawn_file_actions_adddup2(&actions, files[MADE], FILES);
    size_t count = 0;
    while (environ[count])
        count++;
    char *variables[count + 2];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "LC_ALL=", strlen("LC_ALL=")) != 0)
            variables[kept++] = environ[i];
    variables[kept] = "LC_ALL=C";
    variables[kept + 1] = NULL;
    int error =
        posix_spawnp(process, arguments[0], &actions, NULL, (char *const *)arguments, variables);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static sf_status run(const char *const *arguments, const int files[FILES], sf_image *made) {
    for (int i = 0; i < FILES; i++)
        if (files[i] < 0)
            return sf_fail(SF_NO_MEMORY, "no room for the files of %s: %s", arguments[0],
                           strerror(errno));
    pid_t process;
    int error = start(arguments, files, &process);
    if (error)
        return sf_fail(SF_UNSUPPORTED, "the simulated GPU cannot start %s: %s", arguments[0],
                       strerror(error));
    int ending = 0;
    while (waitpid(process, &ending, 0) < 0 && errno == EINTR)
        continue;
    if (!read_whole(files[ending ? MESSAGES : MADE], made))
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    return ending ? sf_fail(SF_DEVICE_ERROR, "%s failed: %s", arguments[0], made->bytes) : SF_OK;
}

sf_status sf_sim_run_tool(const char *const *arguments, sf_image first, sf_image second,
                          sf_image *made) {
    const int files[FILES] = {sf_sim_memory_file(first), sf_sim_memory_file((sf_image){0}),
                              sf_sim_memory_file((sf_image){0}), sf_sim_memory_file(second)};
    *made = (sf_image){0};
    sf_status status = run(arguments, files, made);
    for (int i = 0; i < FILES; i++)
        close(files[i]);
    return status;
}

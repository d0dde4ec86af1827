#include "harness/base/child.h"

#include "harness/base/support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { OUT, ERR, LOG, CAPTURES, MOST_ARGUMENTS = 96, MOST_BYTES = 1 << 20, NOT_STARTED = 127 };

static size_t append(const char **words, size_t count, const char *const *more) {
    while (*more && count + 1 < MOST_ARGUMENTS)
        words[count++] = *more++;
    return count;
}

// Sealed at a fixed size, so that an endless printer fills no memory.
static int open_capture(void) {
    int file = memfd_create("capture", MFD_ALLOW_SEALING);
    if (file >= 0 && ftruncate(file, MOST_BYTES) == 0)
        fcntl(file, F_ADD_SEALS, F_SEAL_GROW);
    return file;
}

static char *take_capture(int file) {
    char *text = allocate(MOST_BYTES + 1, 1);
    if (pread(file, text, MOST_BYTES, 0) < 0)
        text[0] = '\0';
    close(file);
    return reallocate(text, strlen(text) + 1);
}

static pid_t start(const char *const *words, const int captures[CAPTURES]) {
    pid_t process = fork();
    if (process != 0)
        return process;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(captures[OUT], STDOUT_FILENO);
    dup2(captures[ERR], STDERR_FILENO);
    execvp(words[0], (char *const *)words);
    _exit(NOT_STARTED);
}

static void await(pid_t process, double timeout_seconds, child_result *result) {
    double deadline = now_ns() + 1e9 * timeout_seconds;
    int ending = 0;
    while (waitpid(process, &ending, WNOHANG) == 0) {
        if (now_ns() > deadline) {
            kill(process, SIGKILL);
            waitpid(process, NULL, 0);
            result->ending = CHILD_TIMED_OUT;
            return;
        }
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    result->ending = WIFEXITED(ending) ? CHILD_EXITED : CHILD_CRASHED;
    result->code = WIFEXITED(ending) ? WEXITSTATUS(ending) : WTERMSIG(ending);
}

sf_status run_child(const child_request *request, child_result *result) {
    // Oclgrind opens its log by name and empties it, and stops by itself after 1000 errors.
    int captures[CAPTURES] = {open_capture(), open_capture(), memfd_create("log", 0)};
    char *self = realpath("/proc/self/exe", NULL);
    char *log = format_text("/proc/self/fd/%d", captures[LOG]);
    const char *words[MOST_ARGUMENTS] = {0};
    size_t count = 0;
    if (request->oclgrind) {
        count = append(words, count, (const char *[]){"oclgrind", "--log", log, NULL});
        count = append(words, count, request->oclgrind);
    }
    append(words, append(words, count, (const char *[]){self, NULL}), request->arguments);

    *result = (child_result){0};
    pid_t process = self ? start(words, captures) : -1;
    sf_status status =
        process < 0 ? sf_fail(SF_NO_MEMORY, "cannot start a process: %s", strerror(errno)) : SF_OK;
    if (status == SF_OK)
        await(process, request->timeout_seconds, result);
    if (request->oclgrind && result->ending == CHILD_EXITED && result->code == NOT_STARTED)
        status = sf_fail(SF_UNSUPPORTED, "Oclgrind is not installed (package oclgrind)");
    result->out = take_capture(captures[OUT]);
    result->err = take_capture(captures[ERR]);
    result->log = take_capture(captures[LOG]);
    free(self);
    free(log);
    return status;
}

void child_result_release(child_result *result) {
    free(result->out);
    free(result->err);
    free(result->log);
    *result = (child_result){0};
}

#include "harness/base/endings.h"

#include "harness/base/output.h"
#include "harness/base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char *volatile farewell;
static void (*volatile clean_up)(void);
static bool outlives_readers;

// Reading and printing still fail as on the closed ones. Only notes get a true sink, since LLVM
// ends the process if it cannot print a warning.
static void hold_closed_descriptors(void) {
    static const struct {
        const char *path;
        int mode;
    } stand_ins[] = {{"/dev/null", O_WRONLY}, {"/", O_RDONLY}, {"/dev/null", O_WRONLY}};
    for (int descriptor = 0; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open(stand_ins[descriptor].path, stand_ins[descriptor].mode);
}

void leave_nothing_behind(void) {
    process_kill_all();
    sf_draft_remove_latest();
    if (clean_up)
        clean_up();
}

void set_clean_up(void (*function)(void)) { clean_up = function; }

static void clean_up_and_end(int signal_number) {
    leave_nothing_behind();
    const char *message = farewell;
    if (message && write(STDERR_FILENO, message, strlen(message)) < 0)
        farewell = NULL;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

// Other signals wait meanwhile, or a second Ctrl-C could cut the cleaning short.
static void clean_up_at(int signal_number) {
    struct sigaction action = {.sa_handler = clean_up_and_end};
    sigfillset(&action.sa_mask);
    sigaction(signal_number, &action, NULL);
}

void guard_process(void) {
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};
    hold_closed_descriptors();
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL); // if it is ignored, no child's exit code can be had
    for (size_t i = 0; i < SF_COUNT(endings); i++) {
        struct sigaction given;
        sigaction(endings[i], NULL, &given);
        if (given.sa_handler != SIG_IGN) // as under nohup
            clean_up_at(endings[i]);
    }
}

void set_farewell(const char *message) {
    farewell = message;
    // A script's background jobs start with it ignored, and it must be able to interrupt them.
    clean_up_at(SIGINT);
}

void outlive_readers(void) {
    outlives_readers = true;
    signal(SIGPIPE, SIG_IGN);
}

sf_status check_standard_output(void) {
    int cause = flush_standard_output();
    if (!cause || (outlives_readers && (cause == EPIPE || cause == EBADF)))
        return SF_OK;
    return sf_fail(SF_INVALID, "cannot write the output: %s", strerror(cause));
}

#include "harness/base/process.h"

#include "harness/base/support.h"
#include "kernels/runtime/memory_limits.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_RUNNING = 128, POLL_MICROSECONDS = 200 };

static _Atomic pid_t running[MOST_RUNNING];

static void replace_running(pid_t from, pid_t to) {
    for (size_t i = 0; i < MOST_RUNNING; i++)
        if (atomic_compare_exchange_strong(&running[i], &(pid_t){from}, to))
            return;
}

// The system counts the processes that it kills for want of memory, under any limit.
static uint64_t memory_kills(void) { return sf_labelled_number("/proc", "vmstat", "oom_kill ", 0); }
static _Thread_local uint64_t memory_kills_before;

static void tie_to_parent(void *parent) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != *(const pid_t *)parent)
        raise(SIGKILL);
}

sf_status process_start(const char *program, const char *const *arguments,
                        const int descriptors[PROCESS_DESCRIPTORS], pid_t *process) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    // This name still leads to the same executable after a build has replaced its file.
    g_ptr_array_add(words, (void *)(program ? program : "/proc/self/exe"));
    g_ptr_array_add(words, (void *)(program ? program : "syncfold"));
    do
        g_ptr_array_add(words, (void *)*arguments);
    while (*arguments++);
    int sources[PROCESS_DESCRIPTORS], targets[PROCESS_DESCRIPTORS];
    size_t count = 0;
    for (int i = STDERR_FILENO + 1; i < PROCESS_DESCRIPTORS; i++)
        if (descriptors[i] != NO_DESCRIPTOR) {
            sources[count] = descriptors[i];
            targets[count++] = i;
        }
    memory_kills_before = memory_kills();
    pid_t parent = getpid();
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, (const char *const *)words->pdata, NULL,
            G_SPAWN_SEARCH_PATH | G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_DO_NOT_REAP_CHILD |
                G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
            tie_to_parent, &parent, descriptors[STDIN_FILENO], descriptors[STDOUT_FILENO],
            descriptors[STDERR_FILENO], sources, targets, count, process, NULL, NULL, NULL, &error))
        return g_error_matches(error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT) ||
                       g_error_matches(error, G_SPAWN_ERROR, G_SPAWN_ERROR_ACCES)
                   ? sf_fail(SF_UNSUPPORTED, "%s is not installed", (const char *)words->pdata[1])
                   : sf_fail(SF_DEVICE_ERROR, "cannot start a process: %s", error->message);
    replace_running(0, *process);
    return SF_OK;
}

// Leaves it to be collected, so that its number cannot go to another process meanwhile.
static bool has_ended(pid_t process) {
    siginfo_t facts = {0};
    return waitid(P_PID, (id_t)process, &facts, WEXITED | WNOHANG | WNOWAIT) != 0 || facts.si_pid;
}

static int kill_and_collect(pid_t process) {
    int status = 0;
    kill(-process, SIGKILL);
    replace_running(process, 0);
    waitpid(process, &status, 0);
    return status;
}

process_ending process_end(pid_t process, double patience_seconds) {
    double deadline = now_ns() + 1e9 * patience_seconds;
    while (!has_ended(process) && now_ns() < deadline)
        g_usleep(POLL_MICROSECONDS);
    bool is_late = !has_ended(process);
    int status = kill_and_collect(process);
    if (is_late)
        return (process_ending){.how = PROCESS_TIMED_OUT};
    if (WIFEXITED(status))
        return (process_ending){PROCESS_EXITED, .code = WEXITSTATUS(status)};
    return (process_ending){PROCESS_CRASHED, WTERMSIG(status),
                            WTERMSIG(status) == SIGKILL && memory_kills() > memory_kills_before};
}

const char *process_cause(process_ending ending) {
    return ending.lacked_memory ? "the system ran out of memory, and killed it"
                                : strsignal(ending.code);
}

bool process_was_stopped(process_ending ending) {
    static const int from_outside[] = {SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGXCPU, SIGXFSZ};
    for (size_t i = 0; i < SF_COUNT(from_outside); i++)
        if (ending.how == PROCESS_CRASHED && ending.code == from_outside[i])
            return true;
    return false;
}

void process_kill_all(void) {
    for (size_t i = 0; i < MOST_RUNNING; i++)
        if (running[i])
            kill_and_collect(running[i]);
}

#include "harness/sweep/link.h"

#include "harness/base/support.h"
#include "harness/sweep/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void become_worker(int socket, pid_t supervisor) {
    // Ctrl-C is for the supervisor alone, or it would be recorded as a crash. The worker follows.
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup2(socket, WORKER_DESCRIPTOR);
    fcntl(WORKER_DESCRIPTOR, F_SETFD, 0);
    if (getppid() == supervisor)
        execl("/proc/self/exe", "syncfold", WORKER_COMMAND, (char *)NULL);
    _exit(127);
}

static sf_status start(worker_link *link) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return sf_fail(SF_DEVICE_ERROR, "cannot start a worker: %s", strerror(errno));
    pid_t supervisor = getpid();
    pid_t process = fork();
    if (process == 0)
        become_worker(ends[1], supervisor);
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return sf_fail(SF_DEVICE_ERROR, "cannot start a worker: %s", strerror(errno));
    }
    *link = (worker_link){.process = process, .socket = ends[0]};
    return SF_OK;
}

// Returns the status that `waitpid` gave.
static int end_worker(worker_link *link, int patience_ms) {
    int ending = 0;
    close(link->socket);
    bool ended = false;
    for (int waited = 0; waited < patience_ms && !ended; waited += 2) {
        ended = waitpid(link->process, &ending, WNOHANG) != 0;
        poll(NULL, 0, 2);
    }
    if (!ended) {
        kill(link->process, SIGKILL);
        waitpid(link->process, &ending, 0);
    }
    free(link->received);
    *link = (worker_link){0};
    return ending;
}

enum { PATIENCE_MS = 10000 };

void link_close(worker_link *link) {
    if (link->process)
        end_worker(link, PATIENCE_MS);
}

void link_kill(worker_link *link) {
    if (link->process)
        end_worker(link, 0);
}

static int send_text(const char *text, size_t bytes, void *link) {
    return send(((worker_link *)link)->socket, text, bytes, MSG_NOSIGNAL) == (ssize_t)bytes ? 0
                                                                                            : -1;
}

sf_status link_send(worker_link *link, const json_t *job) {
    if (!link->process)
        SF_TRY(start(link));
    // If the worker has died, the next receive says how.
    json_dump_callback(job, send_text, link, JSON_COMPACT);
    return SF_OK;
}

static sf_status explain_death(worker_link *link) {
    int ending = end_worker(link, PATIENCE_MS);
    if (WIFSIGNALED(ending))
        return sf_fail(SF_DEVICE_ERROR, "crashed: %s", strsignal(WTERMSIG(ending)));
    return sf_fail(SF_DEVICE_ERROR, "crashed: the worker exited with %d", WEXITSTATUS(ending));
}

sf_status link_receive(worker_link *link, int wait_ms, json_t **message) {
    enum { READ_BYTES = 1 << 16 }; // a row with a picture is megabytes long
    *message = NULL;
    char *end;
    while (!link->received || !(end = memchr(link->received, '\n', link->received_bytes))) {
        if (poll(&(struct pollfd){.fd = link->socket, .events = POLLIN}, 1, wait_ms) <= 0)
            return SF_OK;
        link->received = reallocate(link->received, link->received_bytes + READ_BYTES);
        ssize_t bytes = read(link->socket, link->received + link->received_bytes, READ_BYTES);
        if (bytes <= 0)
            return explain_death(link);
        link->received_bytes += (size_t)bytes;
    }
    size_t line_bytes = (size_t)(end + 1 - link->received);
    *message = json_loadb(link->received, line_bytes, 0, NULL);
    link->received_bytes -= line_bytes;
    memmove(link->received, end + 1, link->received_bytes);
    return SF_OK;
}

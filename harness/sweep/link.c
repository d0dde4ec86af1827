#include "harness/sweep/link.h"

#include "harness/sweep/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static sf_status start(worker_link *link) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return sf_fail(SF_DEVICE_ERROR, "cannot start a worker: %s", strerror(errno));
    // What a driver prints must not end up among the tables.
    int errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, PROCESS_DESCRIPTORS);
    const int descriptors[PROCESS_DESCRIPTORS] = {
        NO_DESCRIPTOR, errors, errors, [WORKER_DESCRIPTOR] = ends[1], NO_DESCRIPTOR};
    pid_t process;
    sf_status status =
        process_start(NULL, (const char *[]){WORKER_COMMAND, NULL}, descriptors, &process);
    close(errors);
    close(ends[1]);
    if (status == SF_OK)
        *link = (worker_link){.process = process, .socket = ends[0], .received = g_string_new("")};
    else
        close(ends[0]);
    return status;
}

static process_ending end_worker(worker_link *link, double patience_seconds) {
    close(link->socket);
    process_ending ending = process_end(link->process, patience_seconds);
    g_string_free(link->received, true);
    *link = (worker_link){.ending = ending};
    return ending;
}

enum { PATIENCE_SECONDS = 10 };

void link_close(worker_link *link) {
    if (link->process)
        end_worker(link, PATIENCE_SECONDS);
}

void link_kill(worker_link *link) {
    if (link->process)
        end_worker(link, 0);
}

sf_status link_send(worker_link *link, const worker_job *job) {
    if (!link->process)
        SF_TRY(start(link));
    g_autofree char *line = job_line(job);
    // If the worker has died, the next receive says how.
    send(link->socket, line, strlen(line), MSG_NOSIGNAL);
    return SF_OK;
}

static sf_status explain_death(worker_link *link) {
    process_ending ending = end_worker(link, PATIENCE_SECONDS);
    if (ending.how == PROCESS_TIMED_OUT)
        return sf_fail(SF_DEVICE_ERROR, "hung: the worker did not end");
    if (ending.how == PROCESS_CRASHED)
        return sf_fail(SF_DEVICE_ERROR, "crashed: %s", process_cause(ending));
    return sf_fail(SF_DEVICE_ERROR, "crashed: the worker exited with %d", ending.code);
}

sf_status link_receive(worker_link *link, int wait_ms, worker_reply *reply) {
    *reply = (worker_reply){.kind = REPLY_NONE};
    GString *received = link->received;
    char *end;
    while (!(end = strchr(received->str, '\n'))) {
        char block[1 << 16]; // a row with a picture is megabytes long
        if (poll(&(struct pollfd){.fd = link->socket, .events = POLLIN}, 1, wait_ms) <= 0)
            return SF_OK;
        ssize_t bytes = read(link->socket, block, sizeof block);
        if (bytes <= 0)
            return explain_death(link);
        g_string_append_len(received, block, bytes);
    }
    *end = '\0';
    *reply = reply_from_line(received->str);
    g_string_erase(received, 0, end + 1 - received->str);
    return SF_OK;
}

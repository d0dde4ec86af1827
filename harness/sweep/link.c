#include "harness/sweep/link.h"

#include "harness/base/support.h"
#include "harness/sweep/worker.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static sf_status start(worker_link *link) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return sf_fail(SF_DEVICE_ERROR, "cannot start a worker: %s", strerror(errno));
    // What a driver prints must not end up among the tables.
    const int descriptors[PROCESS_DESCRIPTORS] = {
        NO_DESCRIPTOR, STDERR_FILENO, STDERR_FILENO, [WORKER_DESCRIPTOR] = ends[1], NO_DESCRIPTOR};
    pid_t process;
    sf_status status =
        process_start(NULL, (const char *[]){WORKER_COMMAND, NULL}, descriptors, &process);
    close(ends[1]);
    if (status == SF_OK)
        *link = (worker_link){.process = process, .socket = ends[0]};
    else
        close(ends[0]);
    return status;
}

static process_ending end_worker(worker_link *link, double patience_seconds) {
    close(link->socket);
    process_ending ending = process_end(link->process, patience_seconds);
    free(link->received);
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
    process_ending ending = end_worker(link, PATIENCE_SECONDS);
    if (ending.how == PROCESS_TIMED_OUT)
        return sf_fail(SF_DEVICE_ERROR, "hung: the worker did not end");
    if (ending.how == PROCESS_CRASHED)
        return sf_fail(SF_DEVICE_ERROR, "crashed: %s", process_cause(ending));
    return sf_fail(SF_DEVICE_ERROR, "crashed: the worker exited with %d", ending.code);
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

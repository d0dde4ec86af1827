#include "harness/base/child.h"

#include "harness/base/support.h"
#include "kernels/runtime/memory_limits.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// The child's descriptors.
enum { INPUT, OUT, ERR, LOG };
#define LOG_PATH "/proc/self/fd/3"

// An endless printer must not fill the memory.
enum { MOST_BYTES = 64 << 20, MOST_MESSAGE_BYTES = 1 << 20 };

typedef struct {
    int theirs[PROCESS_DESCRIPTORS];
    struct pollfd ours[PROCESS_DESCRIPTORS];
    GString *texts[PROCESS_DESCRIPTORS];
} pipes;

static void close_end(int *descriptor) {
    if (*descriptor != NO_DESCRIPTOR)
        close(*descriptor);
    *descriptor = NO_DESCRIPTOR;
}

// The input is a file in memory, as a child may read it twice.
static bool open_input(const char *input, int *descriptor) {
    *descriptor = memfd_create("input", MFD_CLOEXEC);
    return *descriptor >= 0 && dprintf(*descriptor, "%s", input ? input : "") >= 0 &&
           lseek(*descriptor, 0, SEEK_SET) == 0;
}

static sf_status open_pipes(const char *input, pipes *all) {
    bool are_open = open_input(input, &all->theirs[INPUT]);
    all->ours[INPUT].fd = NO_DESCRIPTOR;
    for (int i = OUT; i < PROCESS_DESCRIPTORS; i++) {
        int ends[2] = {NO_DESCRIPTOR, NO_DESCRIPTOR};
        are_open = are_open && pipe2(ends, O_CLOEXEC) == 0;
        all->ours[i] = (struct pollfd){.fd = ends[0], .events = POLLIN};
        all->theirs[i] = ends[1];
        all->texts[i] = g_string_new("");
    }
    return are_open ? SF_OK
                    : sf_fail(SF_DEVICE_ERROR, "cannot start a process: %s", strerror(errno));
}

static sf_status start(const child_request *request, const pipes *all, pid_t *process) {
    if (!request->oclgrind)
        return process_start(request->program, request->arguments, all->theirs, process);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "--log", LOG_PATH, NULL);
    g_strv_builder_addv(builder, (const char **)request->oclgrind);
    g_strv_builder_add(builder, self);
    g_strv_builder_addv(builder, (const char **)request->arguments);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    sf_status status = process_start("oclgrind", (const char *const *)words, all->theirs, process);
    return status == SF_UNSUPPORTED
               ? sf_fail(status, "Oclgrind is not installed (package oclgrind)")
               : status;
}

static void collect(int *descriptor, GString *text, size_t most_bytes) {
    char block[1 << 16];
    ssize_t bytes = read(*descriptor, block, sizeof block);
    if (bytes <= 0)
        close_end(descriptor);
    else if (text->len < most_bytes)
        g_string_append_len(text, block, bytes);
}

// False once the child has closed all that it writes to.
static bool read_pipes(pipes *all, int wait_ms) {
    if (poll(all->ours, PROCESS_DESCRIPTORS, wait_ms) <= 0)
        return true;
    bool is_any_open = false;
    for (int i = OUT; i < PROCESS_DESCRIPTORS; i++) {
        if (all->ours[i].revents)
            collect(&all->ours[i].fd, all->texts[i], i == ERR ? MOST_MESSAGE_BYTES : MOST_BYTES);
        is_any_open |= all->ours[i].fd != NO_DESCRIPTOR;
    }
    return is_any_open;
}

// What it really holds. A limit on its address space would stop drivers, which reserve far more.
static uint64_t resident_bytes(long process) {
    g_autofree char *folder = g_strdup_printf("/proc/%ld", process);
    g_autofree char *path = g_strdup_printf("%s/task/%ld/children", folder, process);
    g_autofree char *children = NULL;
    uint64_t bytes = 1024 * sf_labelled_number(folder, "status", "VmRSS:", 0);
    char *next = g_file_get_contents(path, &children, NULL, NULL) ? children : "";
    for (long child; (child = strtol(next, &next, 10)) > 0;)
        bytes += resident_bytes(child);
    return bytes;
}

static void follow(pid_t process, pipes *all, const child_request *request, child_result *result) {
    enum { WAIT_MS = 50 };
    double deadline = now_ns() + 1e9 * request->timeout_seconds, next_look = 0;
    while (read_pipes(all, WAIT_MS) && now_ns() < deadline) {
        if (!request->most_bytes || now_ns() < next_look)
            continue;
        next_look = now_ns() + 1e6 * WAIT_MS;
        result->outgrew_memory = resident_bytes(process) > request->most_bytes;
        if (result->outgrew_memory)
            break;
    }
    result->ending =
        process_end(process, result->outgrew_memory ? 0 : fmax(0, (deadline - now_ns()) / 1e9));
}

sf_status run_child(const child_request *request, child_result *result) {
    pipes all;
    pid_t process = 0;
    sf_status status = open_pipes(request->input, &all);
    if (status == SF_OK)
        status = start(request, &all, &process);
    for (int i = 0; i < PROCESS_DESCRIPTORS; i++)
        close_end(&all.theirs[i]);
    *result = (child_result){0};
    if (status == SF_OK)
        follow(process, &all, request, result);
    result->out_bytes = all.texts[OUT]->len;
    result->record_bytes = all.texts[CHILD_RECORD]->len;
    char **texts[] = {[OUT] = &result->out, &result->err, &result->log, &result->record};
    for (int i = OUT; i < PROCESS_DESCRIPTORS; i++) {
        close_end(&all.ours[i].fd);
        *texts[i] = g_string_free(all.texts[i], false);
    }
    return status;
}

void child_result_release(child_result *result) {
    g_free(result->out);
    g_free(result->err);
    g_free(result->log);
    g_free(result->record);
    *result = (child_result){0};
}

void child_add_option(GStrvBuilder *arguments, const char *name, const char *value) {
    if (value)
        g_strv_builder_add_many(arguments, name, value, NULL);
}

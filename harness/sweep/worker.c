#include "harness/sweep/worker.h"

#include "harness/base/endings.h"
#include "harness/base/numbers.h"
#include "harness/base/shortage.h"
#include "harness/base/support.h"
#include "harness/experiments/batch.h"
#include "harness/experiments/catalogue.h"
#include "harness/experiments/variants.h"
#include "harness/sweep/budget.h"
#include "harness/sweep/messages.h"
#include "kernels/runtime/memory_limits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static FILE *replies;
static sf_device *open_devices[MOST_DEVICES];

static void send_reply(worker_reply reply) {
    g_autofree char *line = reply_line(&reply);
    fputs(line, replies);
    fflush(replies);
}

static void announce(size_t cell_index) {
    send_reply((worker_reply){REPLY_AT, .number = cell_index});
}

static void warn_if_near_ulimit(double needed_bytes) {
    if (is_near_memory_ulimit(needed_bytes))
        send_reply((worker_reply){.kind = REPLY_NEAR_ULIMIT});
}

static void send_row(run_row row) { send_reply((worker_reply){REPLY_ROW, .row = row}); }

static void deliver(const run_row *row, size_t cell_index, void *context) {
    (void)cell_index, (void)context;
    send_row(*row);
}

// Devices stay open, with their compiled kernels, from batch to batch.
static sf_status get_device(const char *id, sf_device **device) {
    for (size_t i = 0; i < SF_COUNT(open_devices); i++) {
        if (!open_devices[i])
            SF_TRY(open_chosen_device(id, &open_devices[i]));
        else if (!id || strcmp(sf_device_describe(open_devices[i])->id, id) != 0)
            continue;
        *device = open_devices[i];
        return SF_OK;
    }
    return sf_fail(SF_INVALID, "too many devices in one sweep");
}

static run_device facts_about(const sf_device *device) {
    return device_facts(sf_device_describe(device));
}

static sf_status describe(const char *id) {
    sf_device *chosen, *host;
    SF_TRY(get_device(id, &chosen));
    SF_TRY(get_device("host", &host));
    send_reply((worker_reply){REPLY_DEVICE, .device = facts_about(chosen)});
    note_unused_tuning(chosen);
    if (chosen != host)
        send_reply((worker_reply){REPLY_DEVICE, .device = facts_about(host)});
    unsigned count;
    if (!id && chosen == host && sf_device_count("opencl", &count) != SF_OK) {
        sf_set_error("%s. Only the host variants run", sf_last_error());
        note_runtime_failure(sf_last_error());
    }
    return SF_OK;
}

static sf_status list_devices(void) {
    for (size_t i = 0; sf_backend_name(i); i++) {
        unsigned count = 0;
        if (sf_backend_possible_features(i))
            sf_device_count(sf_backend_name(i), &count);
        for (unsigned index = 0; index < count; index++)
            send_reply((worker_reply){
                REPLY_DEVICE, .device.id = intern_format("%s:%u", sf_backend_name(i), index)});
    }
    return SF_OK;
}

// If a device does not open, its cells get their rows, and the supervisor sends the others again.
static sf_status open_devices_of(const GArray *keys, cell *cells) {
    for (size_t i = 0; i < keys->len; i++) {
        const cell_key *key = cells[i].key = &g_array_index(keys, cell_key, i);
        announce(i);
        sf_status status = get_device(key->device, &cells[i].device);
        if (status == SF_OK)
            continue;
        FOR_EACH (const cell_key, other, keys)
            if (text_is(other->device, key->device))
                send_row(failure_row(other, status));
        return status;
    }
    announce(keys->len);
    return SF_OK;
}

// Only here is it known what the runtimes and other processes leave of a limit. If a cell does not
// fit, it gets its row, and the supervisor sends the others again.
static sf_status check_room(const cell *cells, size_t count) {
    double left = (double)sf_memory_limits().left;
    double most = 0;
    for (const cell *each = cells; each < cells + count; each++) {
        run_device device = facts_about(each->device);
        double needed = bytes_needed(each->key, &device);
        most = fmax(most, needed);
        if (needed > left) {
            sf_set_error("beyond memory: it needs %s, and the limit leaves %s",
                         bytes_text(needed).text, bytes_text(left).text);
            send_row(failure_row(each->key, SF_NO_MEMORY));
        }
    }
    warn_if_near_ulimit(most);
    return most <= left ? SF_OK : SF_NO_MEMORY;
}

static sf_status measure(const worker_job *job) {
    size_t count = job->cells->len;
    g_autofree cell *cells = allocate(count, sizeof *cells);
    if (job->kernel.text)
        variant_register_kernel(job->kernel);
    warn_if_near_ulimit(0);
    sf_device *host;
    SF_TRY(get_device("host", &host));
    SF_TRY(open_devices_of(job->cells, cells));
    SF_TRY(check_room(cells, count));
    return run_batch_of(experiment_of(cells->key), cells, count, host, job->seed,
                        (measure_settings){job->repeat, deliver, .announce = announce});
}

static void do_job(const char *line) {
    worker_job job = job_from_line(line);
    sf_status status = job.kind == JOB_LIST       ? list_devices()
                       : job.kind == JOB_DESCRIBE ? describe(job.device)
                                                  : measure(&job);
    g_array_unref(job.cells);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    send_reply((worker_reply){REPLY_DONE, (uint64_t)usage.ru_maxrss * 1024, status,
                              .failure = sf_last_error()});
}

int run_worker(void) {
    FILE *jobs = fdopen(WORKER_DESCRIPTOR, "r");
    replies = fdopen(WORKER_DESCRIPTOR, "w");
    if (!jobs || !replies) {
        note("workers are started by `syncfold sweep`");
        return 2;
    }
    outlive_readers();
    g_autofree char *line = NULL;
    for (size_t room = 0; getline(&line, &room, jobs) > 0;)
        do_job(line);
    for (size_t i = 0; i < SF_COUNT(open_devices); i++)
        sf_device_close(open_devices[i]);
    return 0;
}

#include "harness/sweep/worker.h"

#include "harness/base/endings.h"
#include "harness/base/numbers.h"
#include "harness/base/shortage.h"
#include "harness/base/support.h"
#include "harness/experiments/companions/companion.h"
#include "harness/kernel/user_variant.h"
#include "harness/measure/measure.h"
#include "harness/sweep/budget.h"
#include "kernels/runtime/memory_limits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static FILE *replies;
static sf_device *open_devices[MOST_DEVICES];

static void send_message(json_t *message) {
    json_dumpf(message, replies, JSON_COMPACT);
    fputc('\n', replies);
    fflush(replies);
    json_decref(message);
}

static void announce(size_t cell_index) { send_message(json_pack("{s:i}", "at", (int)cell_index)); }

static void warn_if_near_ulimit(double needed_bytes) {
    if (is_near_memory_ulimit(needed_bytes))
        send_message(json_pack("{s:b}", "near_ulimit", true));
}

static void deliver(json_t *row) {
    const companion *plan = experiment_find(text_field(row, "experiment"))->companion;
    if (plan)
        companion_complete_row(plan, row);
    send_message(json_pack("{s:o}", "row", row));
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

static json_t *describe(const char *id) {
    sf_device *chosen;
    sf_device *host;
    sf_status status = get_device(id, &chosen);
    if (status == SF_OK)
        status = get_device("host", &host);
    if (status != SF_OK)
        return json_pack("{s:o, s:i}", "failure", reason_json(sf_last_error()), "status", status);
    json_t *devices = json_pack("[o]", device_json(sf_device_describe(chosen)));
    note_unused_tuning(chosen);
    if (chosen != host)
        json_array_append_new(devices, device_json(sf_device_describe(host)));
    unsigned count;
    if (!id && chosen == host && sf_device_count("opencl", &count) != SF_OK) {
        sf_set_error("%s. Only the host variants run", sf_last_error());
        note_runtime_failure(sf_last_error());
    }
    return json_pack("{s:o}", "devices", devices);
}

static json_t *list_devices(void) {
    json_t *ids = json_array();
    for (size_t i = 0; sf_backend_name(i); i++) {
        unsigned count = 0;
        if (sf_backend_possible_features(i))
            sf_device_count(sf_backend_name(i), &count);
        for (unsigned index = 0; index < count; index++)
            json_array_append_new(ids, json_sprintf("%s:%u", sf_backend_name(i), index));
    }
    return json_pack("{s:o}", "devices", ids);
}

// If a device does not open, its cells get their rows, and the supervisor sends the others again.
static bool open_devices_of(const json_t *keys, cell *cells) {
    for (size_t i = 0; i < json_array_size(keys); i++) {
        cells[i].key = json_array_get(keys, i);
        announce(i);
        const char *id = text_field(cells[i].key, "device");
        sf_status status = get_device(id, &cells[i].device);
        if (status == SF_OK)
            continue;
        for (size_t other = i; other < json_array_size(keys); other++)
            if (field_is(json_array_get(keys, other), "device", id))
                deliver(failure_row(json_array_get(keys, other), status));
        return false;
    }
    announce(json_array_size(keys));
    return true;
}

// Only here is it known what the runtimes and other processes leave of a limit. If a cell does not
// fit, it gets its row, and the supervisor sends the others again.
static bool have_room(const cell *cells, size_t count) {
    double left = (double)sf_memory_limits().left;
    double most = 0;
    for (const cell *each = cells; each < cells + count; each++) {
        json_t *device = device_json(sf_device_describe(each->device));
        double needed = bytes_needed(each->key, device);
        json_decref(device);
        most = fmax(most, needed);
        if (needed > left) {
            sf_set_error("beyond memory: it needs %s, and the limit leaves %s",
                         bytes_text(needed).text, bytes_text(left).text);
            deliver(failure_row(each->key, SF_NO_MEMORY));
        }
    }
    warn_if_near_ulimit(most);
    return most <= left;
}

static measure_settings settings_for(const experiment *study, const json_t *job) {
    measure_settings settings = {(unsigned)count_field(job, "repeat"), announce, deliver,
                                 .is_brief = study->has_many_cells};
    if (!settings.repeat)
        settings.repeat = study->usual_repeat;
    if (study->companion) {
        settings.one_sample_above_ns = companion_one_sample_above_ns(study->companion);
        settings.checks_with_threads = true;
    }
    return settings;
}

// False if the worker can no longer be trusted.
static bool measure_cells(const json_t *job, cell *cells, size_t count) {
    const experiment *study = experiment_find(text_field(cells->key, "experiment"));
    if (json_object_get(job, "kernel"))
        user_variant_register(json_object_get(job, "kernel"));
    void *shared = NULL;
    sf_device *host;
    sf_status status = get_device("host", &host);
    if (status == SF_OK && study->open_batch)
        status = study->open_batch(cells->key, host, count_field(job, "seed"), &shared);
    for (cell *each = cells; each < cells + count; each++) {
        each->shared = shared;
        each->functions = study->companion
                              ? companion_functions_for(study->companion, each->key, each->device)
                              : study->functions_for(each->key);
        if (status != SF_OK)
            deliver(failure_row(each->key, status));
    }
    measure_settings settings = settings_for(study, job);
    bool healthy = status == SF_OK && measure_batch(cells, count, &settings);
    if (shared)
        study->close_batch(cells->key, shared);
    return healthy;
}

static json_t *run_batch(const json_t *job) {
    const json_t *keys = json_object_get(job, "cells");
    cell *cells = allocate(json_array_size(keys), sizeof *cells);
    size_t count = json_array_size(keys);
    warn_if_near_ulimit(0);
    bool healthy =
        open_devices_of(keys, cells) && have_room(cells, count) && measure_cells(job, cells, count);
    free(cells);

    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return json_pack("{s:b, s:I}", "done", healthy, "peak_bytes",
                     (json_int_t)usage.ru_maxrss * 1024);
}

int run_worker(void) {
    FILE *jobs = fdopen(WORKER_DESCRIPTOR, "r");
    replies = fdopen(WORKER_DESCRIPTOR, "w");
    if (!jobs || !replies) {
        note("workers are started by `syncfold sweep`");
        return 2;
    }
    outlive_readers();
    json_t *job;
    while ((job = json_loadf(jobs, JSON_DISABLE_EOF_CHECK, NULL))) {
        const json_t *id = json_object_get(job, "describe");
        if (json_object_get(job, "list"))
            send_message(list_devices());
        else
            send_message(id ? describe(json_string_value(id)) : run_batch(job));
        json_decref(job);
    }
    for (size_t i = 0; i < SF_COUNT(open_devices); i++)
        sf_device_close(open_devices[i]);
    return 0;
}

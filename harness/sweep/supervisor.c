#include "harness/sweep/supervisor.h"

#include "harness/base/numbers.h"
#include "harness/base/shortage.h"
#include "harness/data/rows.h"
#include "harness/measure/measure.h"
#include "harness/sweep/budget.h"

#include <glib.h>
#include <math.h>
#include <signal.h>

enum { POLL_MS = 1000, START_TIMEOUT_MS = 120000 };

sf_status ask_for_devices(worker_link *link, const char *id, json_t **devices) {
    json_t *job = json_pack("{s:o}", "describe", id ? reason_json(id) : json_null());
    json_t *reply = NULL;
    sf_status status = link_send(link, job);
    json_decref(job);
    if (status != SF_OK || link_receive(link, START_TIMEOUT_MS, &reply) != SF_OK)
        return sf_fail(SF_DEVICE_ERROR, "opening the device: %s", sf_last_error());
    if (!reply)
        return sf_fail(SF_DEVICE_ERROR, "opening the device: the driver does not answer");
    *devices = json_incref(json_object_get(reply, "devices"));
    if (!*devices)
        status = sf_fail(count_field(reply, "status"), "%s", text_field(reply, "failure"));
    json_decref(reply);
    return status;
}

// An error that is the machine's says nothing about the cell. For want of memory it is skipped. Any
// other such cause would hit the cells after it too, so the sweep stops where it can resume.
static sf_status excuse_error(const supervision *sweep, json_t *row) {
    process_ending ending = sweep->link->ending;
    if (ending.lacked_memory || sweep->is_near_ulimit) {
        if (ending.lacked_memory)
            sf_set_error("beyond memory: %s", process_cause(ending));
        else
            sf_set_error("beyond memory: %s; %s", memory_ulimit(), text_field(row, "reason"));
        json_object_update_new(row, failure_row(row, SF_NO_MEMORY));
        return SF_OK;
    }
    // After SIGKILL the sweep goes on, as that is how a user ends a cell that hangs.
    if (process_was_stopped(ending) && ending.code != SIGKILL)
        return sf_fail(SF_DEVICE_ERROR, "the worker was stopped (%s); the same command resumes",
                       process_cause(ending));
    const char *shortage = disk_shortage();
    return shortage
               ? sf_fail(SF_DEVICE_ERROR, "%s. Make room, and the same command resumes", shortage)
               : SF_OK;
}

static sf_status record(supervision *sweep, json_t *row) {
    sf_status status = field_is(row, "status", "error") ? excuse_error(sweep, row) : SF_OK;
    if (status != SF_OK) {
        json_decref(row);
        return status;
    }
    bool is_expected = field_is(row, "experiment", "hazards") && cell_may_fail(row);
    if (!is_expected && (field_is(row, "status", "wrong") || field_is(row, "status", "error"))) {
        progress_clear();
        note("%s on %s: %s at %s: %s: %s", text_field(row, "experiment"), text_field(row, "device"),
             text_field(row, "variant"), size_text(count_field(row, "n")).text,
             text_field(row, "status"), text_field(row, "reason"));
    }
    index_add(sweep->done, row);
    sweep->progress.done_cells++;
    status = store_append(sweep->store, row);
    json_decref(row);
    return status;
}

static json_t *pending_in_batch(const supervision *sweep, size_t first) {
    json_t *pending = json_array();
    const json_t *batch = json_array_get(sweep->keys, first);
    for (size_t i = first; same_batch(batch, json_array_get(sweep->keys, i)); i++)
        if (!index_get(sweep->done, json_array_get(sweep->keys, i)))
            json_array_append(pending, json_array_get(sweep->keys, i));
    return pending;
}

static sf_status skip_over_budget(supervision *sweep, const json_t *pending) {
    json_t *rows = rows_over_budget(sweep, pending);
    sf_status status = SF_OK;
    for (size_t i = 0; i < json_array_size(rows) && status == SF_OK; i++)
        status = record(sweep, json_incref(json_array_get(rows, i)));
    json_decref(rows);
    return status;
}

// With no cell announced, the shared input is at fault, and that is the end for all of them. A cell
// that has its row already fell while being released, and keeps the row.
static sf_status blame(supervision *sweep, const json_t *pending, const json_t *announced) {
    g_autofree char *cause = g_strdup(sf_last_error());
    for (size_t i = 0; i < json_array_size(pending); i++) {
        const json_t *key = json_array_get(pending, i);
        if ((!announced || key == announced) && !index_get(sweep->done, key))
            SF_TRY(record(sweep, untimed_row(key, "error", cause)));
    }
    return SF_OK;
}

static void end_of_batch(supervision *sweep, const json_t *message) {
    json_t *costs = json_object_get(sweep->store->run.header, "costs");
    json_t *earlier = json_object_get(costs, sweep->study->name);
    double seconds = json_number_value(json_object_get(earlier, "seconds")) +
                     (now_ns() - sweep->counted_ns) / 1e9;
    sweep->counted_ns = now_ns();
    double bytes = fmax((double)count_field(message, "peak_bytes"),
                        (double)count_field(earlier, "peak_memory_bytes"));
    json_object_set_new(
        costs, sweep->study->name,
        json_pack("{s:f, s:I}", "seconds", seconds, "peak_memory_bytes", (json_int_t)bytes));
    if (!json_is_true(json_object_get(message, "done")))
        link_kill(sweep->link);
}

// Ends when the worker has finished the batch or is gone. At least one cell has a row by then.
static sf_status follow_worker(supervision *sweep, const json_t *pending) {
    double n = (double)count_field(json_array_get(pending, 0), "n");
    double timeout = sweep->settings->timeout_seconds;
    double timeout_ns = timeout ? timeout * 1e9 : 60e9 + 500 * n;
    double heard_ns = now_ns();
    const json_t *announced = NULL;
    sweep->is_near_ulimit = false;
    sf_status status = SF_OK;
    for (bool done = false; !done && status == SF_OK;) {
        json_t *message;
        if (link_receive(sweep->link, POLL_MS, &message) != SF_OK)
            return blame(sweep, pending, announced);
        progress_refresh(&sweep->progress);
        if (message) {
            heard_ns = now_ns();
        } else if (now_ns() - heard_ns > timeout_ns) {
            link_kill(sweep->link);
            sf_set_error("hung: no answer within %s", duration_text(timeout_ns).text);
            return blame(sweep, pending, announced);
        }
        sweep->is_near_ulimit |= json_is_true(json_object_get(message, "near_ulimit"));
        if (json_object_get(message, "at"))
            announced = json_array_get(pending, count_field(message, "at"));
        if (json_object_get(message, "row"))
            status = record(sweep, json_incref(json_object_get(message, "row")));
        done = json_object_get(message, "done");
        if (done)
            end_of_batch(sweep, message);
        json_decref(message);
    }
    return status;
}

// A worker that crashes leaves the batch's other cells to its successor.
static sf_status run_pending(supervision *sweep, size_t first) {
    sf_status status = SF_OK;
    for (bool any_left = true; any_left && status == SF_OK;) {
        json_t *job = json_pack("{s:o, s:I, s:i, s:O*}", "cells", pending_in_batch(sweep, first),
                                "seed", (json_int_t)sweep->settings->seed, "repeat",
                                sweep->settings->repeat, "kernel", sweep->settings->kernel);
        const json_t *pending = json_object_get(job, "cells");
        any_left = json_array_size(pending) > 0;
        if (any_left && (status = link_send(sweep->link, job)) == SF_OK)
            status = follow_worker(sweep, pending);
        json_decref(job);
    }
    return status;
}

// Runs the batch from key `first` on.
static sf_status run_batch(supervision *sweep, size_t first) {
    const json_t *key = json_array_get(sweep->keys, first);
    bool is_next_study = sweep->study != experiment_of(key);
    // So an experiment runs alike on its own and in a whole sweep.
    if (sweep->study && (is_next_study || sweep->study->needs_fresh_workers))
        link_close(sweep->link);
    if (is_next_study) {
        sweep->study = experiment_of(key);
        sweep->study_start_ns = sweep->counted_ns = now_ns();
    }
    json_t *pending = pending_in_batch(sweep, first);
    sf_status status = skip_over_budget(sweep, pending);
    json_decref(pending);
    progress_begin_batch(&sweep->progress, key, time_left_ns(sweep));
    SF_TRY(status);
    SF_TRY(run_pending(sweep, first));
    return store_save_header(sweep->store);
}

sf_status supervise(worker_link *link, run_store *store, const json_t *keys,
                    const sweep_settings *settings) {
    supervision sweep = {link,
                         store,
                         keys,
                         settings,
                         index_rows(store->run.rows),
                         .progress = {json_array_size(keys), json_array_size(store->run.rows),
                                      .start_ns = now_ns()}};
    if (sweep.progress.done_cells)
        note("resuming: %zu of %zu cells are done", sweep.progress.done_cells,
             sweep.progress.total_cells);
    sf_status status = SF_OK;
    for (size_t i = 0; i < json_array_size(keys) && status == SF_OK; i++)
        if (!index_get(sweep.done, json_array_get(keys, i)))
            status = run_batch(&sweep, i);
    progress_clear();
    json_decref(sweep.done);
    return status;
}

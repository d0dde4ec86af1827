// One run of a cell, from its reset to its verdict.
#include "harness/base/support.h"
#include "harness/measure/conditions.h"
#include "harness/measure/measurement.h"
#include "kernels/runtime/sim/sim.h"

void release_cell(measurement *entry) {
    if (entry->prepared && entry->cell->functions->release)
        entry->cell->functions->release(entry->cell);
    entry->prepared = false;
    g_clear_pointer(&entry->cell->state, free);
}

void conclude(const batch_state *batch, measurement *entry, run_row row) {
    row.ran = entry->cell->ran;
    entry->has_row = true;
    batch->settings->deliver(&row, (size_t)(entry - batch->measurements), batch->settings->context);
    row_release(&row);
    release_cell(entry);
}

bool succeeded(batch_state *batch, measurement *entry, sf_status status) {
    if (status == SF_OK)
        return true;
    batch->device_failed |= status == SF_DEVICE_ERROR;
    conclude(batch, entry, failure_row(entry->cell->key, status));
    return false;
}

static sf_status set_up_run(batch_state *batch, cell *subject, input_kind input) {
    bool cold = text_is(subject->key->cache, "cold");
    bool on_cpu = sf_device_describe(subject->device)->is_cpu;
    double start = now_ns();
    if (subject->functions->reset)
        SF_TRY(subject->functions->reset(subject, input));
    batch->reset_ns += now_ns() - start;
    if (batch->cell_changed && is_end_to_end(subject->key) && !batch->settings->keeps_heap)
        return_free_memory();
    if (cold)
        SF_TRY(evict_caches(subject->device, &batch->ballast[on_cpu]));
    if (batch->settings->checks_with_threads && on_cpu &&
        sf_device_describe(subject->device)->prelude)
        dismiss_host_threads();
    if (batch->cell_changed || cold)
        wait_for_quiet();
    batch->cell_changed = false;
    return SF_OK;
}

// A longer run may be a sample too, and its launches' latency is nothing beside it.
static bool needs_delay(const measurement *entry) {
    const cell *subject = entry->cell;
    const sf_device_info *device = sf_device_describe(subject->device);
    return !device->is_cpu && !sf_sim_report_of(subject->device) && !is_end_to_end(subject->key) &&
           (device->is_simulated || entry->latest_ns < 10e6);
}

static sf_status time_run(batch_state *batch, measurement *entry, bool with_device_clock) {
    cell *subject = entry->cell;
    if (with_device_clock && needs_delay(entry))
        SF_TRY(delay_queue(subject->device, &batch->delay_word));
    if (with_device_clock)
        sf_device_timer_start(subject->device);
    double start = now_ns();
    sf_status status = subject->functions->run(subject);
    entry->latest_ns = now_ns() - start;
    if (!with_device_clock)
        return status;
    series *samples = &entry->samples[subject->setting];
    samples->device_wall_ns[samples->count] = entry->latest_ns;
    const char *cause = status == SF_OK ? NULL : printable_line(sf_last_error());
    sf_status timer = sf_device_timer_stop(subject->device, &samples->device_ns[samples->count]);
    if (cause) // the timer may have failed too, in its wake
        sf_set_error("%s", cause);
    return status != SF_OK ? status : timer;
}

bool run_checked(batch_state *batch, measurement *entry, input_kind input, bool with_device_clock,
                 const char *occasion) {
    cell *subject = entry->cell;
    sf_sim_report *simulated = sf_sim_report_of(subject->device);
    if (!succeeded(batch, entry, set_up_run(batch, subject, input)))
        return false;
    // With the threads in order, even a spin repeats its counts.
    if (simulated && batch->settings->counts)
        *sf_sim_settings_of(subject->device) =
            (sf_sim_settings){.seed = input == INPUT_KNOWN, .is_lock_step = input == INPUT_REAL};
    if (simulated)
        *simulated = (sf_sim_report){0};
    sf_status status = time_run(batch, entry, with_device_clock);
    const sf_sim_finding *fault = sf_sim_first_fault(subject->device);
    if (fault) {
        subject->ran.finding = sf_sim_finding_name(fault->kind);
        sf_sim_set_error(fault);
    } else if (!succeeded(batch, entry, status)) {
        return false;
    } else if (subject->functions->verify(subject, input)) {
        return true;
    }
    sf_set_error("%s: %s", occasion, sf_last_error());
    conclude(batch, entry, untimed_row(subject->key, ROW_WRONG, sf_last_error()));
    return false;
}

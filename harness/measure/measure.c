#include "harness/measure/measure.h"

#include "harness/measure/conditions.h"
#include "harness/measure/statistics.h"
#include "harness/support.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 200 };
static const double SETTLED_WITHIN = 0.02;
static const double RIVALS_WITHIN = 1.3;
static const double NEEDS_WARM_UP_BELOW_NS = 0.1e9;
static const double ONE_SAMPLE_ABOVE_NS = 20e9;

typedef struct {
    cell *cell;
    bool prepared; // and not yet released
    bool has_row;
    double latest_ns;
    double spent_ns;
    size_t sample_count;
    double *samples;
    // Per turn, from the one run that the device's clock timed as well.
    double *device_ns;
    double *device_wall_ns;
} contestant;

typedef struct {
    const measure_settings *settings;
    contestant *contestants;
    size_t count;
    sf_buffer ballast[2]; // for a GPU and for the CPU
    bool device_failed;
} contest;

double sampling_budget_ns(uint64_t n) { return fmin(0.2e9 + 30.0 * (double)n, 2e9); }

json_t *untimed_row(const json_t *key, const char *status, const char *reason) {
    json_t *row = json_deep_copy(key);
    json_object_set_new(row, "status", json_string(status));
    if (reason)
        json_object_set_new(row, "reason", reason_json(reason));
    return row;
}

json_t *failure_row(const json_t *key, sf_status status) {
    const char *name = status == SF_UNSUPPORTED ? "unsupported" : "error";
    return untimed_row(key, status == SF_NO_MEMORY ? "skipped" : name, sf_last_error());
}

bool device_time_agrees(double device_ns, double wall_ns, bool resident) {
    // The device's span lies inside the wall's, and fills most of it when that is long.
    if (device_ns > 1.05 * wall_ns + 2e3)
        return false;
    return !resident || device_ns > 0.5 * wall_ns - 0.5e6;
}

static void release(contestant *entry) {
    if (entry->prepared)
        entry->cell->functions->release(entry->cell);
    entry->prepared = false;
}

static void conclude(const contest *batch, contestant *entry, json_t *row) {
    if (json_object_size(entry->cell->ran))
        json_object_set(row, "ran", entry->cell->ran);
    entry->has_row = true;
    batch->settings->deliver(row);
    release(entry);
}

static bool succeeded(contest *batch, contestant *entry, sf_status status) {
    if (status == SF_OK)
        return true;
    batch->device_failed |= status == SF_DEVICE_ERROR;
    conclude(batch, entry, failure_row(entry->cell->key, status));
    return false;
}

static sf_status set_up_run(contest *batch, cell *subject, input_kind input, bool first_of_turn,
                            bool cold) {
    SF_TRY(subject->functions->reset(subject, input));
    if (cold)
        SF_TRY(evict_caches(subject->device,
                            &batch->ballast[sf_device_describe(subject->device)->is_cpu]));
    if (first_of_turn || cold)
        wait_for_quiet();
    return SF_OK;
}

// Events cost a short run a few percent, so the device's clock times only the first run of a turn.
static sf_status time_run(contestant *entry, bool first_of_turn) {
    cell *subject = entry->cell;
    if (first_of_turn)
        sf_device_timer_start(subject->device);
    double start = now_ns();
    sf_status status = subject->functions->run(subject);
    entry->latest_ns = now_ns() - start;
    if (!first_of_turn)
        return status;
    entry->device_wall_ns[entry->sample_count] = entry->latest_ns;
    sf_status timer = sf_device_timer_stop(subject->device, &entry->device_ns[entry->sample_count]);
    return status != SF_OK ? status : timer;
}

// False if the cell is out: it then has its row.
static bool run_checked(contest *batch, contestant *entry, input_kind input, bool first_of_turn,
                        const char *occasion) {
    cell *subject = entry->cell;
    bool cold = field_is(subject->key, "cache", "cold");
    if (!succeeded(batch, entry, set_up_run(batch, subject, input, first_of_turn, cold)) ||
        !succeeded(batch, entry, time_run(entry, first_of_turn)))
        return false;
    if (subject->functions->verify(subject, input))
        return true;
    sf_set_error("%s: %s", occasion, sf_last_error());
    conclude(batch, entry, untimed_row(subject->key, "wrong", sf_last_error()));
    return false;
}

static bool begin_step(const contest *batch, size_t index) {
    if (batch->device_failed || batch->contestants[index].has_row)
        return false;
    batch->settings->announce(index);
    return true;
}

static void check_all(contest *batch) {
    static const char *const occasions[INPUT_KINDS] = {"known answer", "real data"};
    for (size_t i = 0; i < batch->count && begin_step(batch, i); i++) {
        contestant *entry = &batch->contestants[i];
        entry->prepared = true;
        succeeded(batch, entry, entry->cell->functions->prepare(entry->cell));
    }
    for (int input = 0; input < INPUT_KINDS; input++) {
        for (size_t i = 0; i < batch->count; i++) {
            contestant *entry = &batch->contestants[i];
            if (begin_step(batch, i) && run_checked(batch, entry, input, true, occasions[input]) &&
                input == INPUT_REAL && sf_device_describe(entry->cell->device)->is_simulated)
                conclude(batch, entry,
                         untimed_row(entry->cell->key, "skipped",
                                     "right, but a simulated device gets no time"));
        }
    }
}

static input_kind timed_input(const contestant *entry) {
    return entry->cell->bits_repeat ? INPUT_REAL : INPUT_KNOWN;
}

static void take_turn(contest *batch, contestant *entry) {
    double start = now_ns();
    input_kind input = timed_input(entry);
    // A short run first wakes its own threads and takes the caches back from the previous cell.
    bool warm_up = entry->latest_ns < NEEDS_WARM_UP_BELOW_NS;
    if (warm_up && !run_checked(batch, entry, input, true, "timed run"))
        return;
    if (!run_checked(batch, entry, input, !warm_up, "timed run"))
        return;
    entry->samples[entry->sample_count++] = entry->latest_ns;
    entry->spent_ns += now_ns() - start;
}

// The cells that need the same input go together, and no cell always follows the same other.
static void run_round(contest *batch, size_t round) {
    for (size_t half = 0; half < INPUT_KINDS; half++) {
        for (size_t place = 0; place < batch->count; place++) {
            size_t index = (round / 2 + (round % 2 ? batch->count - place : place)) % batch->count;
            contestant *entry = &batch->contestants[index];
            if (timed_input(entry) != (round + half) % INPUT_KINDS && begin_step(batch, index))
                take_turn(batch, entry);
        }
    }
}

static double median_of(const contestant *entry) {
    return summarize(entry->samples, entry->sample_count).median;
}

static bool over_budget(const contestant *entry) {
    return entry->spent_ns > sampling_budget_ns(count_field(entry->cell->key, "n"));
}

// Close rivals stop in the same round, when the last has spent its budget: their ratio is what
// readers look at, and a change in the machine's state must not reach only one of them.
static bool has_rival_with_time(const contest *batch, const contestant *entry) {
    for (size_t i = 0; i < batch->count; i++) {
        const contestant *rival = &batch->contestants[i];
        if (!rival->has_row && !over_budget(rival) &&
            fabs(log(median_of(rival) / median_of(entry))) < log(RIVALS_WITHIN))
            return true;
    }
    return false;
}

static bool out_of_time(const contest *batch, const contestant *entry) {
    if (batch->settings->repeat)
        return entry->sample_count == batch->settings->repeat;
    if (entry->sample_count < SAMPLES_FOR_AN_INTERVAL)
        return entry->samples[0] > ONE_SAMPLE_ABOVE_NS;
    return entry->sample_count == MOST_SAMPLES ||
           (over_budget(entry) && !has_rival_with_time(batch, entry));
}

static bool settled(const contestant *entry) {
    summary times = summarize(entry->samples, entry->sample_count);
    return times.has_interval && times.low >= (1 - SETTLED_WITHIN) * times.median &&
           times.high <= (1 + SETTLED_WITHIN) * times.median;
}

static void add_device_time(const contestant *entry) {
    double device_ns = summarize(entry->device_ns, entry->sample_count).median;
    double wall_ns = summarize(entry->device_wall_ns, entry->sample_count).median;
    if (device_ns == 0)
        return;
    bool resident = field_is(entry->cell->key, "timing", "resident");
    json_object_set_new(entry->cell->metrics, "device_ns", json_integer(llround(device_ns)));
    json_object_set_new(entry->cell->metrics, "device_time_agrees",
                        json_boolean(device_time_agrees(device_ns, wall_ns, resident)));
}

static json_t *timed_row(const contestant *entry) {
    json_t *row = untimed_row(entry->cell->key, "ok", NULL);
    json_t *samples = json_array();
    for (size_t i = 0; i < entry->sample_count; i++)
        json_array_append_new(samples, json_integer(llround(entry->samples[i])));
    add_device_time(entry);
    json_object_set_new(row, "median_ns", json_integer(llround(median_of(entry))));
    json_object_set_new(row, "samples_ns", samples);
    json_object_set(row, "metrics", entry->cell->metrics);
    return row;
}

// A settled cell stays in while others go on, so that all see the same drift. Returns whether any
// cell is left.
static bool retire_finished(contest *batch) {
    bool all_settled = !batch->settings->repeat;
    for (size_t i = 0; i < batch->count; i++) {
        const contestant *entry = &batch->contestants[i];
        all_settled &= entry->has_row || out_of_time(batch, entry) || settled(entry);
    }
    bool any_left = false;
    for (size_t i = 0; i < batch->count; i++) {
        contestant *entry = &batch->contestants[i];
        if ((all_settled || out_of_time(batch, entry)) && begin_step(batch, i))
            conclude(batch, entry, timed_row(entry));
        any_left |= !entry->has_row;
    }
    return any_left;
}

bool measure_batch(cell *cells, size_t count, const measure_settings *settings) {
    contest batch = {settings, allocate(count, sizeof(contestant)), .count = count};
    size_t capacity = settings->repeat ? settings->repeat : MOST_SAMPLES;
    for (size_t i = 0; i < count; i++) {
        cells[i].ran = json_object();
        cells[i].metrics = json_object();
        batch.contestants[i] =
            (contestant){&cells[i], .samples = allocate(capacity, sizeof(double)),
                         .device_ns = allocate(capacity, sizeof(double)),
                         .device_wall_ns = allocate(capacity, sizeof(double))};
    }

    check_all(&batch);
    for (size_t round = 0; !batch.device_failed && retire_finished(&batch); round++)
        run_round(&batch, round);

    for (size_t i = 0; i < count; i++) {
        release(&batch.contestants[i]);
        free(batch.contestants[i].samples);
        free(batch.contestants[i].device_ns);
        free(batch.contestants[i].device_wall_ns);
        json_decref(cells[i].ran);
        json_decref(cells[i].metrics);
    }
    sf_buffer_free(&batch.ballast[0]);
    sf_buffer_free(&batch.ballast[1]);
    free(batch.contestants);
    return !batch.device_failed;
}

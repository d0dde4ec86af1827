#include "harness/measure/measure.h"

#include "harness/measure/conditions.h"
#include "harness/measure/series.h"
#include "harness/measure/statistics.h"
#include "harness/support.h"
#include "sync/hazards.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 200, MOST_WARM_UPS = 12, CHANCES_FOR_A_RACE = 20 };
static const double RIVALS_WITHIN = 1.3;
static const double WARM_UP_NS = 20e6;
static const double BRIEF_WARM_UP_NS = 2e6;
static const double NEEDS_WARM_UP_BELOW_NS = 0.1e9;
static const double WAKEFUL_WARM_UP_BELOW_NS = 5e6;
static const double CHECK_COUNTS_ABOVE_NS = 0.5e9;
static const double ONE_SAMPLE_ABOVE_NS = 20e9;

typedef struct {
    cell *cell;
    bool prepared; // and not yet released
    bool has_row;
    double latest_ns;
    double spent_ns;
    size_t setting_count;
    series *samples; // per setting
    series *fastest;
} contestant;

typedef struct {
    const measure_settings *settings;
    contestant *contestants;
    size_t count;
    sf_buffer ballast[2]; // for a GPU and for the CPU
    bool cell_changed;    // since the previous run
    bool device_failed;
    double reset_ns; // so far. It is no cell's own time, as one may switch the input for all.
} contest;

double sampling_budget_ns(uint64_t n, bool is_brief) {
    return is_brief ? fmin(0.1e9 + 5.0 * (double)n, 0.5e9) : fmin(0.2e9 + 30.0 * (double)n, 2e9);
}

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

static void release(contestant *entry) {
    if (entry->prepared)
        entry->cell->functions->release(entry->cell);
    entry->prepared = false;
}

static void conclude(const contest *batch, contestant *entry, json_t *row) {
    json_object_update(entry->cell->ran,
                       json_array_get(entry->cell->settings, entry->cell->setting));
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

static sf_status set_up_run(contest *batch, cell *subject, input_kind input) {
    bool cold = field_is(subject->key, "cache", "cold");
    bool on_cpu = sf_device_describe(subject->device)->is_cpu;
    double start = now_ns();
    SF_TRY(subject->functions->reset(subject, input));
    batch->reset_ns += now_ns() - start;
    bool studies_heap = field_is(subject->key, "experiment", "allocator");
    if (batch->cell_changed && field_is(subject->key, "timing", "end-to-end") && !studies_heap)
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

static sf_status time_run(contestant *entry, bool with_device_clock) {
    cell *subject = entry->cell;
    if (with_device_clock)
        sf_device_timer_start(subject->device);
    double start = now_ns();
    sf_status status = subject->functions->run(subject);
    entry->latest_ns = now_ns() - start;
    if (!with_device_clock)
        return status;
    series *samples = &entry->samples[subject->setting];
    samples->device_wall_ns[samples->count] = entry->latest_ns;
    json_t *cause = status == SF_OK ? NULL : reason_json(sf_last_error());
    sf_status timer = sf_device_timer_stop(subject->device, &samples->device_ns[samples->count]);
    if (cause) // the timer may have failed too, in its wake
        sf_set_error("%s", json_string_value(cause));
    json_decref(cause);
    return status != SF_OK ? status : timer;
}

// False if the cell is out: it then has its row.
static bool run_checked(contest *batch, contestant *entry, input_kind input, bool with_device_clock,
                        const char *occasion) {
    cell *subject = entry->cell;
    if (!succeeded(batch, entry, set_up_run(batch, subject, input)) ||
        !succeeded(batch, entry, time_run(entry, with_device_clock)))
        return false;
    if (subject->functions->verify(subject, input))
        return true;
    sf_set_error("%s: %s", occasion, sf_last_error());
    conclude(batch, entry, untimed_row(subject->key, "wrong", sf_last_error()));
    return false;
}

static bool begin_step(contest *batch, size_t index) {
    if (batch->device_failed || batch->contestants[index].has_row)
        return false;
    batch->settings->announce(index);
    batch->cell_changed = true;
    return true;
}

static void prepare(contest *batch, contestant *entry) {
    entry->prepared = true;
    succeeded(batch, entry, entry->cell->functions->prepare(entry->cell));
    size_t listed = json_array_size(entry->cell->settings);
    entry->setting_count = listed ? listed : 1;
    entry->fastest = entry->samples = allocate(entry->setting_count, sizeof(series));
    for (size_t i = 0; i < entry->setting_count; i++)
        entry->samples[i] =
            series_create(batch->settings->repeat ? batch->settings->repeat : MOST_SAMPLES);
}

static void check(contest *batch, contestant *entry, input_kind input) {
    cell *subject = entry->cell;
    size_t runs = entry->setting_count * (subject->checks[input] ? subject->checks[input] : 1);
    if (sf_is_unsafe(text_field(subject->key, "variant")) &&
        !sf_device_describe(subject->device)->is_simulated)
        runs *= CHANCES_FOR_A_RACE;
    for (size_t run = 0; run < runs; run++) {
        subject->setting = run % entry->setting_count;
        if (!run_checked(batch, entry, input, input == INPUT_REAL,
                         input == INPUT_KNOWN ? "known answer" : "real data"))
            return;
    }
    if (input == INPUT_REAL &&
        (subject->is_untimed || sf_device_describe(subject->device)->is_simulated))
        conclude(
            batch, entry,
            untimed_row(subject->key, "skipped", "right, but a simulated device gets no time"));
    // A long run needs no more warming up than the first check, so the second is a sample already.
    else if (input == INPUT_REAL && subject->bits_repeat && entry->setting_count == 1 &&
             entry->latest_ns > CHECK_COUNTS_ABOVE_NS)
        entry->samples->wall_ns[entry->samples->count++] = entry->latest_ns;
}

static input_kind timed_input(const contestant *entry) {
    return entry->cell->bits_repeat ? INPUT_REAL : INPUT_KNOWN;
}

static bool warm_up(contest *batch, contestant *entry) {
    int most_runs =
        batch->cell_changed && !field_is(entry->cell->key, "cache", "cold") ? MOST_WARM_UPS : 1;
    double enough_ns = batch->settings->is_brief ? BRIEF_WARM_UP_NS : WARM_UP_NS;
    double spent_ns = 0;
    for (int run = 0; run < most_runs && spent_ns < enough_ns; run++) {
        if (!run_checked(batch, entry, timed_input(entry), true, "timed run"))
            return false;
        spent_ns += entry->latest_ns;
    }
    return true;
}

// Short runs first bring the cell's threads, the clocks and the caches to a steady state. The
// device's clock times those runs instead of the sample, which events would slow by a few percent.
static bool take_sample(contest *batch, contestant *entry, series *samples) {
    bool cores_are_awake =
        batch->settings->checks_with_threads && sf_device_describe(entry->cell->device)->is_cpu;
    bool is_short =
        entry->latest_ns < (cores_are_awake ? WAKEFUL_WARM_UP_BELOW_NS : NEEDS_WARM_UP_BELOW_NS);
    if ((is_short && !warm_up(batch, entry)) ||
        !run_checked(batch, entry, timed_input(entry), !is_short, "timed run"))
        return false;
    samples->wall_ns[samples->count++] = entry->latest_ns;
    return true;
}

static void take_turn(contest *batch, contestant *entry) {
    double start = now_ns() - batch->reset_ns;
    size_t taken = 0;
    for (size_t setting = 0; setting < entry->setting_count; setting++) {
        if (entry->samples[setting].dropped)
            continue;
        entry->cell->setting = setting;
        if (!take_sample(batch, entry, &entry->samples[setting]))
            return;
        taken++;
    }
    entry->spent_ns += (now_ns() - batch->reset_ns - start) / (double)taken;
    if (entry->cell->rounds_between) {
        entry->fastest = &entry->samples[1];
        return;
    }
    for (series *samples = entry->samples; samples < entry->samples + entry->setting_count;
         samples++)
        if (!samples->dropped && series_median(samples) < series_median(entry->fastest))
            entry->fastest = samples;
    for (series *samples = entry->samples; samples < entry->samples + entry->setting_count;
         samples++)
        samples->dropped |= series_is_outclassed(samples, entry->fastest);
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

static bool over_budget(const contest *batch, const contestant *entry) {
    return entry->spent_ns >
           sampling_budget_ns(count_field(entry->cell->key, "n"), batch->settings->is_brief);
}

// Close rivals stop in the same round, when the first has spent its budget: their ratio is what
// readers look at, and a change in the machine's state must not reach only one of them.
static bool rival_is_over_budget(const contest *batch, const contestant *entry) {
    for (size_t i = 0; i < batch->count; i++) {
        const contestant *rival = &batch->contestants[i];
        if (over_budget(batch, rival) &&
            fabs(log(series_median(rival->fastest) / series_median(entry->fastest))) <
                log(RIVALS_WITHIN))
            return true;
    }
    return false;
}

static bool out_of_time(const contest *batch, const contestant *entry) {
    const series *samples = entry->fastest;
    if (batch->settings->repeat)
        return samples->count == batch->settings->repeat;
    double limit_ns = batch->settings->one_sample_above_ns;
    if (samples->count < SAMPLES_FOR_AN_INTERVAL)
        return samples->wall_ns[0] > (limit_ns > 0 ? limit_ns : ONE_SAMPLE_ABOVE_NS);
    return samples->count == MOST_SAMPLES || rival_is_over_budget(batch, entry);
}

static void conclude_timed(const contest *batch, contestant *entry) {
    json_t *row = untimed_row(entry->cell->key, "ok", NULL);
    entry->cell->setting = (size_t)(entry->fastest - entry->samples);
    series_record(entry->fastest, row, entry->cell->metrics);
    if (entry->cell->rounds_between)
        series_record_round(entry->samples, entry->cell->rounds_between, entry->cell->metrics);
    json_object_set(row, "metrics", entry->cell->metrics);
    conclude(batch, entry, row);
}

// A settled cell stays in while others go on, so that all see the same drift. Returns whether any
// cell is left.
static bool retire_finished(contest *batch) {
    bool all_settled = !batch->settings->repeat;
    for (size_t i = 0; i < batch->count; i++) {
        const contestant *entry = &batch->contestants[i];
        all_settled &=
            entry->has_row || out_of_time(batch, entry) || series_is_settled(entry->fastest);
    }
    bool any_left = false;
    for (size_t i = 0; i < batch->count; i++) {
        contestant *entry = &batch->contestants[i];
        if ((all_settled || out_of_time(batch, entry)) && begin_step(batch, i))
            conclude_timed(batch, entry);
        any_left |= !entry->has_row;
    }
    return any_left;
}

static void clean_up(contestant *entry) {
    release(entry);
    for (size_t i = 0; i < entry->setting_count; i++)
        series_release(&entry->samples[i]);
    free(entry->samples);
    json_decref(entry->cell->ran);
    json_decref(entry->cell->metrics);
    json_decref(entry->cell->settings);
}

bool measure_batch(cell *cells, size_t count, const measure_settings *settings) {
    contest batch = {settings, allocate(count, sizeof(contestant)), .count = count};
    for (size_t i = 0; i < count; i++) {
        cells[i].ran = json_object();
        cells[i].metrics = json_object();
        cells[i].settings = json_array();
        batch.contestants[i].cell = &cells[i];
        if (begin_step(&batch, i))
            prepare(&batch, &batch.contestants[i]);
    }
    for (input_kind input = 0; input < INPUT_KINDS; input++)
        for (size_t i = 0; i < count; i++)
            if (begin_step(&batch, i))
                check(&batch, &batch.contestants[i], input);
    for (size_t round = 0; !batch.device_failed && retire_finished(&batch); round++)
        run_round(&batch, round);

    for (size_t i = 0; i < count; i++)
        clean_up(&batch.contestants[i]);
    sf_buffer_free(&batch.ballast[0]);
    sf_buffer_free(&batch.ballast[1]);
    free(batch.contestants);
    return !batch.device_failed;
}

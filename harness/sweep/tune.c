// One choice changes at a time, around the best so far: all combinations would take hours to
// compile. Each heat goes through the sweeps' own checks and timer.
#include "harness/sweep/tune.h"

#include "harness/base/support.h"
#include "harness/experiments/reduction_cell.h"
#include "harness/experiments/workload.h"
#include "harness/measure/measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNTIL_SETTLED = 0, FINAL_SAMPLES = 200, MOST_CANDIDATES = 64, LARGEST_GROUP = 1024 };

// A smaller gain is as likely to be noise.
static const double MUST_GAIN = 1.02;

typedef struct {
    sf_choice choices[MOST_CANDIDATES];
    double times_ns[MOST_CANDIDATES];
    size_t count;
    size_t wrong;
    const char *failure; // of the device
} heat;

typedef struct {
    sf_device *device;
    const sf_device_info *info;
    workload input;
    sf_choice best;
    heat finalists; // the untuned choice, and each heat's winner
    search_result *result;
} search;

// Spells out the defaults, so that equal choices look equal.
static void enter(const search *job, sf_choice choice, heat *field) {
    sf_request request = sf_choice_request(&choice);
    sf_variant variant;
    if (field->count == MOST_CANDIDATES ||
        sf_choice_check(job->info, job->input.op, &choice) != SF_OK ||
        sf_variant_resolve(job->info, job->input.op, &request, &variant) != SF_OK)
        return;
    choice.group_size = variant.group_size;
    choice.least_items = variant.least_items;
    for (const sf_choice *other = field->choices; other < field->choices + field->count; other++)
        if (strcmp(other->stages, choice.stages) == 0 && other->group_size == choice.group_size &&
            other->least_items == choice.least_items && other->wave == choice.wave)
            return;
    field->choices[field->count++] = choice;
}

static cell_key key_for(const search *job, const sf_choice *choice) {
    const value_list *params = with_count(NULL, "group_size", choice->group_size);
    params = with_count(params, "items", (int64_t)choice->least_items);
    params = with_count(params, "groups", (int64_t)choice->wave);
    return (cell_key){.variant = choice->stages, .n = job->input.count, .params = params};
}

static void take_row(const run_row *row, size_t position, void *context) {
    heat *field = context;
    if (row->status == ROW_OK)
        field->times_ns[position] = row->median_ns.value;
    if (row->status == ROW_WRONG) {
        note("%s is wrong here: %s", row->key.variant, row->reason);
        field->wrong++;
    }
    if (row->status == ROW_ERROR)
        field->failure = intern_format("%s: %s", row->key.variant, row->reason);
}

// The first of the field holds the title, unless another gains enough on it.
static sf_status race(search *job, heat *field, unsigned samples, size_t *winner) {
    cell cells[MOST_CANDIDATES];
    cell_key keys[MOST_CANDIDATES];
    for (size_t i = 0; i < field->count; i++) {
        keys[i] = key_for(job, &field->choices[i]);
        cells[i] = (cell){&reduction_cell, &keys[i], job->device, .shared = &job->input};
        field->times_ns[i] = INFINITY;
    }
    measure_batch(cells, field->count,
                  &(measure_settings){samples, take_row, field, .is_brief = true});
    job->result->wrong += field->wrong;
    *winner = 0;
    for (size_t i = 1; i < field->count; i++)
        if (field->times_ns[i] < fmin(field->times_ns[*winner], field->times_ns[0] / MUST_GAIN))
            *winner = i;
    return field->failure ? sf_fail(SF_DEVICE_ERROR, "%s", field->failure) : SF_OK;
}

static void vary_stage(const search *job, sf_stage_kind kind, heat *field) {
    const sf_stage *stages[SF_STAGE_KINDS];
    sf_stages_parse(job->best.stages, stages);
    for (size_t i = 0; (stages[kind] = sf_stage_at(i)); i++) {
        if (stages[kind]->kind != kind)
            continue;
        sf_choice choice = job->best;
        sf_stages_name(stages, choice.stages);
        // The present parameters may not suit another stage, and a group of one has no stage.
        if (kind == SF_LOAD && !strstr(job->best.stages, stages[kind]->name))
            choice.group_size = choice.least_items = 0;
        if (kind == SF_GROUP &&
            (choice.group_size == 1 || sf_choice_check(job->info, job->input.op, &choice) != SF_OK))
            choice.group_size = choice.least_items = 0;
        enter(job, choice, field);
    }
}

static void vary_load(const search *job, heat *field) { vary_stage(job, SF_LOAD, field); }
static void vary_group(const search *job, heat *field) { vary_stage(job, SF_GROUP, field); }
static void vary_grid(const search *job, heat *field) { vary_stage(job, SF_GRID, field); }

static void vary_group_size(const search *job, heat *field) {
    sf_choice choice = job->best;
    for (choice.group_size = job->info->is_cpu ? 1 : 32; choice.group_size <= LARGEST_GROUP;
         choice.group_size *= job->info->is_cpu ? 4 : 2)
        enter(job, choice, field);
}

// At one size, the items per thread and the grid decide each other. A grid is tried as a cap on the
// groups, and a smaller one also as more items, which lets it grow for a larger input.
static void vary_items_and_grid(const search *job, heat *field) {
    uint64_t per_thread = sf_divide_up(job->input.count, job->best.group_size);
    uint64_t units = job->info->compute_units;
    sf_choice choice = job->best;
    choice.wave = 0;
    for (uint64_t groups = 1; groups <= 4 * units && groups <= per_thread; groups *= 2) {
        choice.least_items = sf_divide_up(per_thread, groups);
        enter(job, choice, field);
    }
    for (choice.wave = units; choice.wave <= 64 * units && choice.wave <= per_thread;
         choice.wave *= 2) {
        choice.least_items = sf_divide_up(per_thread, 2 * choice.wave);
        if (choice.least_items > job->best.least_items)
            choice.least_items = job->best.least_items;
        enter(job, choice, field);
    }
}

static sf_status run_heats(search *job) {
    static void (*const variations[])(const search *, heat *) = {
        vary_load, vary_group, vary_grid, vary_group_size, vary_items_and_grid};
    size_t winner;
    enter(job, job->best, &job->finalists);
    if (!job->finalists.count)
        return SF_UNSUPPORTED;
    for (size_t i = 0; i < SF_COUNT(variations); i++) {
        heat field = {0};
        enter(job, job->best, &field);
        variations[i](job, &field);
        SF_TRY(race(job, &field, UNTIL_SETTLED, &winner));
        job->result->candidates += field.count - (i > 0);
        job->best = field.choices[winner];
        enter(job, job->best, &job->finalists);
    }
    SF_TRY(race(job, &job->finalists, FINAL_SAMPLES, &winner));
    job->result->winner = job->finalists.choices[winner];
    job->result->winner_ns = job->finalists.times_ns[winner];
    job->result->untuned_ns = job->finalists.times_ns[0];
    return isfinite(job->result->winner_ns)
               ? SF_OK
               : sf_fail(SF_NO_MEMORY, "no candidate both fits the device's memory and is right");
}

sf_status search_fastest(sf_device *device, sf_device *host, const sf_operator *op, uint64_t count,
                         search_result *result) {
    *result = (search_result){0};
    search job = {device, sf_device_describe(device), .result = result};
    job.best = sf_choose_auto(job.info, op);
    sf_status status = workload_open(&job.input, host, op, count, 1, 0);
    if (status == SF_OK)
        status = run_heats(&job);
    workload_close(&job.input);
    return status;
}

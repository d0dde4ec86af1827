#include "harness/report/parts.h"

#include "harness/base/support.h"

#include <stdlib.h>

static void add_fact(json_t *lines, const char *name, const char *text) {
    json_t *line = add_line(lines);
    add_text(line, "%s", name);
    add_text(line, "%s", text);
}

static void add_facts(json_t *part, const run_record *run) {
    json_t *lines = add_sheet(part, "Facts", "", true);
    add_header(lines, "fact|value");
    size_t i;
    json_t *device;
    json_array_foreach (json_object_get(run->header, "devices"), i, device) {
        char *words = device_words(device);
        add_fact(lines, i ? text_field(device, "id") : "device", words);
        free(words);
        if (json_object_get(device, "tuning"))
            add_fact(lines, "tuning", "auto used the stored one, which run.json holds");
    }
    const json_t *topology = json_object_get(run->header, "topology");
    add_fact(lines, "cores", size_text(count_field(topology, "cores")).text);
    add_fact(lines, "topology", text_field(topology, "hwloc"));
    static const char *const fields[] = {"compiler", "commit", "command", "started"};
    for (i = 0; i < SF_COUNT(fields); i++)
        add_fact(lines, fields[i], text_field(run->header, fields[i]));
    add_fact(lines, "state", run_is_finished(run) && !run->is_torn ? "finished" : "unfinished");
}

typedef struct {
    size_t cells, timed, wrong, with_interval;
    double *half_widths;
} tally;

static void count_cells(const table *grid, tally *sum) {
    for (size_t i = 0; i < grid->size_count * grid->column_count; i++) {
        const table_entry *entry = &grid->entries[i];
        sum->cells += entry->row != NULL;
        sum->timed += entry->timed;
        sum->wrong += field_is(entry->row, "status", "wrong");
        if (entry->time.has_interval)
            sum->half_widths[sum->with_interval++] =
                50 * (entry->time.high - entry->time.low) / entry->time.median;
    }
}

// NULL for the whole run.
static void add_cost(json_t *lines, const run_record *run, const table_set *set,
                     const char *experiment) {
    tally sum = {.half_widths = allocate(json_array_size(run->rows), sizeof(double))};
    for (const table *grid = set->tables; grid < set->tables + set->count; grid++)
        if (!experiment || field_is(grid->row, "experiment", experiment))
            count_cells(grid, &sum);
    double seconds = 0, bytes = 0;
    const char *name;
    json_t *cost;
    json_object_foreach (json_object_get(run->header, "costs"), name, cost) {
        if (experiment &&
            json_object_get(json_object_get(run->header, "costs"), experiment) != cost)
            continue;
        seconds += json_number_value(json_object_get(cost, "seconds"));
        if ((double)count_field(cost, "peak_memory_bytes") > bytes)
            bytes = (double)count_field(cost, "peak_memory_bytes");
    }
    json_t *line = add_line(lines);
    add_text(line, "%s", experiment ? experiment : "all");
    add_text(line, "%zu", sum.cells);
    add_text(line, "%zu", sum.timed);
    add_text(line, "%zu", sum.wrong);
    add_text(line, "%s", seconds > 0 ? duration_text(seconds * 1e9).text : "");
    add_text(line, "%s", bytes > 0 ? bytes_text(bytes).text : "");
    if (sum.with_interval)
        add_text(line, "%.1f%%", summarize(sum.half_widths, sum.with_interval).median);
    free(sum.half_widths);
}

static void add_costs(json_t *part, const run_record *run, const table_set *set) {
    json_t *lines = add_sheet(part, "Experiments",
                              "Hazards are meant to be wrong. The variation is the median "
                              "half-width of the cells' 95% intervals.",
                              true);
    add_header(lines, "experiment|cells|timed|wrong|time|peak memory|variation");
    json_t *seen = json_object();
    for (const table *grid = set->tables; grid < set->tables + set->count; grid++) {
        const char *experiment = text_field(grid->row, "experiment");
        if (!json_object_get(seen, experiment))
            add_cost(lines, run, set, experiment);
        json_object_set_new(seen, experiment, json_true());
    }
    add_cost(lines, run, set, NULL);
    json_decref(seen);
}

void add_run_part(json_t *document, const run_record *run, const table_set *set) {
    json_t *part =
        add_part(document, RUN_PART, "The run",
                 "Every time belongs to a checked result. The fastest is bold, and = marks a tie: "
                 "the 95% intervals overlap. The roof is the time to move the resident data and do "
                 "nothing else, or for ranks to make one independent jump per node.");
    add_facts(part, run);
    add_costs(part, run, set);
}

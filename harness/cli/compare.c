#include "harness/base/support.h"
#include "harness/cli/commands.h"
#include "harness/report/compare/comparison.h"
#include "harness/report/formats/formats.h"
#include "harness/report/table_names.h"

#include <stdlib.h>
#include <string.h>

static void add_value(json_t *line, const json_t *value) {
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    if (json_is_string(value))
        add_text(line, "%s", json_string_value(value));
    else if (json_is_array(value) || json_is_object(value))
        add_text(line, "hash %08x", (unsigned)hash_json(value));
    else
        add_text(line, "%s", json_is_null(value) ? "none" : text);
    free(text);
}

static void add_differences(json_t *document, json_t *differences) {
    bool differs = json_object_size(differences) > 0;
    json_t *part = add_part(document, "", "The two runs", "");
    json_t *lines = add_sheet(part, differs ? "What differs" : "Nothing differs",
                              "Of the devices, the host, the build and the command.", false);
    if (differs)
        add_header(lines, "fact|A|B");
    const char *name;
    json_t *values;
    json_object_foreach (differences, name, values) {
        json_t *line = add_line(lines);
        add_text(line, "%s", name);
        add_value(line, json_array_get(values, 0));
        add_value(line, json_array_get(values, 1));
    }
}

static json_t *lines_for(json_t *part, json_t *sheets, const json_t *key) {
    char *title = title_of(key);
    json_t *lines = json_object_get(sheets, title);
    if (!lines) {
        lines = add_sheet(part, title, "", false);
        add_header(lines, "cell|device|A|B|B / A|95% interval|verdict");
        json_object_set(sheets, title, lines);
    }
    free(title);
    return lines;
}

static void add_cell(json_t *line, const cell_pair *cell) {
    const json_t *key = key_of(cell);
    add_text(line, "%s at %s", text_field(key, "variant"), size_text(count_field(key, "n")).text);
    if (condition_of(key))
        json_array_set_new(line, 0,
                           json_sprintf("%s, condition 1e%lld",
                                        json_string_value(json_array_get(line, 0)),
                                        json_integer_value(condition_of(key))));
    add_text(line, "%s", text_field(key, "device"));
    for (int run = 0; run < 2; run++) {
        table_entry entry = {cell->rows[run], cell->times[run].count > 0, .time = cell->times[run]};
        add_text(line, "%s", time_text(&entry).text);
    }
    add_text(line, "%s", cell->ratio.count ? figure_text(cell->ratio.median).text : "");
    add_text(line, "%s", interval_text(cell->ratio, figure_text).text);
    add_text(line, "%s", change_text(cell->outcome));
}

static void print_tables(const comparison *both, json_t *differences, const size_t *counts) {
    json_t *document = json_array();
    add_differences(document, differences);
    json_t *part = add_part(document, "", "Median times",
                            both->is_one_machine
                                ? "The intervals allow for the machine's drift between the runs."
                                : "");
    json_t *sheets = json_object();
    for (const cell_pair *cell = both->cells; cell < both->cells + both->count; cell++)
        add_cell(add_line(lines_for(part, sheets, key_of(cell))), cell);
    write_terminal(stdout, document);
    json_decref(sheets);
    json_decref(document);
    printf("%zu cells", both->count);
    const char *separator = ":";
    for (change kind = 0; kind < CHANGE_KINDS; kind++) {
        if (counts[kind]) {
            printf("%s %zu %s", separator, counts[kind], change_text(kind));
            separator = ",";
        }
    }
    putchar('\n');
}

static json_t *cell_json(const cell_pair *cell) {
    static const char *const fields[] = {"experiment", "variant", "device", "op",    "type",
                                         "n",          "timing",  "cache",  "params"};
    json_t *object = json_object();
    for (size_t i = 0; i < SF_COUNT(fields); i++)
        json_object_set(object, fields[i], json_object_get(key_of(cell), fields[i]));
    for (int run = 0; run < 2; run++)
        if (cell->times[run].count)
            json_object_set_new(object, run ? "b_ns" : "a_ns", json_real(cell->times[run].median));
    if (cell->ratio.count)
        json_object_set_new(object, "ratio", json_real(cell->ratio.median));
    if (cell->ratio.has_interval)
        json_object_update_new(
            object, json_pack("{s:f, s:f}", "low", cell->ratio.low, "high", cell->ratio.high));
    json_object_set_new(object, "verdict", json_string(change_text(cell->outcome)));
    json_object_set_new(object, "regression", json_boolean(is_regression(cell)));
    return object;
}

static void print_comparison(const comparison *both, const run_record runs[2], const size_t *counts,
                             bool as_json) {
    json_t *differences = differences_between(runs);
    json_t *cells = json_array();
    for (size_t i = 0; as_json && i < both->count; i++)
        json_array_append_new(cells, cell_json(&both->cells[i]));
    if (as_json)
        print_json(json_pack("{s:O, s:O}", "differences", differences, "cells", cells));
    else
        print_tables(both, differences, counts);
    json_decref(cells);
    json_decref(differences);
}

static sf_status compare(const command_line *line, run_record runs[2], size_t *regressions) {
    uint64_t percent = 5;
    SF_TRY(option_count(line, OPTION_THRESHOLD, 0, 1000, &percent));
    for (int run = 0; run < 2; run++) {
        SF_TRY(run_load(line->operands[run], &runs[run]));
    }
    if (line->options[OPTION_FAIL_ON_REGRESSION] && (!run_is_finished(&runs[1]) || runs[1].is_torn))
        return sf_fail(SF_INVALID, "a regression could hide: the run in %s is incomplete",
                       line->operands[1]);
    for (int run = 0; run < 2; run++)
        note_if_incomplete(&runs[run], line->operands[run]);
    comparison both = compare_runs(runs, (double)percent / 100);
    size_t counts[CHANGE_KINDS] = {0};
    for (size_t i = 0; i < both.count; i++) {
        counts[both.cells[i].outcome]++;
        *regressions += is_regression(&both.cells[i]);
    }
    sf_status status = SF_OK;
    if (counts[NOT_COMPARED] == both.count)
        status = sf_fail(SF_INVALID, "the two runs have no timed cell in common");
    else if (line->options[OPTION_FAIL_ON_REGRESSION] &&
             counts[NOT_COMPARED] + counts[TOO_FEW] == both.count)
        status = sf_fail(SF_INVALID, "no regression could show: an interval needs %d samples",
                         SAMPLES_FOR_AN_INTERVAL);
    else
        print_comparison(&both, runs, counts, line->options[OPTION_JSON]);
    free(both.cells);
    return status;
}

static int run(const command_line *line) {
    run_record runs[2] = {{0}};
    size_t regressions = 0;
    sf_status status = compare(line, runs, &regressions);
    run_release(&runs[0]);
    run_release(&runs[1]);
    if (status != SF_OK || !regressions || !line->options[OPTION_FAIL_ON_REGRESSION])
        return exit_code_for(status);
    fflush(stdout);
    note("%zu %s regressed", regressions, regressions == 1 ? "cell has" : "cells have");
    return EXIT_WRONG;
}

const command compare_command = {
    .name = "compare",
    .operands = "A B ",
    .summary = "Say for each cell whether run B is faster or slower than run A.",
    .least_operands = 2,
    .most_operands = 2,
    .options = {OPTION_FAIL_ON_REGRESSION, OPTION_THRESHOLD, OPTION_JSON},
    .run = run,
};

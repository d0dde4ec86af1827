#include "harness/base/endings.h"
#include "harness/base/numbers.h"
#include "harness/base/support.h"
#include "harness/cli/commands.h"
#include "harness/cli/sweep_options.h"
#include "harness/data/rows.h"
#include "harness/measure/conditions.h"
#include "harness/measure/variant.h"
#include "harness/report/place.h"
#include "harness/report/report.h"
#include "harness/sweep/budget.h"
#include "harness/sweep/devices.h"
#include "harness/sweep/header.h"

#include <limits.h>
#include <stdlib.h>

typedef struct {
    sweep_request request;
    worker_link link;
    json_t *devices;
    json_t *keys;
    run_store store;
} sweep;

static bool is_narrowed(const sweep *job) {
    json_t *usual = json_array();
    for (size_t i = 0; experiment_at(i); i++)
        experiment_list_cells(experiment_at(i), &(sweep_grid){0}, job->devices, usual);
    bool narrowed = job->request.settings.repeat || job->request.grid.user_kernel ||
                    first_uncovered(usual, job->keys);
    json_decref(usual);
    return narrowed;
}

static char *default_folder(const sweep *job) {
    const json_t *device = json_array_get(job->devices, 0);
    char *words = format_text("%s %s", text_field(device, "backend"), text_field(device, "name"));
    char *slug = slug_of(words);
    char *folder = format_text("results/%s", slug);
    if (is_narrowed(job) || store_check_coverage(folder, job->keys) != SF_OK) {
        free(folder);
        folder = format_text("build/runs/%s-%08x", slug,
                             (unsigned)(hash_json(job->keys) + job->request.settings.repeat));
    }
    free(words);
    free(slug);
    return folder;
}

// A size that the user named is refused; one of the default grid is skipped when its turn comes.
static sf_status check_sizes(const sweep *job) {
    for (size_t i = 0; job->request.grid.sizes && i < json_array_size(job->keys); i++) {
        const json_t *key = json_array_get(job->keys, i);
        const experiment *study = experiment_find(text_field(key, "experiment"));
        bool is_too_large = count_field(key, "n") > study->largest_size;
        if (check_memory(key, json_array_get(job->devices, 0)) != SF_OK)
            return is_too_large
                       ? sf_fail(SF_INVALID, "%s; the limit of %s is %s in any case",
                                 sf_last_error(), study->name, size_text(study->largest_size).text)
                       : SF_NO_MEMORY;
        if (is_too_large)
            return sf_fail(SF_INVALID, "size %s is above the limit of %s, %s",
                           size_text(count_field(key, "n")).text, study->name,
                           size_text(study->largest_size).text);
    }
    return SF_OK;
}

// NULL stands for any variant but the roof.
static bool has_variant(const json_t *keys, const char *name) {
    for (size_t i = 0; i < json_array_size(keys); i++)
        if (name ? field_is(json_array_get(keys, i), "variant", name)
                 : !field_is(json_array_get(keys, i), "variant", ROOF_VARIANT))
            return true;
    return false;
}

// An experiment that the options leave nothing of is passed over, unless it was named.
static sf_status list_keys(sweep *job, bool are_named) {
    const json_t *names = job->request.experiments;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const experiment *study = experiment_find(json_string_value(json_array_get(names, i)));
        json_t *keys = json_array();
        experiment_list_cells(study, &job->request.grid, job->devices, keys);
        bool has_cells = has_variant(keys, NULL);
        if (has_cells)
            json_array_extend(job->keys, keys);
        json_decref(keys);
        if (!has_cells && are_named)
            return sf_fail(SF_INVALID, "experiment %s has no cell on %s with these options",
                           study->name, text_field(json_array_get(job->devices, 0), "id"));
    }
    const char *user_kernel = job->request.grid.user_kernel;
    if (user_kernel && !has_variant(job->keys, user_kernel))
        return sf_fail(SF_INVALID, "%s has no column in these experiments; name sync", user_kernel);
    const json_t *variants = job->request.grid.variants;
    for (size_t i = 0; i < json_array_size(variants); i++)
        if (!has_variant(job->keys, json_string_value(json_array_get(variants, i))))
            return sf_fail(
                SF_INVALID,
                "variant %s has no cell with these experiments, types, shapes and timings",
                json_string_value(json_array_get(variants, i)));
    return json_array_size(job->keys)
               ? SF_OK
               : sf_fail(SF_INVALID, "no experiment has these types, shapes and timings");
}

static sf_status open_store(sweep *job, const char *out) {
    char *folder = out ? format_text("%s", out) : default_folder(job);
    json_t *header =
        make_run_header(job->request.command, job->devices, job->keys, &job->request.settings);
    sf_status status = check_report_place(folder, job->keys);
    if (status == SF_OK)
        status = store_open(&job->store, folder, header, job->keys);
    json_decref(header);
    free(folder);
    return status;
}

static bool names_a_companion(const sweep_request *request) {
    for (size_t i = 0; i < json_array_size(request->experiments); i++)
        if (experiment_find(json_string_value(json_array_get(request->experiments, i)))->companion)
            return true;
    return false;
}

static sf_status run_sweep(const command_line *line, sweep *job) {
    SF_TRY(parse_sweep_request(line, &job->request));
    ask_runtimes_to_pin();
    SF_TRY(ask_for_devices(&job->link, job->request.device, &job->devices));
    if (!job->request.device && names_a_companion(&job->request))
        SF_TRY(add_other_devices(&job->link, job->devices));
    const json_t *device = json_array_get(job->devices, 0);
    SF_TRY(list_keys(job, line->operand_count > 0));
    SF_TRY(check_sizes(job));
    SF_TRY(open_store(job, line->options[OPTION_OUT]));

    note("sweeping %s (%s) into %s", text_field(device, "id"), text_field(device, "name"),
         job->store.folder);
    for (size_t i = 1; i + 1 < json_array_size(job->devices); i++)
        note("and %s (%s)", text_field(json_array_get(job->devices, i), "id"),
             text_field(json_array_get(job->devices, i), "name"));
    set_farewell("\nsyncfold: interrupted; the same command resumes\n");
    SF_TRY(supervise(&job->link, &job->store, job->keys, &job->request.settings));
    SF_TRY(store_finish(&job->store));
    set_farewell(
        "\nsyncfold: interrupted; the run is finished, and `syncfold report` reports it\n");
    return report_runs(&job->store.location, 1, job->store.location, true);
}

static int exit_code_of_rows(const json_t *rows) {
    int code = EXIT_FINE;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (cell_may_fail(row))
            continue;
        if (field_is(row, "status", "wrong"))
            return EXIT_WRONG;
        if (field_is(row, "status", "error"))
            code = EXIT_DEVICE_FAILURE;
    }
    return code;
}

static int run(const command_line *line) {
    outlive_readers();
    sweep job = {.keys = json_array(), .store = CLOSED_STORE};
    sf_status status = run_sweep(line, &job);
    int code = status == SF_OK ? exit_code_of_rows(job.store.run.rows) : exit_code_for(status);
    link_close(&job.link);
    store_close(&job.store);
    release_sweep_request(&job.request);
    json_decref(job.devices);
    json_decref(job.keys);
    return code;
}

static void print_list(const char *title, bool of_companions) {
    puts(title);
    for (size_t i = 0; experiment_at(i); i++)
        if ((experiment_at(i)->companion != NULL) == of_companions)
            printf("  %-19s %s\n", experiment_at(i)->name, experiment_at(i)->summary);
}

static void print_experiments(void) {
    print_list("\nExperiments, all of which run if none is named:", false);
    print_list("\nCompanions, which run if named or with --budget none, on every device:", true);
}

const command sweep_command = {
    .name = "sweep",
    .operands = "[EXPERIMENT...] ",
    .summary = "Check and time variants, record the run, and report it.",
    .most_operands = INT_MAX,
    .options = {OPTION_SIZES, OPTION_VARIANTS, OPTION_OPS, OPTION_TYPES, OPTION_LOAD, OPTION_SHAPES,
                OPTION_TIMING, OPTION_CACHE, OPTION_REPEAT, OPTION_SEED, OPTION_DEVICE, OPTION_OUT,
                OPTION_BUDGET, OPTION_TIMEOUT, OPTION_KERNEL_FILE, OPTION_KERNEL, OPTION_ITEMS,
                OPTION_GROUP_SIZE},
    .run = run,
    .print_more_help = print_experiments,
};

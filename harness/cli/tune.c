#include "harness/sweep/tune.h"
#include "harness/base/endings.h"
#include "harness/base/numbers.h"
#include "harness/base/output.h"
#include "harness/base/support.h"
#include "harness/cli/commands.h"
#include "harness/cli/sweep_options.h"
#include "harness/experiments/reductions.h"
#include "harness/measure/conditions.h"
#include "harness/sweep/budget.h"
#include "reduce/operators.h"
#include "reduce/tuning.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    sweep_request request;
    sf_device *device;
    sf_device *host;
    json_t *description; // of the device
    json_t *keys;
    size_t wrong;
} tuner;

static sf_status open_devices(const command_line *line, tuner *job) {
    ask_runtimes_to_pin();
    SF_TRY(open_chosen_device(line->options[OPTION_DEVICE], &job->device));
    const sf_device_info *info = sf_device_describe(job->device);
    if (!info->prelude)
        return sf_fail(SF_INVALID, "the host runs no kernels, so it has nothing to tune");
    if (info->is_simulated)
        return sf_fail(SF_INVALID, "%s is a simulator, whose times mean nothing", info->id);
    job->description = device_json(info);
    note_unused_tuning(job->device);
    return sf_device_open("host", &job->host);
}

static sf_status list_work(tuner *job) {
    json_t *keys = json_array();
    bool has_f64 = json_is_true(json_object_get(job->description, "f64"));
    sweep_grid usual = {.sizes = json_pack("[iii]", 32 << 10, 1 << 20, 32 << 20),
                        .variants = json_pack("[s]", "auto"),
                        .types = json_pack("[ss*ss]", "f32", has_f64 ? "f64" : NULL, "i32", "i64"),
                        .timings = json_pack("[s]", "resident")};
    list_reductions("sync", &job->request.grid, usual, job->description, keys);
    for (size_t i = 0; i < json_array_size(keys); i++)
        if (field_is(json_array_get(keys, i), "variant", "auto"))
            json_array_append(job->keys, json_array_get(keys, i));
    json_decref(keys);
    for (size_t i = 0; i < json_array_size(job->keys); i++) {
        const json_t *key = json_array_get(job->keys, i);
        if (count_field(key, "n") == 0 || count_field(key, "n") > SF_MAX_ELEMENTS)
            return sf_fail(SF_INVALID, "the sizes to tune for are 1 to 4G");
        SF_TRY(check_memory(key, job->description));
    }
    return SF_OK;
}

static sf_status tune_one(tuner *job, const json_t *key) {
    const sf_operator *op;
    search_result found;
    uint64_t count = count_field(key, "n");
    SF_TRY(operator_of(key, &op));
    sf_status status = search_fastest(job->device, job->host, op, count, &found);
    job->wrong += found.wrong;
    SF_TRY(status);
    SF_TRY(sf_tuning_store(sf_device_describe(job->device), op, count, &found.winner));
    printf("%-6s %-4s %6s %-26s %5u %7" PRIu64 " %6.0" PRIu64 " %9s %9s %7zu\n", op->name,
           sf_type_name(op->type), size_text(count).text, found.winner.stages,
           found.winner.group_size, found.winner.least_items, found.winner.wave,
           duration_text(found.winner_ns).text, duration_text(found.untuned_ns).text,
           found.candidates);
    flush_standard_output();
    return SF_OK;
}

static sf_status tune(const command_line *line, tuner *job) {
    int folder;
    SF_TRY(parse_sweep_request(line, &job->request));
    SF_TRY(open_devices(line, job));
    SF_TRY(list_work(job));
    SF_TRY(sf_tuning_open_folder(&folder)); // before minutes of work
    close(folder);
    char *path = sf_tuning_path(sf_device_describe(job->device));
    note("tuning %s (%s) in %zu searches; each winner goes into %s at once",
         text_field(job->description, "id"), text_field(job->description, "name"),
         json_array_size(job->keys), path);
    free(path);
    printf("%-6s %-4s %6s %-26s %5s %7s %6s %9s %9s %7s\n", "op", "type", "size", "winner", "group",
           "items", "groups", "time", "untuned", "checked");
    for (size_t i = 0; i < json_array_size(job->keys); i++)
        SF_TRY(tune_one(job, json_array_get(job->keys, i)));
    return SF_OK;
}

static int run(const command_line *line) {
    outlive_readers();
    tuner job = {.keys = json_array()};
    int code = exit_code_for(tune(line, &job));
    release_sweep_request(&job.request);
    json_decref(job.description);
    json_decref(job.keys);
    sf_device_close(job.device);
    sf_device_close(job.host);
    return job.wrong ? EXIT_WRONG : code;
}

static void print_defaults(void) {
    puts("\nBy default: the sum of each type, at 32K, 1M and 32M.");
}

const command tune_command = {
    .name = "tune",
    .operands = "",
    .summary = "Search for the fastest safe variants of a device, and store them for auto.",
    .options = {OPTION_DEVICE, OPTION_OPS, OPTION_TYPES, OPTION_SIZES},
    .run = run,
    .print_more_help = print_defaults,
};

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
    GArray *keys;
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
    run_device facts = device_facts(info);
    g_array_append_val(job->request.grid.devices, facts);
    note_unused_tuning(job->device);
    return sf_device_open("host", &job->host);
}

static sf_status list_work(tuner *job) {
    const sweep_grid *grid = &job->request.grid;
    cell_axes usual = {SIZES(32 * K, M, 32 * M), .ops = NAMES("sum"),
                       .types = chosen_device(grid)->f64 == FLAG_YES
                                    ? NAMES("f32", "f64", "i32", "i64")
                                    : NAMES("f32", "i32", "i64")};
    g_autoptr(GArray) batches = list_batches(experiment_find("sync"), grid, given_or(grid, usual));
    const sf_operator *op;
    FOR_EACH (const cell_key, key, batches) {
        if (operator_of(key, &op) != SF_OK) // it is a companion's
            continue;
        if (key->n == 0 || key->n > SF_MAX_ELEMENTS)
            return sf_fail(SF_INVALID, "the sizes to tune for are 1 to 4G");
        SF_TRY(check_memory(key, chosen_device(grid)));
        g_array_append_vals(job->keys, key, 1);
    }
    return SF_OK;
}

static sf_status tune_one(tuner *job, const cell_key *key) {
    const sf_operator *op;
    search_result found;
    uint64_t count = key->n;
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
    const run_device *device = chosen_device(&job->request.grid);
    note("tuning %s (%s) in %u searches; each winner goes into %s at once", device->id,
         device->name, job->keys->len, path);
    free(path);
    printf("%-6s %-4s %6s %-26s %5s %7s %6s %9s %9s %7s\n", "op", "type", "size", "winner", "group",
           "items", "groups", "time", "untuned", "checked");
    FOR_EACH (const cell_key, key, job->keys)
        SF_TRY(tune_one(job, key));
    return SF_OK;
}

static int run(const command_line *line) {
    outlive_readers();
    tuner job = {.keys = new_key_list()};
    int code = exit_code_for(tune(line, &job));
    release_sweep_request(&job.request);
    g_array_unref(job.keys);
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

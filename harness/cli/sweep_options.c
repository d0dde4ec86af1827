#include "harness/cli/sweep_options.h"

#include "harness/base/numbers.h"
#include "harness/base/support.h"
#include "harness/cli/kernel_options.h"
#include "harness/experiments/companions/companion.h"
#include "harness/experiments/shapes.h"
#include "harness/kernel/user_variant.h"
#include "harness/measure/variant.h"
#include "reduce/operators.h"

#include <stdlib.h>
#include <string.h>

typedef sf_status item_parser(const char *text, json_t **item);

static sf_status parse_size_item(const char *text, json_t **item) {
    uint64_t size;
    SF_TRY(parse_size(text, &size));
    *item = json_integer((json_int_t)size);
    return SF_OK;
}

static sf_status parse_variant(const char *text, json_t **item) {
    bool known = false;
    for (size_t i = 0; experiment_at(i); i++)
        known |= experiment_knows_variant(experiment_at(i), text);
    reduction_variant who;
    if (!known) // its message is the most helpful
        SF_TRY(variant_find(text, &who));
    *item = json_string(text);
    return SF_OK;
}

static sf_status parse_shape(const char *text, json_t **item) {
    if (!shape_find(text))
        return sf_fail(SF_INVALID, "unknown shape '%s'; see `syncfold sweep --help`", text);
    *item = json_string(text);
    return SF_OK;
}

static sf_status parse_type(const char *text, json_t **item) {
    sf_type type;
    SF_TRY(sf_type_find(text, &type));
    *item = json_string(text);
    return SF_OK;
}

static sf_status parse_operator(const char *text, json_t **item) {
    const sf_operator *op;
    bool known = false;
    for (size_t i = 0; experiment_at(i); i++)
        known |=
            experiment_at(i)->companion && companion_knows_op(experiment_at(i)->companion, text);
    if (!known)
        SF_TRY(sf_operator_find(text, SF_F32, &op));
    *item = json_string(text);
    return SF_OK;
}

static sf_status parse_timing(const char *text, json_t **item) {
    if (strcmp(text, "resident") != 0 && strcmp(text, "end-to-end") != 0)
        return sf_fail(SF_INVALID, "--timing takes resident or end-to-end, not '%s'", text);
    *item = json_string(text);
    return SF_OK;
}

// Numbers go in ascending order and names in the order given, each once. Takes the item over.
static void add_once(json_t *list, json_t *item) {
    size_t position = 0;
    while (position < json_array_size(list) && !json_equal(json_array_get(list, position), item) &&
           json_integer_value(json_array_get(list, position)) <= json_integer_value(item))
        position++;
    if (!json_equal(json_array_get(list, position), item))
        json_array_insert(list, position, item);
    json_decref(item);
}

static sf_status parse_list(const char *text, item_parser *parse_item, json_t **list) {
    if (!text)
        return SF_OK;
    *list = json_array();
    char *copy = format_text("%s", text);
    sf_status status = SF_OK;
    for (char *rest = copy; rest && status == SF_OK;) {
        char *word = strsep(&rest, ",");
        word += strspn(word, " ");
        for (size_t length = strlen(word); length && word[length - 1] == ' '; length--)
            word[length - 1] = '\0';
        json_t *item;
        // Otherwise 1,000,000 would be the sizes 1 and 0.
        if (word != copy && word[0] == '0' && strspn(word, "0123456789") == 3)
            status = sf_fail(SF_INVALID, "'%s' is ambiguous: commas separate sizes, not thousands",
                             text);
        else if ((status = parse_item(word, &item)) == SF_OK)
            add_once(*list, item);
    }
    free(copy);
    return status;
}

static sf_status parse_experiments(const command_line *line, bool is_full, json_t *names) {
    for (int i = 0; i < line->operand_count; i++) {
        if (!experiment_find(line->operands[i]))
            return sf_fail(SF_INVALID,
                           "unknown experiment '%s'; `syncfold sweep --help` lists them",
                           line->operands[i]);
        add_once(names, json_string(line->operands[i]));
    }
    if (line->operand_count == 0 && line->options[OPTION_KERNEL_FILE])
        add_once(names, json_string("sync"));
    bool wants_all = json_array_size(names) == 0;
    for (size_t i = 0; wants_all && experiment_at(i); i++)
        if (is_full || !experiment_at(i)->companion)
            add_once(names, json_string(experiment_at(i)->name));
    return SF_OK;
}

static sf_status parse_settings(const command_line *line, sweep_settings *settings) {
    uint64_t repeat = 0;
    settings->seed = 1;
    SF_TRY(option_count(line, OPTION_SEED, 0, INT64_MAX, &settings->seed));
    SF_TRY(option_count(line, OPTION_REPEAT, 1, 100000, &repeat));
    settings->repeat = (unsigned)repeat;
    SF_TRY(option_seconds(line, OPTION_TIMEOUT, &settings->timeout_seconds));
    // Whoever names the variants wants them run.
    const char *budget = line->options[OPTION_BUDGET];
    settings->has_budget = budget ? strcmp(budget, "none") != 0 : !line->options[OPTION_VARIANTS];
    return settings->has_budget ? option_seconds(line, OPTION_BUDGET, &settings->budget_seconds)
                                : SF_OK;
}

static sf_status parse_kernel(const command_line *line, sweep_request *request) {
    kernel_file file;
    sf_status status = option_kernel_file(line, line->options[OPTION_KERNEL_FILE], &file);
    request->device = option_device_for(line, &file);
    if (status == SF_OK && file.text) {
        request->settings.kernel = kernel_file_json(&file);
        request->grid.user_kernel = user_variant_register(request->settings.kernel)->name;
    } else if (status == SF_OK && line->options[OPTION_GROUP_SIZE]) {
        status = sf_fail(SF_INVALID, "--group-size goes with --kernel-file");
    }
    kernel_file_release(&file);
    return status;
}

// It holds no path.
static json_t *recorded_command(const command_line *line, const char *user_kernel) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = open_memstream(&text, &bytes);
    fputs("syncfold sweep", out);
    for (int i = 0; i < line->operand_count; i++)
        fprintf(out, " %s", line->operands[i]);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (line->options[id] && id != OPTION_OUT)
            fprintf(out, " --%s %s", option_name(id),
                    id == OPTION_KERNEL_FILE ? user_kernel : line->options[id]);
    fclose(out);
    json_t *command = reason_json(text);
    free(text);
    return command;
}

// The usual message lists what the reductions have.
static sf_status parse_names(const command_line *line, option_id id, item_parser *parse_item,
                             json_t **list) {
    sf_status status = parse_list(line->options[id], parse_item, list);
    const experiment *study = line->operand_count ? experiment_find(line->operands[0]) : NULL;
    if (status == SF_OK || !study || !study->companion)
        return status;
    return sf_fail(SF_INVALID, "--%s '%s' has a name that %s lacks; docs/companions.md lists them",
                   option_name(id), line->options[id], study->name);
}

sf_status parse_sweep_request(const command_line *line, sweep_request *request) {
    *request = (sweep_request){.experiments = json_array()};
    sweep_grid *grid = &request->grid;
    SF_TRY(parse_kernel(line, request));
    request->command = recorded_command(line, grid->user_kernel);
    grid->is_full = strcmp(option_or(line, OPTION_BUDGET, ""), "none") == 0;
    SF_TRY(parse_experiments(line, grid->is_full, request->experiments));
    SF_TRY(parse_list(line->options[OPTION_SIZES], parse_size_item, &grid->sizes));
    SF_TRY(parse_names(line, OPTION_VARIANTS, parse_variant, &grid->variants));
    SF_TRY(parse_list(line->options[OPTION_TYPES], parse_type, &grid->types));
    SF_TRY(parse_list(line->options[OPTION_TIMING], parse_timing, &grid->timings));
    SF_TRY(parse_list(line->options[OPTION_SHAPES], parse_shape, &grid->shapes));
    SF_TRY(parse_names(line, OPTION_OPS, parse_operator, &grid->ops));
    grid->load = line->options[OPTION_LOAD];
    if (grid->load && !sf_stage_find(SF_LOAD, grid->load, strlen(grid->load)))
        return sf_fail(SF_INVALID, "there is no load stage '%s'; `syncfold variants` lists them",
                       grid->load);
    if (grid->load && grid->variants)
        return sf_fail(SF_INVALID, "--load and --variants both choose the variants; give one");
    if (grid->user_kernel && grid->variants)
        add_once(grid->variants, json_string(grid->user_kernel));
    grid->is_named = line->operand_count > 0;
    grid->cache = line->options[OPTION_CACHE];
    if (grid->cache && strcmp(grid->cache, "warm") != 0 && strcmp(grid->cache, "cold") != 0)
        return sf_fail(SF_INVALID, "--cache takes warm or cold, not '%s'", grid->cache);
    return parse_settings(line, &request->settings);
}

void release_sweep_request(sweep_request *request) {
    json_decref(request->experiments);
    json_decref(request->grid.sizes);
    json_decref(request->grid.variants);
    json_decref(request->grid.types);
    json_decref(request->grid.timings);
    json_decref(request->grid.shapes);
    json_decref(request->grid.ops);
    json_decref(request->command);
    json_decref(request->settings.kernel);
}

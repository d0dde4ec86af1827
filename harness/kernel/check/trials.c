#include "harness/kernel/check/trials.h"

#include "harness/base/numbers.h"
#include "harness/base/support.h"
#include "harness/kernel/check/trial_input.h"
#include "harness/kernel/passes.h"
#include "reduce/reference.h"

#include <math.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LARGEST_SIZE = 1 << 21,
    LARGEST_SIMULATED_SIZE = 1 << 12,
    LARGEST_WATCHED_TILE = 1 << 15,
    RANDOM_SIZES = 8,
    MOST_SCANNED = 1024, // sizes, or places of the winner, that are tried one by one
    MOST_SHOWN = 8,      // elements of a failing input
};

typedef struct {
    const check_request *request;
    bool is_watched;
    FILE *reports;
    user_program program;
    unsigned runs;
    uint64_t wrong_size; // the smallest so far; 0 if all were right
} trials;

static void report(const trials *job, const char *field, json_t *value) {
    json_t *message = json_pack("{s:o}", field, value);
    json_dumpf(message, job->reports, JSON_COMPACT);
    fputc('\n', job->reports);
    fflush(job->reports);
    json_decref(message);
}

static const char *likely_cause(const user_program *program, sf_value actual, uint64_t size,
                                output_faults faults, bool is_element) {
    double number = sf_type_is_float(actual.type) ? actual.real : (double)actual.integer;
    if (faults.wrote_past_the_end)
        return "The kernel wrote past the end of its output, which has one slot per group.";
    if (isnan(number) || faults.skipped_a_slot)
        return "The result holds poison: the kernel read past the end of its input or from a slot "
               "that nothing wrote, or it did not set its group's output slot, which starts as "
               "poison.";
    if (program->op->needs_elements && !is_element)
        return "The result is none of the elements. A work-item without one must bring a value "
               "that "
               "cannot win, such as an infinity: not 0, FLT_MIN or a large number. Or a variable "
               "has "
               "a narrower type.";
    if (program->group_size & (program->group_size - 1))
        return "The group size is no power of two, so a tree that halves it skips slots.";
    if (program->items > 1 && size > program->group_size)
        return "Each group must cover its size times --items elements.";
    return GENERAL_ADVICE;
}

static json_t *shown_input(const sf_operator *op, const char *elements, uint64_t size) {
    if (size > MOST_SHOWN)
        return json_null();
    json_t *values = json_array();
    for (uint64_t i = 0; i < size; i++) {
        sf_value value = sf_reference_of(op, elements + i * op->element_bytes, NULL, 1).value;
        value.type = sf_type_is_float(op->type) ? op->type : value.type;
        json_array_append_new(values, json_string(value_text(value).text));
    }
    return values;
}

static bool is_among(const sf_operator *op, sf_value value, const char *elements, uint64_t size) {
    for (uint64_t i = 0; op->needs_elements && i < size; i++) {
        const char *element = elements + i * op->element_bytes;
        if (op->type == SF_F32   ? *(const float *)element == value.real
            : op->type == SF_F64 ? *(const double *)element == value.real
            : op->type == SF_I32 ? *(const int32_t *)element == value.integer
                                 : *(const int64_t *)element == value.integer)
            return true;
    }
    return false;
}

static sf_status run_and_judge(trials *job, user_passes *passes, const void *elements,
                               uint32_t seed) {
    const sf_operator *op = job->program.op;
    uint64_t size = passes->lengths[0];
    sf_accumulator total;
    sf_value actual;
    output_faults faults;
    SF_TRY(user_passes_load(passes, elements));
    SF_TRY(user_passes_poison(passes));
    SF_TRY(user_passes_run(passes, NULL, &total));
    SF_TRY(user_passes_inspect(passes, &faults));
    SF_TRY(op->finish(&total, &actual));
    sf_reference expected = sf_reference_of(op, elements, NULL, size);
    if (sf_reference_judge(&expected, actual, 0).right && !faults.wrote_past_the_end)
        return SF_OK;
    job->wrong_size = size;
    expected.value.type = actual.type;
    report(job, "wrong",
           json_pack("{s:I, s:I, s:s, s:s, s:o, s:s}", "size", (json_int_t)size, "seed",
                     (json_int_t)seed, "expected", value_text(expected.value).text, "actual",
                     value_text(actual).text, "input", shown_input(op, elements, size),
                     "explanation",
                     likely_cause(&job->program, actual, size, faults,
                                  is_among(op, actual, elements, size))));
    return SF_OK;
}

static sf_status try_once(trials *job, uint64_t size, uint32_t seed) {
    report(job, "trying",
           json_pack("{s:I, s:I}", "size", (json_int_t)size, "seed", (json_int_t)seed));
    job->runs++;
    user_passes passes;
    uint64_t guard = job->is_watched ? 0 : 2 * user_program_tile(&job->program);
    SF_TRY(user_passes_plan(&job->program, size, guard, &passes));
    void *elements = trial_input(job->program.op, size, seed);
    sf_status status = run_and_judge(job, &passes, elements, seed);
    free(elements);
    user_passes_free(&passes);
    return status;
}

// From seed 1, a search's winner comes last, next to last, first, and anywhere.
static sf_status try_seeds(trials *job, uint64_t size) {
    uint32_t first = job->request->seed;
    uint64_t steps[] = {0, 1, size - 1, trial_draw(first, size) % size};
    for (size_t i = 0; i < SF_COUNT(steps) && job->wrong_size != size; i++)
        SF_TRY(try_once(job, size, (uint32_t)(first + steps[i])));
    return SF_OK;
}

static int compare_sizes(const void *one, const void *other) {
    return (*(const uint64_t *)one > *(const uint64_t *)other) -
           (*(const uint64_t *)one < *(const uint64_t *)other);
}

static sf_status try_edges(trials *job) {
    uint64_t group = job->program.group_size;
    uint64_t tile = user_program_tile(&job->program);
    bool is_slow = sf_device_describe(job->program.plain.device)->is_simulated;
    uint64_t largest = is_slow ? LARGEST_SIMULATED_SIZE : LARGEST_SIZE;
    const uint64_t edges[] = {2, 32, 64, group / 2 + 1, group, tile, 2 * tile, tile * tile};
    uint64_t sizes[3 * SF_COUNT(edges) + RANDOM_SIZES];
    size_t count = 0;
    for (size_t i = 0; i < 3 * SF_COUNT(edges); i++)
        if (edges[i / 3] <= largest || edges[i / 3] <= 2 * tile)
            sizes[count++] = edges[i / 3] + i % 3 - 1;
    for (unsigned i = 0; i < RANDOM_SIZES; i++)
        sizes[count++] = 1 + trial_draw(job->request->seed, i) % (largest >> (i + 1));
    qsort(sizes, count, sizeof *sizes, compare_sizes);
    for (size_t i = 0; i < count && !job->wrong_size; i++)
        if (sizes[i] != (i ? sizes[i - 1] : 0))
            SF_TRY(try_seeds(job, sizes[i]));
    // A search that loses one slot of a group is wrong only if the winner is in that slot.
    uint32_t places = job->program.op->needs_elements ? MOST_SCANNED : 0;
    for (uint32_t i = 0; i < places && i < tile && i * tile < LARGEST_SIZE && !job->wrong_size; i++)
        SF_TRY(try_once(job, tile, job->request->seed + i));
    return SF_OK;
}

static sf_status shrink(trials *job) {
    uint64_t right = 0;
    while (right + 1 < job->wrong_size) {
        uint64_t size = right < MOST_SCANNED ? right + 1 : (right + job->wrong_size) / 2;
        SF_TRY(try_seeds(job, size));
        right = job->wrong_size == size ? right : size;
    }
    return SF_OK;
}

static sf_status try_all(trials *job) {
    const check_request *request = job->request;
    if (request->size)
        return try_once(job, request->size, request->seed);
    if (!job->is_watched) {
        SF_TRY(try_edges(job));
        return shrink(job);
    }
    // Full groups come first, as Oclgrind falls silent after many errors at a ragged end.
    uint64_t tile = user_program_tile(&job->program);
    tile = tile < LARGEST_WATCHED_TILE ? tile : LARGEST_WATCHED_TILE;
    SF_TRY(try_once(job, 2 * tile, request->seed));
    SF_TRY(try_once(job, tile + tile / 2 + 1, request->seed));
    return try_once(job, 1, request->seed);
}

// Keeps its lines, unlike a row's reason.
static json_t *log_json(const char *log) {
    char *text = format_text("%s", log);
    for (char *letter = text; *letter; letter++)
        if (*letter != '\n' && (*letter < ' ' || *letter > '~'))
            *letter = ' ';
    json_t *value = json_string(text);
    free(text);
    return value;
}

static sf_status build(trials *job, sf_device **device) {
    const check_request *request = job->request;
    const user_program *program = &job->program;
    SF_TRY(sf_device_open(request->device, device));
    const sf_device_info *info = sf_device_describe(*device);
    report(job, "device", json_pack("{s:s, s:o}", "id", info->id, "name", reason_json(info->name)));
    SF_TRY(user_program_build(&request->file, *device, request->op, !request->has_type,
                              &job->program));
    report(job, "built",
           json_pack("{s:o, s:s, s:i}", "kernel", reason_json(program->plain.name), "type",
                     sf_type_name(program->op->type), "group_size", program->group_size));
    return SF_OK;
}

void run_trials(const check_request *request, bool is_watched) {
    trials job = {request, is_watched, .reports = fdopen(dup(STDOUT_FILENO), "w")};
    // What a kernel prints must not pass for a report, and its crash should leave no core file.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    sf_device *device = NULL;
    sf_status status = build(&job, &device);
    if (status == SF_OK)
        status = try_all(&job);
    if (status == SF_OK)
        report(&job, "runs", json_integer(job.runs));
    else if (job.program.is_rejected)
        report(&job, "rejected", log_json(sf_last_error()));
    else if (job.runs && status == SF_DEVICE_ERROR)
        report(&job, "fault", reason_json(sf_last_error()));
    else
        report(&job, "refused",
               json_pack("{s:o, s:i}", "message", reason_json(sf_last_error()), "status", status));
    user_program_release(&job.program);
    sf_device_close(device);
    fclose(job.reports);
}

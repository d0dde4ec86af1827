// The job of `syncfold reduce`, as a whole process, on a file that the system has cached.
#include "harness/base/output.h"
#include "harness/bench/python.h"
#include "harness/bench/reduction_case.h"
#include "harness/data/writer.h"

#include <stdlib.h>

static const char *column_of_file(const bench_case *input) {
    return text_is(input->data, "csv") ? "mass" : "";
}

static void write_table(FILE *file, const number_list *numbers) {
    static const char *const trees[] = {"ash", "silver birch", "elm", "oak", "larch"};
    fputs("id,tree,mass,year\n", file);
    for (uint64_t row = 0; row < numbers->count; row++)
        fprintf(file, "%llu,%s,%s,%u\n", (unsigned long long)row, trees[row * row % 7 % 5],
                value_text(number_at(numbers, row)).text, (unsigned)(1900 + row % 127));
}

static sf_status open_file(bench_case *input) {
    SF_TRY(open_reduction_case(input));
    number_list numbers = {input->type, input->count, input->inputs->elements};
    input->path = bench_file(intern_format("input.%s", input->data));
    FILE *file = fopen(input->path, "w");
    if (!file)
        return cannot_write(input->path);
    if (*column_of_file(input))
        write_table(file, &numbers);
    else
        write_numbers(file, format_by_name(input->path), &numbers);
    // Or the system would write it back while the runners are timed.
    bool is_written = fflush(file) == 0 && fsync(fileno(file)) == 0;
    return fclose(file) == 0 && is_written ? SF_OK : cannot_write(input->path);
}

static sf_status store_printed(const bench_case *input, const char *printed) {
    double real = strtod(printed, NULL);
    store_value(input, (sf_value){.real = input->type == SF_F32 ? (float)real : real,
                                  strtoll(printed, NULL, 10)});
    return SF_OK;
}

static sf_status run_ours(bench_turn *self) {
    const bench_case *input = self->input;
    const char *column = column_of_file(input);
    const char *printed;
    SF_TRY(bench_run_command(
        NAMES("reduce", input->path, "--op", input->op, *column ? "--column" : NULL, column),
        &printed));
    return store_printed(input, printed);
}

static sf_status run_peer(bench_turn *self) {
    const bench_case *input = self->input;
    const char *printed;
    SF_TRY(bench_run_python(
        self->runner->detail,
        NAMES(input->path, input->op, text_is(input->data, "npy") ? NULL : column_of_file(input)),
        &printed));
    return store_printed(input, printed);
}

static const bench_runner ours = {"reduce", ROLE_OURS, .run = run_ours};
static const bench_runner numpy = {"numpy", ROLE_PEER, run_peer, .prepare = python_find_package,
                                   .detail = "commands.with_numpy"};
static const bench_runner polars = {"polars", ROLE_PEER, run_peer, .prepare = python_find_package,
                                    .detail = "commands.with_polars"};

// Text has no f32, and the longest would take a while to write.
static bool is_usual(const bench_case *input) {
    if (text_is(input->data, "npy"))
        return input->count != 10 * MILLION;
    return input->type != SF_F32 && input->count < 100 * MILLION && text_is(input->op, "sum");
}

static void targets(const bench_case *input, bench_target *next) {
    *next = text_is(input->data, "npy")
                ? (bench_target){"reduce FILE.npy: 1 x NumPy", ours.name, {{numpy.name, 1}}}
                : (bench_target){
                      "reduce on text and CSV: 1.5 x Polars", ours.name, {{polars.name, 1.5}}};
}

const bench_job reduce_command_job = {"reduce-command",
                                      NAMES("sum", "argmax"),
                                      NAMES("f32", "f64", "i64"),
                                      NAMES("npy", "txt", "csv"),
                                      SIZES(1000, 10 * MILLION, 100 * MILLION),
                                      is_usual,
                                      sizeof(reduction_case),
                                      open_file,
                                      .verify = verify_rounded,
                                      .is_command = true,
                                      .runners = {&ours, &numpy, &polars},
                                      targets};

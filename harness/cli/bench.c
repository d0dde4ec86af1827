#include "harness/base/output.h"
#include "harness/base/support.h"
#include "harness/bench/lines.h"
#include "harness/bench/supplies.h"
#include "harness/cli/commands.h"
#include "harness/cli/sweep_options.h"
#include "harness/measure/conditions.h"
#include "harness/report/formats/formats.h"

#include <math.h>

typedef struct {
    const command_line *line;
    sweep_request request;
    bench_case common; // to all cases
    bench_findings findings;
} benchmark;

static bool is_usual(const bench_job *job, bench_case input) {
    double wanted = (double)input.count;
    input.count = job->sizes.items[0];
    for (size_t i = 1; i < job->sizes.count; i++)
        if (wanted > sqrt((double)job->sizes.items[i - 1] * (double)job->sizes.items[i]))
            input.count = job->sizes.items[i];
    return !job->is_usual || job->is_usual(&input);
}

static void run_size(benchmark *all, const bench_job *job, uint64_t count) {
    const cell_axes *given = &all->request.grid.given;
    for (name_list op = job->ops; *op; op++) {
        for (name_list type = job->types; *type; type++) {
            for (name_list data = job->kinds_of_data; *data; data++) {
                bench_case input = all->common;
                input.op = *op;
                input.data = *data;
                input.count = count;
                sf_type_find(*type, &input.type);
                if (list_admits(given->ops, *op) && list_admits(given->types, *type) &&
                    is_usual(job, input))
                    measure_case(job, &input, &all->findings);
            }
        }
    }
}

static sf_status choose_jobs(const command_line *line, GPtrArray *jobs) {
    for (size_t i = 0; line->operand_count == 0 && bench_job_at(i); i++)
        g_ptr_array_add(jobs, (void *)bench_job_at(i));
    for (int operand = 0; operand < line->operand_count; operand++) {
        size_t i = 0;
        while (bench_job_at(i) && !text_is(bench_job_at(i)->name, line->operands[operand]))
            i++;
        if (!bench_job_at(i))
            return sf_fail(SF_INVALID, "unknown job '%s'; `syncfold bench --help` lists them",
                           line->operands[operand]);
        g_ptr_array_add(jobs, (void *)bench_job_at(i));
    }
    return SF_OK;
}

static sf_status report(benchmark *all) {
    const char *path = all->line->options[OPTION_BENCH_OUT];
    g_autoptr(GPtrArray) brief = bench_document(&all->findings, false);
    write_terminal(stdout, brief);
    for (size_t i = 0; i < all->findings.remarks->len; i++)
        puts(all->findings.remarks->pdata[i]);
    if (!path)
        return SF_OK;
    g_autoptr(GPtrArray) whole = bench_document(&all->findings, true);
    output target;
    sf_status status = output_begin(path, &target);
    if (status == SF_OK)
        write_markdown(target.file, whole);
    return output_end(&target, status);
}

static sf_status bench(benchmark *all) {
    const command_line *line = all->line;
    uint64_t repeat = 9;
    all->findings.seed = g_random_int();
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    SF_TRY(parse_given_axes(line, &all->request));
    SF_TRY(choose_jobs(line, jobs));
    SF_TRY(option_count(line, OPTION_BENCH_SEED, 0, INT64_MAX, &all->findings.seed));
    SF_TRY(option_count(line, OPTION_BENCH_REPEAT, 1, 1000, &repeat));
    size_list sizes = all->request.grid.given.sizes;
    if (sizes.count && (sizes.items[0] == 0 || sizes.items[sizes.count - 1] > SF_MAX_NODES))
        return sf_fail(SF_INVALID, "--sizes: the benchmark takes from 1 to 1G elements");
    if (line->options[OPTION_BENCH_OUT])
        SF_TRY(check_output(line->options[OPTION_BENCH_OUT]));
    all->findings.repeat = (unsigned)repeat;
    all->common.seed = all->findings.seed;
    ask_runtimes_to_pin();
    SF_TRY(sf_device_open(NULL, &all->common.device));
    SF_TRY(sf_device_open("host", &all->common.host));
    SF_TRY(open_supplies());
    for (size_t i = 0; i < jobs->len; i++) {
        const bench_job *job = jobs->pdata[i];
        size_list own = sizes.count ? sizes : job->sizes;
        double start = now_ns();
        size_t lines_before = all->findings.lines->len;
        for (size_t size = 0; size < own.count; size++)
            run_size(all, job, own.items[size]);
        if (all->findings.lines->len > lines_before)
            note("%s took %s", job->name, duration_text(now_ns() - start).text);
    }
    if (all->findings.lines->len == 0 && all->findings.remarks->len == 0)
        return sf_fail(SF_INVALID, "these jobs have no case of those types and operators");
    return report(all);
}

static int run(const command_line *line) {
    benchmark all = {line, .findings = {.lines = g_array_new(false, false, sizeof(bench_line)),
                                        .remarks = g_ptr_array_new()}};
    int code = exit_code_for(bench(&all));
    close_supplies();
    sf_device_close(all.common.device);
    sf_device_close(all.common.host);
    release_sweep_request(&all.request);
    g_array_unref(all.findings.lines);
    g_ptr_array_unref(all.findings.remarks);
    return all.findings.is_wrong ? EXIT_WRONG : code;
}

static void list_jobs(void) {
    fputs("\nJobs:", stdout);
    for (size_t i = 0; bench_job_at(i); i++)
        printf("%s%s", i % 6 ? " " : "\n  ", bench_job_at(i)->name);
    putchar('\n');
}

const command bench_command = {
    .name = "bench",
    .operands = "[JOB...] ",
    .summary = "Time the library's functions and the commands beside their fastest peers.",
    .most_operands = INT_MAX,
    .options = {OPTION_SIZES, OPTION_TYPES, OPTION_OPS, OPTION_BENCH_SEED, OPTION_BENCH_REPEAT,
                OPTION_BENCH_OUT},
    .run = run,
    .print_more_help = list_jobs,
};

// Makes cells of a case's runners, and lines of their rows.
#include "harness/measure/measure.h"
#include "harness/base/support.h"
#include "harness/bench/lines.h"
#include "harness/bench/python.h"
#include "harness/bench/supplies.h"

typedef struct {
    const bench_job *job;
    bench_findings *findings;
    uint64_t calls; // in one sample, since the clock cannot time a short call
    size_t count;
    cell_key keys[MOST_RUNNERS];
    cell cells[MOST_RUNNERS];
    bench_turn turns[MOST_RUNNERS];
    double ns[MOST_RUNNERS]; // of one call; 0 if it has no time
} bench_batch;

static bench_turn *turn_of(cell *self) {
    bench_batch *batch = self->shared;
    return &batch->turns[self - batch->cells];
}

static sf_status prepare(cell *self) {
    bench_turn *turn = turn_of(self);
    if (turn->runner->prepare)
        SF_TRY(turn->runner->prepare(turn));
    self->setting_count = turn->setting_count;
    return turn->runner->python ? python_prepare(turn) : SF_OK;
}

static sf_status reset(cell *self, input_kind kind) {
    (void)kind;
    bench_turn *turn = turn_of(self);
    const bench_array *output = &turn->input->output;
    turn->setting = self->setting;
    sf_buffer buffer;
    SF_TRY(sf_buffer_wrap(turn->input->host, output->elements,
                          output->count * sf_type_bytes(output->type), &buffer));
    return sf_buffer_fill(&buffer, 0x5a5a5a5a); // huge in every type; a NaN may be the answer
}

static sf_status run(cell *self) {
    bench_turn *turn = turn_of(self);
    uint64_t calls = ((const bench_batch *)self->shared)->calls;
    if (turn->runner->python)
        return python_run(turn, calls);
    for (uint64_t call = 0; call < calls; call++)
        SF_TRY(turn->runner->run(turn));
    return SF_OK;
}

static bool verify(cell *self, input_kind kind) {
    (void)kind;
    bench_turn *turn = turn_of(self);
    const bench_job *job = ((const bench_batch *)self->shared)->job;
    return (!turn->runner->python || python_deliver(turn) == SF_OK) &&
           (turn->runner->verify ? turn->runner->verify : job->verify)(turn);
}

static void release(cell *self) {
    bench_turn *turn = turn_of(self);
    if (turn->runner->python)
        python_release(turn);
    if (turn->runner->release)
        turn->runner->release(turn);
}

static void remark(bench_findings *findings, const char *text) {
    if (!g_ptr_array_find(findings->remarks, text, NULL))
        g_ptr_array_add(findings->remarks, (char *)text);
}

static const char *case_text(const bench_job *job, const bench_case *input) {
    return intern_format("%s: %s of %s %s, %s", job->name, input->op, size_text(input->count).text,
                         sf_type_name(input->type), input->data);
}

static void deliver(const run_row *row, size_t index, void *context) {
    bench_batch *batch = context;
    const bench_turn *turn = &batch->turns[index];
    const char *name = turn->runner->name;
    if (row->status == ROW_OK) {
        batch->ns[index] = row->median_ns.value / (double)batch->calls;
        if (turn->version)
            remark(batch->findings, intern_format("Peer: %s.", turn->version));
    } else if (row->status != ROW_UNSUPPORTED) {
        batch->findings->is_wrong |= turn->runner->role != ROLE_PEER && row->status != ROW_SKIPPED;
        remark(batch->findings, intern_format("%s has no time for %s: %s.", name,
                                              case_text(batch->job, turn->input), row->reason));
    } else if (*or_empty(row->reason)) { // else it just does not apply
        remark(batch->findings, intern_format("%s is left out: %s.", name, row->reason));
    }
}

// The fastest that has this name, or with none the fastest peer; `count` if none has a time.
static size_t find_timed(const bench_batch *batch, const char *name) {
    size_t found = batch->count;
    for (size_t i = 0; i < batch->count; i++) {
        const bench_runner *runner = batch->turns[i].runner;
        if ((name ? text_is(runner->name, name) : runner->role == ROLE_PEER) && batch->ns[i] > 0 &&
            (found == batch->count || batch->ns[i] < batch->ns[found]))
            found = i;
    }
    return found;
}

// The line names the rival against which the target is nearer to being met.
static void add_line_for(const bench_batch *batch, const bench_target *target) {
    const bench_case *input = batch->turns->input;
    size_t ours = find_timed(batch, target->ours);
    bench_line line = {batch->job->name, input->op,    sf_type_name(input->type), input->data,
                       input->count,     target->name, .ours = target->ours};
    for (size_t i = 0; i < SF_COUNT(target->rivals) && target->rivals[i].speed > 0; i++) {
        size_t rival = find_timed(batch, target->rivals[i].name);
        if (ours == batch->count || rival == batch->count ||
            (line.rival &&
             batch->ns[rival] / target->rivals[i].speed < line.rival_ns / line.wanted))
            continue;
        line.rival = batch->turns[rival].runner->name;
        line.our_ns = batch->ns[ours];
        line.rival_ns = batch->ns[rival];
        line.wanted = target->rivals[i].speed;
    }
    if (line.rival)
        g_array_append_val(batch->findings->lines, line);
}

static bool has_part_in(const bench_target *targets, const bench_runner *runner) {
    bool has_part = false;
    for (const bench_target *target = targets; target < targets + MOST_TARGETS; target++) {
        has_part |= text_is(target->ours, runner->name);
        for (size_t i = 0; i < SF_COUNT(target->rivals) && target->rivals[i].speed > 0; i++)
            has_part |= target->rivals[i].name ? text_is(target->rivals[i].name, runner->name)
                                               : runner->role == ROLE_PEER;
    }
    return has_part;
}

static void measure_runners(const bench_job *job, bench_case *input, bench_findings *findings) {
    static const cell_functions functions = {prepare, reset, run, verify, .release = release};
    enum { SAMPLE_ELEMENTS = 2 << 20, ELEMENTS_PER_CALL = 2000 };
    bench_target targets[MOST_TARGETS] = {0};
    job->targets(input, targets);
    bench_batch batch = {
        job, findings,
        .calls = job->is_command ? 1 : 1 + SAMPLE_ELEMENTS / (input->count + ELEMENTS_PER_CALL)};
    for (size_t i = 0; i < MOST_RUNNERS && job->runners[i]; i++) {
        if (!has_part_in(targets, job->runners[i]))
            continue;
        size_t index = batch.count++;
        batch.keys[index] = (cell_key){"bench", job->runners[i]->name, .n = input->count};
        batch.cells[index] = (cell){&functions, &batch.keys[index], input->host, .shared = &batch};
        batch.turns[index] = (bench_turn){job->runners[i], input, .setting_count = 1};
    }
    findings->is_wrong |=
        !measure_batch(batch.cells, batch.count,
                       &(measure_settings){findings->repeat, deliver, &batch, .is_brief = true,
                                           .checks_with_threads = job->is_command});
    for (size_t i = 0; i < MOST_TARGETS && targets[i].name; i++)
        add_line_for(&batch, &targets[i]);
}

void measure_case(const bench_job *job, bench_case *input, bench_findings *findings) {
    input->state = allocate(job->state_bytes, 1);
    if (job->open(input) == SF_OK)
        measure_runners(job, input, findings);
    else
        remark(findings,
               intern_format("Nothing ran for %s: %s.", case_text(job, input), sf_last_error()));
    if (job->close)
        job->close(input);
    g_clear_pointer(&input->state, g_free);
    take_supplies_back();
}

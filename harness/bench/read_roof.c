#include "harness/base/support.h"
#include "harness/bench/job.h"
#include "harness/experiments/read_probe.h"

#include <stdlib.h>

typedef struct {
    read_probe probes[READ_SETTINGS];
    uint32_t checksum;
} roof;

static sf_status prepare(bench_turn *self) {
    roof *state = self->state = allocate(1, sizeof *state);
    const bench_array *inputs = self->input->inputs;
    const uint32_t *words = inputs->elements, *end = words;
    for (size_t i = 0; i < MOST_BENCH_INPUTS && inputs[i].elements == end; i++)
        end += inputs[i].count * sf_type_bytes(inputs[i].type) / sizeof *end;
    uint32_t checksum = 0;
    for (const uint32_t *word = words; word < end; word++)
        checksum += *word;
    state->checksum = checksum;
    self->setting_count = READ_SETTINGS;
    for (size_t i = 0; i < READ_SETTINGS; i++)
        read_probe_set(&state->probes[i], words, (uint64_t)(end - words) * sizeof *words, i);
    return SF_OK;
}

static sf_status run(bench_turn *self) {
    read_probe_run(&((roof *)self->state)->probes[self->setting]);
    return SF_OK;
}

static bool verify(bench_turn *self) {
    roof *state = self->state;
    read_probe *probe = &state->probes[self->setting];
    uint32_t checksum = 0;
    for (uint64_t task = 0; task < probe->tasks; task++)
        checksum += probe->sums[task];
    read_probe_set(probe, probe->words, probe->word_count * sizeof checksum, self->setting);
    sf_set_error("the words have the wrong checksum");
    return checksum == state->checksum;
}

static void release(bench_turn *self) {
    for (size_t i = 0; i < READ_SETTINGS; i++)
        read_probe_release(&((roof *)self->state)->probes[i]);
    free(self->state);
}

const bench_runner bench_read_roof = {ROOF_VARIANT,       ROLE_ROOF, run,
                                      .prepare = prepare, release,   verify};

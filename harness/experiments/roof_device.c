#include "harness/base/support.h"
#include "harness/experiments/roof.h"
#include "harness/experiments/tools.h"
#include "harness/experiments/workload.h"

#include <stdlib.h>

enum { GROUP_SIZE = 128, GROUP_BYTES = GROUP_SIZE * 64, MOST_QUARTER_WAVES = 16 };

// Grid sizes, in quarters of what the device runs at once.
static const unsigned quarter_waves[] = {1, 2, 4, 8, MOST_QUARTER_WAVES};

typedef struct {
    const sf_kernel *kernel;
    const sf_buffer *input;
    uint64_t bytes;
    uint64_t groups;
    sf_buffer sums; // per thread
} probe;

static uint64_t group_count(const probe *state, unsigned quarters) {
    uint64_t allowed = sf_divide_up((uint64_t)state->kernel->resident_groups * quarters, 4);
    uint64_t busy = state->bytes ? sf_divide_up(state->bytes, GROUP_BYTES) : 1;
    return busy < allowed ? busy : allowed;
}

static sf_buffer used_sums(const probe *state) {
    return sf_buffer_slice(&state->sums, 0, state->groups * GROUP_SIZE * sizeof(uint32_t));
}

static sf_status prepare(cell *self) {
    probe *state = self->state;
    state->bytes = ((const workload *)self->shared)->array.bytes;
    sf_tool tool = {SF_I32, GROUP_SIZE, .templates = {"probe/read.cl"}};
    SF_TRY(get_kernel(self, &tool, "read_words", &state->kernel));
    uint64_t most_threads = group_count(state, MOST_QUARTER_WAVES) * GROUP_SIZE;
    self->setting_count = SF_COUNT(quarter_waves);
    return sf_buffer_allocate(self->device, most_threads * sizeof(uint32_t), SF_MEMORY_DEVICE,
                              &state->sums);
}

static sf_status reset(cell *self, input_kind kind) {
    probe *state = self->state;
    SF_TRY(workload_on(self->shared, self->device, kind, &state->input));
    state->groups = group_count(state, quarter_waves[self->setting]);
    self->ran.groups = some_count(state->groups);
    sf_buffer sums = used_sums(state);
    return sf_buffer_fill(&sums, SF_POISON);
}

static sf_status run(cell *self) {
    const probe *state = self->state;
    uint64_t words = state->bytes / sizeof(uint32_t);
    SF_TRY(LAUNCH(self->device, state->kernel, state->groups, GROUP_SIZE,
                  SF_BUFFER_ARGUMENT(state->input), SF_VALUE_ARGUMENT(words),
                  SF_BUFFER_ARGUMENT(&state->sums)));
    return sf_device_finish(self->device);
}

static bool verify(cell *self, input_kind kind) {
    sf_buffer sums = used_sums(self->state);
    uint32_t *parts = allocate(sums.bytes, 1);
    bool right = sf_buffer_read(&sums, parts, sums.bytes) == SF_OK &&
                 roof_checksum_is_right(self, kind, parts, sums.bytes / sizeof *parts);
    free(parts);
    return right;
}

static void release(cell *self) { sf_buffer_free(&((probe *)self->state)->sums); }

const cell_functions device_roof_cell = {prepare, reset, run, verify, release, sizeof(probe)};

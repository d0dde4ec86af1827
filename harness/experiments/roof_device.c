#include "harness/base/support.h"
#include "harness/experiments/roof.h"
#include "harness/experiments/tools.h"
#include "harness/experiments/workload.h"

#include <stdlib.h>

enum { GROUP_SIZE = 256, IN_FLIGHT = 4, TILE = GROUP_SIZE * IN_FLIGHT, PACKET_BYTES = 16 };

// A load follows the previous one by a whole grid, or directly. A group takes every so many tiles,
// or a span of them.
typedef enum { STRIDE, TILES, SPANS } pattern;

static const struct {
    pattern order;
    unsigned half_waves; // of the groups that the device runs at once; 0 for a group per tile
} ways[] = {{STRIDE, 1}, {STRIDE, 2}, {TILES, 1}, {TILES, 2}, {SPANS, 2}, {SPANS, 16}, {SPANS, 0}};

typedef struct {
    const sf_kernel *kernel;
    const sf_buffer *input;
    uint64_t bytes;
    uint64_t tiles;
    uint64_t groups;
    sf_buffer sums; // per group
    sf_device_plan plans[SF_COUNT(ways)];
} probe;

static sf_buffer used_sums(const probe *state) {
    return sf_buffer_slice(&state->sums, 0, state->groups * sizeof(uint32_t));
}

static sf_status prepare(cell *self) {
    probe *state = self->state;
    state->bytes = ((const workload *)self->shared)->array.bytes;
    state->tiles = MAX(sf_divide_up(state->bytes, (uint64_t)TILE * PACKET_BYTES), 1);
    sf_tool tool = {SF_I32, GROUP_SIZE, .templates = {"probe/read.cl"}};
    SF_TRY(get_kernel(self, &tool, "read_words", &state->kernel));
    self->setting_count = SF_COUNT(ways);
    return sf_buffer_allocate(self->device, state->tiles * sizeof(uint32_t), SF_MEMORY_DEVICE,
                              &state->sums);
}

// From a recording where the device has them, as that is the quickest way to launch.
static sf_status add_read(cell *self, sf_device_plan *plan) {
    const probe *state = self->state;
    pattern order = ways[self->setting].order;
    uint64_t words = state->bytes / sizeof(uint32_t);
    uint64_t span =
        (order == SPANS ? sf_divide_up(state->tiles, state->groups) : state->tiles) * TILE;
    uint64_t group_step = order == STRIDE ? GROUP_SIZE : order == TILES ? TILE : span;
    uint64_t load_step = order == STRIDE ? state->groups * GROUP_SIZE : GROUP_SIZE;
    uint64_t round_step = order == SPANS ? TILE : state->groups * TILE;
    sf_launch launch = {state->kernel,
                        {state->groups, 1},
                        {GROUP_SIZE, 1},
                        .arguments = {SF_BUFFER_ARGUMENT(state->input), SF_VALUE_ARGUMENT(words),
                                      SF_VALUE_ARGUMENT(group_step), SF_VALUE_ARGUMENT(load_step),
                                      SF_VALUE_ARGUMENT(round_step), SF_VALUE_ARGUMENT(span),
                                      SF_BUFFER_ARGUMENT(&state->sums)}};
    plan->device = self->device;
    plan->replays = sf_device_describe(self->device)->features & SF_FEATURE_GRAPHS;
    return sf_add_pass(plan, &(sf_pass){.launch = launch});
}

static sf_status reset(cell *self, input_kind kind) {
    probe *state = self->state;
    SF_TRY(workload_on(self->shared, self->device, kind, &state->input));
    uint64_t allowed =
        sf_divide_up((uint64_t)state->kernel->resident_groups * ways[self->setting].half_waves, 2);
    state->groups =
        sf_least(state->tiles,
                 allowed ? allowed : sf_device_describe(self->device)->max_threads / GROUP_SIZE);
    self->ran.groups = some_count(state->groups);
    if (!state->plans[self->setting].pass_count)
        SF_TRY(add_read(self, &state->plans[self->setting]));
    sf_buffer sums = used_sums(state);
    return sf_buffer_fill(&sums, SF_POISON);
}

static sf_status run(cell *self) {
    SF_TRY(sf_enqueue(&((probe *)self->state)->plans[self->setting]));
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

static void release(cell *self) {
    probe *state = self->state;
    for (size_t i = 0; i < SF_COUNT(ways); i++)
        sf_release_plan(&state->plans[i]);
    sf_buffer_free(&state->sums);
}

const cell_functions device_roof_cell = {prepare, reset, run, verify, release, sizeof(probe)};

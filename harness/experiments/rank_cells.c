#include "harness/experiments/rank_cells.h"

#include "harness/base/numbers.h"
#include "harness/data/writer.h"
#include "harness/experiments/vetting.h"
#include "harness/experiments/walk.h"
#include "pointer_jump/engine.h"
#include "pointer_jump/reference.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const sf_buffer *next, *weights, *results;
    sf_jump_plan *plan; // a variant's
    unsigned resets;
    bool is_check;
    sf_buffer path;        // the walk's
    sf_engine engine;      // the roof's
    uint64_t gather_check; // likewise
} rank_state;

static const shape *shape_of(const cell_key *key) {
    return shape_find(text_in(key->params, SHAPE_PARAMETER));
}

sf_jump_task task_of(const cell_key *key) {
    sf_type type = text_is(key->type, "f64") ? SF_F64 : text_is(key->type, "i64") ? SF_I64 : SF_I32;
    return sf_jump_task_for(text_is(key->op, "subtree"), type);
}

static size_t value_bytes_of(const cell_key *key) {
    return sf_type_bytes(sf_jump_result_type(task_of(key)));
}

// Of the whole batch: its arrays, and scratch for the host and for a CPU device.
double rank_bytes_needed(const cell_key *key, const run_device *device) {
    const char *const frugal[] = {"auto", ROOF_VARIANT, "splitters", CHASE_VARIANT, NULL};
    bool is_frugal = g_strv_contains(frugal, key->variant) ||
                     (text_is(key->variant, "sublists") && shape_is_list(shape_of(key)));
    bool is_plain = task_of(key) == SF_RANKS;
    double scratch = is_plain ? (is_frugal ? 1 : 22) : 64;
    double plans = 1 + (is_a_cpu(device) && !is_the_host(device));
    return ((is_plain ? 12 : 28) + plans * scratch) * (double)key->n;
}

sf_status open_rank_batch(void *shared, const cell_key *key, sf_device *host, uint64_t seed) {
    rank_workload *input = shared;
    uint64_t bytes = key->n * value_bytes_of(key);
    input->task = task_of(key);
    SF_TRY(array_open_as(&input->next, host, key->n * sizeof(int32_t), SF_MEMORY_SCATTERED));
    SF_TRY(array_open_as(&input->expected, host, bytes, SF_MEMORY_SCATTERED));
    input->head = shape_generate(shape_of(key), (uint32_t)key->n, seed, array_edit(&input->next),
                                 array_edit(&input->expected));
    if (sf_jump_has_weights(input->task)) {
        SF_TRY(array_open_as(&input->weights, host, bytes, SF_MEMORY_SCATTERED));
        shape_weigh(sf_jump_result_type(input->task), (uint32_t)key->n, seed,
                    array_edit(&input->weights));
    }
    if (input->task != SF_RANKS)
        SF_TRY(sf_jump_reference(input->task, input->next.on_host.handle,
                                 input->weights.on_host.handle, key->n,
                                 array_edit(&input->expected)));
    return array_open_as(&input->results, host, bytes, SF_MEMORY_SCATTERED);
}

void close_rank_batch(void *shared) {
    rank_workload *input = shared;
    for (size_t i = 0; i < SF_COUNT(input->plans); i++)
        sf_jump_destroy(input->plans[i]);
    array_close(&input->next);
    array_close(&input->weights);
    array_close(&input->expected);
    array_close(&input->results);
}

// Scratch is poisoned for the two checks only: it holds gigabytes that this variant may not use.
// Those two also count the jumps.
static sf_status reset(cell *self, input_kind kind) {
    (void)kind;
    rank_workload *input = self->shared;
    rank_state *state = self->state;
    state->is_check = state->resets++ < INPUT_KINDS;
    if (state->plan)
        sf_jump_hurry(state->plan, !state->is_check);
    if (state->plan && state->is_check)
        SF_TRY(sf_jump_poison(state->plan));
    SF_TRY(array_on(&input->next, self->device, &state->next));
    if (sf_jump_has_weights(input->task))
        SF_TRY(array_on(&input->weights, self->device, &state->weights));
    return array_poison_by(&input->results, self->device, &state->results);
}

static bool ranks_are_right(cell *self, input_kind kind) {
    (void)kind;
    rank_workload *input = self->shared;
    number_list expected = {sf_jump_result_type(input->task), self->key->n,
                            input->expected.on_host.handle};
    number_list found = {expected.type, expected.count,
                         (void *)array_fetch(&input->results, self->device)};
    size_t bytes = sf_type_bytes(expected.type);
    if (!found.elements || memcmp(found.elements, expected.elements, found.count * bytes) == 0)
        return found.elements;
    uint64_t node = 0;
    while (memcmp((char *)found.elements + node * bytes, (char *)expected.elements + node * bytes,
                  bytes) == 0)
        node++;
    sf_set_error("node %" PRIu64 " got %s %s, expected %s", node,
                 sf_jump_sums_subtrees(input->task) ? "sum" : "rank",
                 value_text(number_at(&found, node)).text,
                 value_text(number_at(&expected, node)).text);
    return false;
}

static sf_status prepare_variant(cell *self) {
    SF_TRY(sf_jump_check(sf_device_describe(self->device), task_of(self->key), self->key->variant));
    sf_jump_plan **plan = &((rank_workload *)self->shared)->plans[!is_on_host(self->key)];
    if (!*plan)
        SF_TRY(sf_jump_create(self->device, task_of(self->key), self->key->n, plan));
    ((rank_state *)self->state)->plan = *plan;
    return SF_OK;
}

static sf_status run_variant(cell *self) {
    const rank_state *state = self->state;
    return sf_jump_run(state->plan, self->key->variant, state->next, state->weights,
                       state->results);
}

static bool verify_variant(cell *self, input_kind kind) {
    const rank_state *state = self->state;
    const sf_jump_facts *facts = sf_jump_describe(state->plan);
    self->ran.method = intern(facts->method);
    self->metrics.rounds = some_count(facts->rounds);
    if (state->is_check)
        self->metrics.jumps = some_count(facts->jumps);
    size_t in_arrays = sizeof(int32_t) + (state->weights ? 2 : 1) * value_bytes_of(self->key);
    self->metrics.bytes = some_count(facts->scratch_bytes + in_arrays * self->key->n);
    return ranks_are_right(self, kind) && (kind != INPUT_KNOWN || passes_vetting(self));
}

const cell_functions rank_variant_cell = {prepare_variant, reset, run_variant, verify_variant,
                                          .state_bytes = sizeof(rank_state)};

static sf_status prepare_chase(cell *self) {
    if (!shape_is_list(shape_of(self->key)))
        return sf_fail(SF_UNSUPPORTED, "a forest has no head to chase from");
    self->metrics.jumps = some_count(self->key->n);
    return SF_OK;
}

static sf_status run_chase(cell *self) {
    const rank_workload *input = self->shared;
    const int32_t *next = input->next.on_host.handle;
    int32_t *ranks = input->results.on_host.handle;
    uint32_t node = input->head;
    for (int32_t rank = (int32_t)self->key->n - 1; rank >= 0; rank--) {
        // The load goes first: behind a store to the same place in another page, it would wait.
        uint32_t following = (uint32_t)next[node];
        ranks[node] = rank;
        node = following;
    }
    return SF_OK;
}

const cell_functions rank_chase_cell = {prepare_chase, reset, run_chase, ranks_are_right,
                                        .state_bytes = sizeof(rank_state)};

static sf_status prepare_walk(cell *self) {
    self->metrics.jumps = some_count(self->key->n);
    return sf_buffer_allocate(self->device, self->key->n * sizeof(int32_t), SF_MEMORY_SCATTERED,
                              &((rank_state *)self->state)->path);
}

static sf_status run_walk(cell *self) {
    const rank_workload *input = self->shared;
    walk_forest(input->task, input->next.on_host.handle, input->weights.on_host.handle,
                (int32_t)self->key->n, input->results.on_host.handle,
                ((rank_state *)self->state)->path.handle);
    return SF_OK;
}

static void release_walk(cell *self) { sf_buffer_free(&((rank_state *)self->state)->path); }

const cell_functions rank_walk_cell = {prepare_walk,    reset,        run_walk,
                                       ranks_are_right, release_walk, sizeof(rank_state)};

static const u32 lookaheads[] = {0, 64, 128, 256, 512};

// A sum of these changes if two words swap places.
static uint64_t placed(uint64_t index, int32_t word) { return (2 * index + 1) * (uint32_t)word; }

static sf_status prepare_roof(cell *self) {
    rank_state *state = self->state;
    const int32_t *next = ((const rank_workload *)self->shared)->next.on_host.handle;
    for (uint64_t i = 0, count = self->key->n; i < count; i++)
        state->gather_check += placed(i, next[next[i] < 0 ? count - 1 : (uint64_t)next[i]]);
    self->setting_count = sf_device_describe(self->device)->is_cpu ? SF_COUNT(lookaheads) : 1;
    return sf_engine_open(&state->engine, self->device, SF_I32);
}

static sf_status reset_roof(cell *self, input_kind kind) {
    self->ran.other = with_count(NULL, "lookahead", lookaheads[self->setting]);
    return reset(self, kind);
}

static sf_status run_roof(cell *self) {
    rank_state *state = self->state;
    sf_job job = {.at = {[SF_AT_links] = state->next, [SF_AT_results] = state->results},
                  .settings = {.count = (u32)self->key->n, .lookahead = lookaheads[self->setting]}};
    if (job.settings.count)
        SF_TRY(sf_engine_add(&state->engine, SF_STEP_gather, &job, NULL));
    return sf_engine_finish(&state->engine);
}

static bool verify_roof(cell *self, input_kind kind) {
    (void)kind;
    const int32_t *words = array_fetch(&((rank_workload *)self->shared)->results, self->device);
    if (!words)
        return false;
    uint64_t check = 0;
    for (uint64_t i = 0; i < self->key->n; i++)
        check += placed(i, words[i]);
    sf_set_error("the gathered words have the wrong checksum");
    return check == ((const rank_state *)self->state)->gather_check;
}

static void release_roof(cell *self) { sf_engine_close(&((rank_state *)self->state)->engine); }

const cell_functions rank_roof_cell = {prepare_roof, reset_roof,   run_roof,
                                       verify_roof,  release_roof, sizeof(rank_state)};

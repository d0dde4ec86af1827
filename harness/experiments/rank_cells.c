#include "harness/experiments/rank_cells.h"

#include "harness/base/support.h"
#include "pointer_jump/engine.h"

#include <stdlib.h>

typedef struct {
    rank_buffers *buffers;
    unsigned resets;
    sf_engine *engine;     // the roof's
    uint64_t gather_check; // likewise
} rank_state;

sf_status rank_workload_open(rank_workload *input, sf_device *host, const shape *form,
                             uint64_t count, uint64_t seed) {
    *input = (rank_workload){form, .count = count};
    SF_TRY(sf_buffer_allocate(host, count * sizeof(int32_t), SF_MEMORY_SCATTERED,
                              &input->on_host.next));
    SF_TRY(
        sf_buffer_allocate(host, count * sizeof(int32_t), SF_MEMORY_SCATTERED, &input->expected));
    input->head = shape_generate(form, (uint32_t)count, seed, input->on_host.next.handle,
                                 input->expected.handle);
    return SF_OK;
}

static void free_buffers(rank_buffers *buffers) {
    sf_jump_destroy(buffers->plan);
    sf_buffer_free(&buffers->results);
    sf_buffer_free(&buffers->next);
}

void rank_workload_close(rank_workload *input) {
    free_buffers(&input->on_device);
    free_buffers(&input->on_host);
    sf_buffer_free(&input->expected);
}

static sf_status take_buffers(cell *self) {
    rank_workload *input = self->shared;
    rank_state *state = self->state = allocate(1, sizeof *state);
    rank_buffers *buffers =
        sf_device_describe(self->device)->prelude ? &input->on_device : &input->on_host;
    const sf_buffer *next = &input->on_host.next;
    state->buffers = buffers;
    self->bits_repeat = true;
    if (!buffers->next.handle)
        SF_TRY(sf_buffer_share(self->device, next->handle, next->bytes, &buffers->next));
    if (!buffers->results.handle)
        SF_TRY(
            sf_buffer_allocate(self->device, next->bytes, SF_MEMORY_SCATTERED, &buffers->results));
    return SF_OK;
}

// Scratch is poisoned for the two checks only: it holds gigabytes that this variant may not use.
static sf_status reset(cell *self, input_kind kind) {
    (void)kind;
    rank_state *state = self->state;
    if (state->resets++ < INPUT_KINDS && state->buffers->plan)
        SF_TRY(sf_jump_poison(state->buffers->plan));
    return sf_buffer_fill(&state->buffers->results, SF_POISON);
}

typedef bool piece_check(cell *self, const int32_t *piece, uint64_t first, uint64_t count);

static bool check_pieces(cell *self, piece_check *check) {
    enum { PIECE = 1 << 18 };
    uint64_t total = ((const rank_workload *)self->shared)->count;
    const sf_buffer *results = &((const rank_state *)self->state)->buffers->results;
    int32_t *piece = allocate(total < PIECE ? total : PIECE, sizeof *piece);
    bool right = true;
    for (uint64_t first = 0; first < total && right; first += PIECE) {
        uint64_t count = total - first < PIECE ? total - first : PIECE;
        sf_buffer part = sf_buffer_slice(results, first * sizeof *piece, count * sizeof *piece);
        right =
            sf_buffer_read(&part, piece, part.bytes) == SF_OK && check(self, piece, first, count);
    }
    free(piece);
    return right;
}

static bool ranks_are_right(cell *self, const int32_t *piece, uint64_t first, uint64_t count) {
    const int32_t *expected =
        (const int32_t *)((const rank_workload *)self->shared)->expected.handle + first;
    for (uint64_t i = 0; i < count; i++) {
        if (piece[i] != expected[i]) {
            sf_set_error("node %llu got rank %d, expected %d", (unsigned long long)first + i,
                         piece[i], expected[i]);
            return false;
        }
    }
    return true;
}

static void release(cell *self) {
    rank_state *state = self->state;
    if (state->engine)
        sf_engine_close(state->engine);
    free(state->engine);
    free(state);
}

static sf_status prepare_variant(cell *self) {
    SF_TRY(take_buffers(self));
    SF_TRY(sf_jump_check(sf_device_describe(self->device), SF_RANKS,
                         text_field(self->key, "variant")));
    rank_buffers *buffers = ((rank_state *)self->state)->buffers;
    return buffers->plan ? SF_OK
                         : sf_jump_create(self->device, SF_RANKS, count_field(self->key, "n"),
                                          &buffers->plan);
}

static sf_status run_variant(cell *self) {
    rank_buffers *buffers = ((rank_state *)self->state)->buffers;
    return sf_jump_run(buffers->plan, text_field(self->key, "variant"), &buffers->next, NULL,
                       &buffers->results);
}

static bool verify_variant(cell *self, input_kind kind) {
    (void)kind;
    const sf_jump_facts *facts = sf_jump_describe(((rank_state *)self->state)->buffers->plan);
    uint64_t bytes = facts->scratch_bytes + 2 * sizeof(int32_t) * count_field(self->key, "n");
    json_object_set_new(self->ran, "method", json_string(facts->method));
    json_object_update_new(self->metrics,
                           json_pack("{s:i, s:I, s:I}", "rounds", facts->rounds, "jumps",
                                     (json_int_t)facts->jumps, "bytes", (json_int_t)bytes));
    return check_pieces(self, ranks_are_right);
}

const cell_functions rank_variant_cell = {prepare_variant, reset, run_variant, verify_variant,
                                          release};

static sf_status prepare_chase(cell *self) {
    SF_TRY(take_buffers(self));
    if (!shape_is_list(((const rank_workload *)self->shared)->form))
        return sf_fail(SF_UNSUPPORTED, "a forest has no head to chase from");
    json_object_set_new(self->metrics, "jumps",
                        json_integer((json_int_t)count_field(self->key, "n")));
    return SF_OK;
}

static sf_status run_chase(cell *self) {
    const rank_workload *input = self->shared;
    const int32_t *next = input->on_host.next.handle;
    int32_t *ranks = input->on_host.results.handle;
    uint32_t node = input->head;
    for (int32_t rank = (int32_t)input->count - 1; rank >= 0; rank--) {
        // The load goes first: behind a store to the same place in another page, it would wait.
        uint32_t following = (uint32_t)next[node];
        ranks[node] = rank;
        node = following;
    }
    return SF_OK;
}

static bool verify_chase(cell *self, input_kind kind) {
    (void)kind;
    return check_pieces(self, ranks_are_right);
}

const cell_functions rank_chase_cell = {prepare_chase, reset, run_chase, verify_chase, release};

// A sum that changes if two words swap places.
static uint64_t placed(uint64_t index, int32_t word) { return (2 * index + 1) * (uint32_t)word; }

static sf_status prepare_roof(cell *self) {
    static const int lookaheads[] = {0, 64, 128, 256, 512};
    SF_TRY(take_buffers(self));
    rank_state *state = self->state;
    const rank_workload *input = self->shared;
    const int32_t *next = input->on_host.next.handle;
    for (uint64_t i = 0; i < input->count; i++)
        state->gather_check += placed(i, next[next[i] < 0 ? input->count - 1 : (uint64_t)next[i]]);
    for (size_t i = 0; i < (sf_device_describe(self->device)->is_cpu ? SF_COUNT(lookaheads) : 1);
         i++)
        json_array_append_new(self->settings, json_pack("{s:i}", "lookahead", lookaheads[i]));
    state->engine = allocate(1, sizeof *state->engine);
    return sf_engine_open(state->engine, self->device, SF_I32);
}

static sf_status run_roof(cell *self) {
    const rank_state *state = self->state;
    sf_job job = {
        .at = {[SF_AT_links] = &state->buffers->next, [SF_AT_results] = &state->buffers->results},
        .settings = {.count = (u32)((const rank_workload *)self->shared)->count,
                     .lookahead = (u32)count_field(json_array_get(self->settings, self->setting),
                                                   "lookahead")}};
    if (job.settings.count)
        SF_TRY(sf_engine_add(state->engine, SF_STEP_gather, &job, NULL));
    return sf_engine_finish(state->engine);
}

static bool subtract_from_check(cell *self, const int32_t *piece, uint64_t first, uint64_t count) {
    uint64_t sum = 0;
    for (uint64_t i = 0; i < count; i++)
        sum += placed(first + i, piece[i]);
    ((rank_state *)self->state)->gather_check -= sum;
    return true;
}

static bool verify_roof(cell *self, input_kind kind) {
    (void)kind;
    rank_state *state = self->state;
    uint64_t expected = state->gather_check;
    sf_set_error("the gathered words have the wrong checksum");
    bool right = check_pieces(self, subtract_from_check) && state->gather_check == 0;
    state->gather_check = expected;
    return right;
}

const cell_functions rank_roof_cell = {prepare_roof, reset, run_roof, verify_roof, release};

#include "harness/experiments/reduction_cell.h"

#include "harness/contender.h"
#include "harness/experiments/workload.h"
#include "harness/numbers.h"
#include "harness/support.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    contender who;
    entrant entrant;
    bool uploads;
    const sf_buffer *input; // on the host if it uploads
    sf_accumulator total;
    bool has_first_value;
    sf_value first_value; // on the real input
} reduction;

static sf_status prepare(cell *self) {
    const workload *input = self->shared;
    reduction *state = self->state = allocate(1, sizeof *state);
    SF_TRY(contender_find(text_field(self->key, "variant"), &state->who));
    state->uploads =
        field_is(self->key, "timing", "end-to-end") && sf_device_describe(self->device)->prelude;
    state->entrant =
        (entrant){&state->who, self->device, input->op, .count = count_field(self->key, "n")};
    SF_TRY(state->who.functions->prepare(&state->entrant, self->ran));
    self->bits_repeat = state->entrant.bits_repeat;
    return SF_OK;
}

static sf_status reset(cell *self, input_kind kind) {
    reduction *state = self->state;
    SF_TRY(state->uploads ? workload_on_host(self->shared, kind, &state->input)
                          : workload_on(self->shared, self->device, kind, &state->input));
    state->total = (sf_accumulator){0};
    return state->who.functions->poison(&state->entrant);
}

static sf_status run(cell *self) {
    reduction *state = self->state;
    const contender_functions *functions = state->who.functions;
    if (!state->uploads)
        return functions->run(&state->entrant, state->input, &state->total);

    sf_buffer uploaded;
    SF_TRY(sf_buffer_allocate(self->device, state->input->bytes, SF_MEMORY_DEVICE, &uploaded));
    sf_status status = sf_buffer_write(&uploaded, state->input->handle, state->input->bytes);
    if (status == SF_OK)
        status = functions->run(&state->entrant, &uploaded, &state->total);
    sf_buffer_free(&uploaded);
    if (functions->free_scratch)
        functions->free_scratch(&state->entrant);
    return status;
}

static bool repeats_first_value(reduction *state, sf_value value) {
    if (!state->has_first_value)
        state->first_value = value;
    state->has_first_value = true;
    if (value.real == state->first_value.real && value.integer == state->first_value.integer)
        return true;
    sf_set_error("its bits must repeat, but %s followed %s", value_text(value).text,
                 value_text(state->first_value).text);
    return false;
}

static bool verify(cell *self, input_kind kind) {
    reduction *state = self->state;
    const workload *input = self->shared;
    const sf_reference *reference = &input->references[kind];
    sf_value value;
    if (input->op->finish(&state->total, &value) != SF_OK)
        return false;
    uint64_t depth = kind == INPUT_KNOWN ? 0 : state->entrant.depth;
    sf_judgement judgement = sf_reference_judge(reference, value, depth);
    if (!judgement.right) {
        sf_set_error("got %s, expected %s within %g (seed %llu)", value_text(value).text,
                     value_text(reference->value).text, judgement.bound,
                     (unsigned long long)input->recipes[INPUT_REAL].seed);
        return false;
    }
    if (kind == INPUT_KNOWN)
        return true;
    json_object_set_new(self->metrics, "error", json_real(judgement.error));
    if (isfinite(judgement.bound))
        json_object_set_new(self->metrics, "error_bound", json_real(judgement.bound));
    return !self->bits_repeat || repeats_first_value(state, value);
}

static void release(cell *self) {
    reduction *state = self->state;
    if (state->entrant.who)
        state->who.functions->release(&state->entrant);
    free(state);
}

const cell_functions reduction_cell = {prepare, reset, run, verify, release};

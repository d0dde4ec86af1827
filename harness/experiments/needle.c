#include "harness/experiments/needle.h"

#include "harness/base/numbers.h"
#include "kernels/runtime/files.h"

static sf_value beat_plateau(const sf_operator *op, any_element *value) {
    int step = plateau_for(op) == SF_LOW ? 200 : -200;
    switch (op->type) {
    case SF_F32:
        return (sf_value){SF_F32, .real = value->f32 += (float)step};
    case SF_F64:
        return (sf_value){SF_F64, .real = value->f64 += step};
    case SF_I32:
        return (sf_value){SF_I64, .integer = value->i32 += step};
    default:
        return (sf_value){SF_I64, .integer = value->i64 += step};
    }
}

static uint64_t place_for(const workload *input, unsigned run) {
    uint64_t fixed[] = {input->count - 1, 0, input->count / 2};
    uint64_t draw[] = {run, input->seed};
    return run < SF_COUNT(fixed) ? fixed[run]
                                 : (sf_hash(SF_HASH_START, draw, sizeof draw) >> 16) % input->count;
}

sf_status needle_plant(needle *self, const workload *input, const sf_buffer *copy) {
    size_t bytes = sf_type_bytes(input->op->type);
    uint64_t place = place_for(input, self->runs++);
    any_element value;
    SF_TRY(sf_buffer_read(copy, &value, bytes));
    self->answer = (sf_reference){true, .value = beat_plateau(input->op, &value)};
    uint64_t places[] = {place, input->count - 1};
    unsigned wanted = 1;
    if (!input->references[INPUT_KNOWN].is_element) {
        self->answer.value = (sf_value){SF_I64, .integer = (int64_t)place};
        wanted += place != places[1]; // a twin, which must lose the tie
    }
    for (unsigned i = 0; i < wanted; i++) {
        self->places[i] = sf_buffer_slice(copy, places[i] * bytes, bytes);
        SF_TRY(sf_buffer_read(&self->places[i], &self->covered[i], bytes));
        self->planted++;
        SF_TRY(sf_buffer_write(&self->places[i], &value, bytes));
    }
    return SF_OK;
}

sf_status needle_pull(needle *self) {
    while (self->planted) {
        const sf_buffer *place = &self->places[--self->planted];
        SF_TRY(sf_buffer_write(place, &self->covered[self->planted], place->bytes));
    }
    return SF_OK;
}

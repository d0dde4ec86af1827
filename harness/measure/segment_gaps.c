#include "harness/measure/segment_gaps.h"

#include "harness/base/support.h"
#include "reduce/operators.h"

#include <inttypes.h>
#include <math.h>

// Only -0 changes no sum, and a product is -0 if just one factor is.
static any_element neutral_element(const sf_operator *op, unsigned input) {
    float zero = input == 0 ? -0.0F : 0;
    int sign = !op->needs_elements ? 0 : g_str_has_suffix(op->name, "min") ? 1 : -1;
    switch (op->type) {
    case SF_F32:
        return (any_element){.f32 = sign ? (float)sign * INFINITY : zero};
    case SF_F64:
        return (any_element){.f64 = sign ? (float)sign * INFINITY : zero};
    case SF_I32:
        return (any_element){.i32 = sign < 0 ? INT32_MIN : sign * INT32_MAX};
    default:
        return (any_element){.i64 = sign < 0 ? INT64_MIN : sign * INT64_MAX};
    }
}

// Where one input lacks a value, the other loses its own.
static bool is_gap(const operands *source, uint64_t i) {
    return source->batches[0].missing[i] || source->batches[source->inputs - 1].missing[i];
}

void neutralize_gaps(const sf_operator *op, const operands *source,
                     const void *const inputs[SF_MAX_INPUTS]) {
    const any_element neutral[SF_MAX_INPUTS] = {neutral_element(op, 0), neutral_element(op, 1)};
    for (uint64_t i = 0; i < source->count; i++)
        if (is_gap(source, i))
            for (unsigned input = 0; input < op->inputs; input++)
                memcpy((char *)inputs[input] + i * op->element_bytes, &neutral[input],
                       op->element_bytes);
}

void begin_presence(const sf_operator *op, const segment_stream *model, segment_stream *presence) {
    *presence = (segment_stream){sf_operator_at(op->needs_elements ? SF_MIN : SF_SUM, SF_I64),
                                 model->layout, model->offsets, .host = model->host};
}

sf_status add_presence(segment_stream *presence, const operands *source) {
    g_autofree int64_t *places = allocate(source->count + 1, sizeof *places);
    for (uint64_t i = 0; i < source->count; i++)
        if (presence->op->needs_elements)
            places[i] = is_gap(source, i) ? INT64_MAX : (int64_t)(presence->layout.elements + i);
        else
            places[i] = !is_gap(source, i);
    return segment_stream_add(presence, (const void *[]){places, places}, source->count,
                              source->is_last);
}

// A gap wins only if all values tie with it. The first of those is then the answer.
sf_status pass_over_gaps(const segment_stream *presence, segment_stream *stream) {
    const sf_segment_layout *layout = &stream->layout;
    const int64_t *places = presence->results.elements;
    int64_t *indices = stream->results.elements;
    for (uint64_t i = 0; i < stream->results.count; i++) {
        if (!stream->op->needs_elements) {
            if (places[i] == 0) // the sum of nothing is +0
                sf_store_result(stream->results.elements, i,
                                (sf_value){.type = stream->results.type});
            continue;
        }
        if (places[i] == INT64_MAX)
            return sf_fail(SF_INVALID, "%s %" PRIu64 " has only missing values, and so has no %s",
                           sf_segment_noun(layout), i, stream->op->name);
        uint64_t first =
            (places[i] - sf_segment_at(layout, stream->offsets, i).begin) / layout->stride;
        if (stream->op->move_index)
            indices[i] = MAX(indices[i], (int64_t)first);
    }
    return SF_OK;
}

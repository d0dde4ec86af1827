#include "tests/support/segments.h"

#include "harness/base/support.h"
#include "harness/data/writer.h"
#include "reduce/reference.h"
#include "tests/reduce/hard_inputs.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

cuts cuts_of_shape(uint64_t outer, uint64_t length, uint64_t inner) {
    return (cuts){outer * length * inner, outer * inner, .shape = {outer, length, inner}};
}

cuts uneven_cuts(uint64_t count, uint64_t shortest, uint64_t longest, uint64_t *state) {
    cuts cut = {count, .offsets = allocate(2 * count + 1, sizeof(uint64_t))};
    for (uint64_t end = 0, scale = 1; cut.segments < 2 * count;) {
        if (below(scale < 4 ? 40 : 3, state) == 0)
            scale = sf_least(longest, UINT64_C(1) << below(sf_tree_depth(longest) + 1, state));
        uint64_t length = shortest + below(scale + 1, state);
        if (end + length > count && count - end < 10)
            break;
        end = sf_least(end + length, count);
        cut.offsets[++cut.segments] = end;
    }
    return cut;
}

uint64_t gather_segment(const cuts *cut, uint64_t segment, const void *elements, size_t bytes,
                        void *into) {
    uint64_t length = cut->shape[1], stride = cut->offsets ? 1 : cut->shape[2];
    uint64_t begin = segment / stride * length * stride + segment % stride;
    if (cut->offsets) {
        begin = cut->offsets[segment];
        length = cut->offsets[segment + 1] - begin;
    }
    for (uint64_t i = 0; i < length; i++)
        memcpy((char *)into + i * bytes, (const char *)elements + (begin + i * stride) * bytes,
               bytes);
    return length;
}

void assert_segments_right(const sf_operator *op, const cuts *cut, const void *left,
                           const void *right, const void *results) {
    void *one = allocate(cut->count + 1, op->element_bytes);
    void *other = allocate(cut->count + 1, op->element_bytes);
    for (uint64_t i = 0; i < cut->segments; i++) {
        uint64_t length = gather_segment(cut, i, left, op->element_bytes, one);
        if (op->inputs == 2)
            gather_segment(cut, i, right, op->element_bytes, other);
        sf_reference reference = sf_reference_of(op, one, other, length);
        sf_value expected = reference.value;
        if (op->rounds)
            expected = (sf_value){op->type, .real = reference.rounded};
        sf_value found = number_at(&(number_list){expected.type, .elements = (void *)results}, i);
        bool is_same = found.integer == expected.integer &&
                       (isnan(expected.real) ? isnan(found.real)
                                             : found.real == expected.real &&
                                                   !signbit(found.real) == !signbit(expected.real));
        if (!reference.exists || !is_same)
            ck_abort_msg("%s of %s, segment %lu of %lu, with %lu elements: %s, not %s", op->name,
                         sf_type_name(op->type), i, cut->segments, length, value_text(found).text,
                         value_text(expected).text);
    }
    free(one);
    free(other);
}

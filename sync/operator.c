#include "sync/operator.h"

#include <string.h>

static const char *const type_names[SF_TYPE_COUNT] = {"f32", "f64", "i32", "i64"};

bool sf_is_same_operator(const sf_operator *one, const sf_operator *other) {
    if (one->combine || other->combine)
        return one == other;
    return strcmp(one->template_text, other->template_text) == 0;
}

const char *sf_type_name(sf_type type) { return type_names[type]; }

size_t sf_type_bytes(sf_type type) { return type == SF_F32 || type == SF_I32 ? 4 : 8; }

bool sf_type_is_float(sf_type type) { return type == SF_F32 || type == SF_F64; }

sf_status sf_type_find(const char *name, sf_type *type) {
    for (int i = 0; i < SF_TYPE_COUNT; i++) {
        if (strcmp(name, type_names[i]) == 0) {
            *type = (sf_type)i;
            return SF_OK;
        }
    }
    return sf_fail(SF_INVALID, "unknown type '%s'; the types are f32, f64, i32 and i64", name);
}

sf_status sf_narrow(sf_big_integer integer, sf_value *value) {
    *value = (sf_value){SF_I64, .integer = (int64_t)integer.low};
    if (integer.high == (value->integer < 0 ? -1 : 0))
        return SF_OK;
    return sf_fail(SF_INVALID, "the sum, about %.6g, does not fit in 64 bits",
                   0x1p64 * (double)integer.high + (double)integer.low);
}

void sf_combine_tree(const sf_operator *op, void *accumulators, uint64_t count) {
    char *slots = accumulators;
    size_t bytes = op->accumulator_bytes;
    for (uint64_t distance = 1; distance < count; distance *= 2)
        for (uint64_t left = 0; left + distance < count; left += 2 * distance)
            op->combine(slots + left * bytes, slots + (left + distance) * bytes);
}

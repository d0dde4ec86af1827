#include "tests/reduce/hard_inputs.h"

#include "tests/support/suite.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

float_range range_of(sf_type type) {
    if (type == SF_F32)
        return (float_range){FLT_MANT_DIG, FLT_MIN_EXP - FLT_MANT_DIG, FLT_MAX_EXP - FLT_MANT_DIG};
    return (float_range){DBL_MANT_DIG, DBL_MIN_EXP - DBL_MANT_DIG, DBL_MAX_EXP - DBL_MANT_DIG};
}

input new_input(sf_type type, uint64_t count) {
    return (input){type, count, calloc(count + 1, sf_type_bytes(type))};
}

double element_at(input data, uint64_t index) {
    return data.type == SF_F32 ? ((float *)data.elements)[index] : ((double *)data.elements)[index];
}

void set_element(input data, uint64_t index, double value) {
    if (data.type == SF_F32)
        ((float *)data.elements)[index] = (float)value;
    else
        ((double *)data.elements)[index] = value;
}

uint64_t below(uint64_t limit, uint64_t *state) { return next_random(state) % limit; }

void shuffle(input data, uint64_t *state) {
    for (uint64_t left = data.count; left > 1; left--) {
        uint64_t other = below(left, state);
        double moved = element_at(data, other);
        set_element(data, other, element_at(data, left - 1));
        set_element(data, left - 1, moved);
    }
}

// Short significands make ties common.
static double random_term(float_range range, int exponent, uint64_t *state) {
    uint64_t significand = next_random(state) >> (64 - range.digits);
    significand |= (uint64_t)(exponent > range.lowest) << (range.digits - 1);
    if (below(3, state) == 0)
        significand &= UINT64_C(3) << (range.digits - 2);
    double size = below(16, state) ? ldexp((double)significand, exponent) : 0;
    return below(2, state) ? size : -size;
}

input hard_input(sf_type type, uint64_t count, uint64_t *state) {
    float_range range = range_of(type);
    int all = range.highest - range.lowest + 1;
    int window = type == SF_F32 ? F32_WINDOW : F64_WINDOW;
    int spreads[] = {1 + (int)below(window, state), window + 2 - (int)below(10, state),
                     1 + (int)below(all, state)};
    int spread = spreads[below(SF_COUNT(spreads), state)];
    int bases[] = {0, all - spread, (int)below(all - spread + 1, state)};
    int base = range.lowest + bases[below(SF_COUNT(bases), state)];
    uint64_t order = below(4, state);
    uint64_t pairs = below(2, state) && count > 3 ? (count - 1 - below(3, state)) / 2 : 0;

    input data = new_input(type, count);
    for (uint64_t index = 0; index < count - pairs; index++) {
        int drift = (int)(index * spread / (count - pairs));
        int step = order == 0 ? drift : order == 1 ? spread - 1 - drift : (int)below(spread, state);
        set_element(data, index, random_term(range, base + step, state));
    }
    for (uint64_t pair = 0; pair < pairs; pair++)
        set_element(data, count - 1 - pair, -element_at(data, pair));
    if (order == 2)
        shuffle(data, state);
    return data;
}

// Factors of few bits keep the left input's ties. With a factor's mirror image on both sides of a
// cancelling pair, its products cancel too.
pair hard_pair(const sf_operator *op, uint64_t count, uint64_t *state) {
    pair data = {hard_input(op->type, count, state), hard_input(op->type, count, state)};
    uint64_t kind = op->inputs == 1 ? 0 : below(4, state);
    double shared = element_at(data.right, 0);
    for (uint64_t index = 0; index < count; index++) {
        double mirrored = fabs(element_at(data.right, count - 1 - index));
        double choices[] = {1, shared, mirrored, element_at(data.right, index)};
        set_element(data.right, index, choices[kind]);
    }
    return data;
}

void free_pair(pair data) {
    free(data.left.elements);
    free(data.right.elements);
}

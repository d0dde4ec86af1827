#include "harness/kernel/trial_input.h"

#include "harness/base/support.h"
#include "harness/kernel/scalars.h"
#include "kernels/runtime/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST = 64, PLATEAU = 101, FAR = 1 << 22, MOST_DRIFT = 4096 };

uint64_t trial_draw(uint32_t seed, uint64_t index) {
    uint64_t words[] = {index, seed};
    return sf_hash(SF_HASH_START, words, sizeof words) >> 24;
}

// Scaled values still add exactly, but not in a variable of a narrower type.
static void store(sf_type type, bool is_scaled, int64_t value, void *elements, uint64_t index) {
    switch (type) {
    case SF_F32:
        ((float *)elements)[index] = (float)value * (is_scaled ? 0.25F : 1);
        break;
    case SF_F64:
        ((double *)elements)[index] = (double)value * (is_scaled ? 1 + 0x1p-26 : 1);
        break;
    case SF_I32:
        ((int32_t *)elements)[index] = (int32_t)value * (is_scaled ? 4097 : 1);
        break;
    default:
        ((int64_t *)elements)[index] = value * (is_scaled ? (INT64_C(1) << 32) + 1 : 1);
    }
}

// With an odd seed a stray zero beats every element; with an even one, they have the other sign.
static int64_t search_value(const sf_operator *op, uint32_t seed, bool wins, int64_t magnitude) {
    int64_t for_min = (wins ? 0 : magnitude) + (seed % 2 ? PLATEAU : -PLATEAU);
    for_min *= seed % 4 == 3 ? FAR : 1; // past any number that stands in for infinity
    return strcmp(op->name, "max") == 0 ? -for_min : for_min;
}

void *trial_input(const sf_operator *op, uint64_t count, uint32_t seed) {
    void *elements = allocate(count, op->element_bytes);
    int64_t total = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t draw = trial_draw(seed, i);
        int64_t magnitude = (int64_t)(draw % LARGEST) + 1;
        // Leaning towards zero bounds every run of neighbours, however long the input is.
        bool is_negative = llabs(total) > MOST_DRIFT ? total > 0 : draw / LARGEST % 2;
        int64_t value = is_negative ? -magnitude : magnitude;
        if (op->needs_elements)
            value = search_value(op, seed, (i + seed) % count == 0, magnitude);
        else if (i == count - 1 && total + value == 0) // a kernel that writes 0 must not pass
            value = -value;
        total += value;
        store(op->type, seed % 2 == 0, value, elements, i);
    }
    return elements;
}

void *trial_input_for(const user_program *program, uint64_t count, uint32_t seed) {
    const sf_operator *op = program->op;
    const sf_parameter *input = user_program_parameter(program, ROLE_INPUT);
    bool is_mixed = user_program_mixes_types(program);
    void *elements = trial_input(op, count, is_mixed ? seed * 4 + 1 : seed);
    bool is_narrow = scalar_is_narrow(input);
    // An unsigned sum has the bits of the signed one, unless it is widened.
    bool avoids_signs = input->number == SF_NUMBER_UNSIGNED && (is_mixed || op->needs_elements);
    long double middle = is_narrow ? PLATEAU : op->type == SF_I32 || is_mixed ? 0x1p30L : 0x1p61L;
    for (uint64_t i = 0; (is_narrow || avoids_signs) && i < count; i++) {
        long double value = scalar_at(op->type, elements, i);
        if (is_narrow) // so that a byte holds it, and a half a few hundred of them
            value = copysignl(op->needs_elements ? fabsl(value) - PLATEAU + 1
                                                 : fmodl(fabsl(value), 4) + 1,
                              value);
        if (avoids_signs)
            value = op->needs_elements ? middle + value : fabsl(value);
        scalar_store(op->type, value, elements, i);
    }
    return elements;
}

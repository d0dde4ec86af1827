#include "harness/kernel/scalars.h"

#include <math.h>
#include <string.h>

static bool is_max(const sf_operator *op) { return strcmp(op->name, "max") == 0; }

sf_type scalar_type(const sf_parameter *parameter) {
    if (parameter->number == SF_NUMBER_FLOAT)
        return parameter->bytes == sizeof(double) ? SF_F64 : SF_F32;
    return parameter->bytes == sizeof(int64_t) ? SF_I64 : SF_I32;
}

long double scalar_at(sf_type type, const void *scalars, uint64_t index) {
    switch (type) {
    case SF_F32:
        return ((const float *)scalars)[index];
    case SF_F64:
        return ((const double *)scalars)[index];
    case SF_I32:
        return ((const int32_t *)scalars)[index];
    default:
        return ((const int64_t *)scalars)[index];
    }
}

// What no integer can hold becomes the nearest of its extremes.
void scalar_store(sf_type type, long double value, void *scalars, uint64_t index) {
    switch (type) {
    case SF_F32:
        ((float *)scalars)[index] = (float)value;
        break;
    case SF_F64:
        ((double *)scalars)[index] = (double)value;
        break;
    case SF_I32:
        ((int32_t *)scalars)[index] = (int32_t)fminl(fmaxl(value, INT32_MIN), INT32_MAX);
        break;
    default:
        ((int64_t *)scalars)[index] = (int64_t)fminl(fmaxl(value, INT64_MIN), INT64_MAX);
    }
}

bool scalar_is_narrow(const sf_parameter *parameter) { return parameter->bytes < sizeof(float); }

static uint16_t half_bits(float value) {
    int exponent;
    float fraction = frexpf(fabsf(value), &exponent);
    unsigned size = isinf(value) ? 0x7c00
                    : value == 0 ? 0
                                 : ((exponent + 13) << 10) + (unsigned)(fraction * 2048);
    return (uint16_t)(size | (value < 0) << 15);
}

void scalar_store_as(const sf_parameter *parameter, long double value, void *scalars,
                     uint64_t index) {
    if (!scalar_is_narrow(parameter)) {
        scalar_store(scalar_type(parameter), value, scalars, index);
        return;
    }
    int range = 1 << 8 * parameter->bytes,
        least = parameter->number == SF_NUMBER_SIGNED ? -range / 2 : 0;
    int whole = (int)fminl(fmaxl(value, least), least + range - 1);
    if (parameter->bytes == 1)
        ((uint8_t *)scalars)[index] = (uint8_t)whole;
    else
        ((uint16_t *)scalars)[index] =
            parameter->number == SF_NUMBER_FLOAT ? half_bits((float)value) : (uint16_t)whole;
}

long double scalar_identity(const sf_operator *op, const sf_parameter *parameter) {
    if (!op->needs_elements || (is_max(op) && parameter->number == SF_NUMBER_UNSIGNED))
        return 0;
    return is_max(op) ? -INFINITY : INFINITY;
}

// fmin and fmax pass over a NaN, so their poison is a value that wins.
uint32_t scalar_poison(const sf_operator *op, const sf_parameter *parameter) {
    if (!op->needs_elements)
        return SF_POISON;
    if (is_max(op))
        return 0x7f7f7f7fU;
    return parameter->number == SF_NUMBER_UNSIGNED ? 0x01010101U : 0xfefefefeU;
}

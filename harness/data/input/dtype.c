#include "harness/data/input/dtype.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

dtype dtype_of(sf_type type) {
    return (dtype){sf_type_is_float(type) ? 'f' : 'i', .bytes = (unsigned)sf_type_bytes(type)};
}

bool dtype_is(dtype stored, sf_type type) {
    dtype native = dtype_of(type);
    return stored.kind == native.kind && stored.bytes == native.bytes && !stored.swapped;
}

sf_type dtype_widened(dtype stored) {
    if (stored.kind == 'f')
        return stored.bytes == 8 ? SF_F64 : SF_F32;
    return stored.bytes == 8 || (stored.bytes == 4 && stored.kind == 'u') ? SF_I64 : SF_I32;
}

static inline uint64_t load_bits(dtype stored, const void *element) {
    uint16_t two;
    uint32_t four;
    uint64_t eight;
    switch (stored.bytes) {
    case 1:
        return *(const unsigned char *)element;
    case 2:
        memcpy(&two, element, sizeof two);
        return stored.swapped ? __builtin_bswap16(two) : two;
    case 4:
        memcpy(&four, element, sizeof four);
        return stored.swapped ? __builtin_bswap32(four) : four;
    default:
        memcpy(&eight, element, sizeof eight);
        return stored.swapped ? __builtin_bswap64(eight) : eight;
    }
}

static double half_value(uint64_t bits) {
    int exponent = (int)(bits >> 10 & 31);
    int64_t fraction = (int64_t)(bits & 1023);
    double sign = 1 - 2 * (int)(bits >> 15);
    if (exponent == 31)
        return fraction ? NAN : sign * INFINITY;
    return sign * 0x1p-24 * (double)(exponent ? (1024 + fraction) << (exponent - 1) : fraction);
}

static inline double real_value(dtype stored, uint64_t bits) {
    if (stored.bytes == 2)
        return half_value(bits);
    if (stored.bytes == 4) {
        float narrow;
        memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
        return narrow;
    }
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static inline int64_t integer_value(dtype stored, uint64_t bits) {
    if (stored.kind == 'b')
        return bits != 0;
    uint64_t sign = stored.kind == 'i' ? UINT64_C(1) << (8 * stored.bytes - 1) : 0;
    return (int64_t)((bits ^ sign) - sign);
}

static inline bool put_as_integer(int64_t integer, sf_type type, void *into, size_t index) {
    if (type == SF_I64)
        ((int64_t *)into)[index] = integer;
    else
        ((int32_t *)into)[index] = (int32_t)integer;
    return type == SF_I64 || integer == (int32_t)integer;
}

static inline bool put_real(double real, sf_type type, void *into, size_t index) {
    if (type == SF_F64) {
        ((double *)into)[index] = real;
        return true;
    }
    if (type == SF_F32) {
        ((float *)into)[index] = (float)real;
        return (float)real == real || isnan(real);
    }
    return real >= -0x1p63 && real < 0x1p63 && (double)(int64_t)real == real &&
           put_as_integer((int64_t)real, type, into, index);
}

static inline bool put_bits(dtype stored, uint64_t bits, sf_type type, void *into, size_t index) {
    if (stored.kind == 'f')
        return put_real(real_value(stored, bits), type, into, index);
    if (stored.wraps_largest && bits == UINT64_MAX >> (64 - 8 * stored.bytes))
        return put_as_integer(-1, type, into, index);
    if (stored.kind == 'u' && bits > INT64_MAX) // an f64 this large has 11 zeros below it
        return bits % (1 << 11) == 0 && put_real((double)bits, type, into, index);
    int64_t integer = integer_value(stored, bits);
    if (type == SF_I32 || type == SF_I64)
        return put_as_integer(integer, type, into, index);
    double real = (double)integer;
    return real < 0x1p63 && (int64_t)real == integer && put_real(real, type, into, index);
}

static inline __attribute__((always_inline)) size_t
convert(dtype stored, const void *from, size_t count, sf_type type, void *restrict into) {
    const char *element = from;
    for (size_t index = 0; index < count; index++, element += stored.bytes)
        if (!put_bits(stored, load_bits(stored, element), type, into, index))
            return index;
    return count;
}

// The usual conversions each get a loop of their own.
#define IF_USUAL(its_kind, its_bytes, its_type)                                                    \
    if (stored.kind == (its_kind) && stored.bytes == (its_bytes) && type == (its_type))            \
    return convert((dtype){its_kind, .bytes = (its_bytes)}, from, count, its_type, into)

__attribute__((flatten)) size_t dtype_convert(dtype stored, const void *from, size_t count,
                                              sf_type type, void *into) {
    if (!stored.swapped && !stored.wraps_largest) {
        IF_USUAL('b', 1, SF_I32);
        IF_USUAL('i', 1, SF_I32);
        IF_USUAL('u', 1, SF_I32);
        IF_USUAL('i', 2, SF_I32);
        IF_USUAL('u', 2, SF_I32);
        IF_USUAL('i', 4, SF_I64);
        IF_USUAL('u', 4, SF_I64);
        IF_USUAL('i', 8, SF_I32);
        IF_USUAL('i', 8, SF_I64);
        IF_USUAL('f', 2, SF_F32);
        IF_USUAL('f', 4, SF_F32);
        IF_USUAL('f', 4, SF_F64);
        IF_USUAL('f', 8, SF_F64);
    }
    return convert(stored, from, count, type, into);
}

bool dtype_is_nan(dtype stored, const void *element) {
    return stored.kind == 'f' && isnan(real_value(stored, load_bits(stored, element)));
}

short_text dtype_value_text(dtype stored, const void *element) {
    uint64_t bits = load_bits(stored, element);
    if (stored.kind == 'f')
        return value_text((sf_value){dtype_widened(stored), .real = real_value(stored, bits)});
    if (stored.kind != 'u')
        return value_text((sf_value){SF_I64, .integer = integer_value(stored, bits)});
    short_text label;
    snprintf(label.text, sizeof label.text, "%" PRIu64, bits);
    return label;
}

#include "sync/element.h"

#include "kernels/templates/op/wide_integer.cl"

#if !ELEMENT_IS_FLOAT && ELEMENT_BITS == 64 && defined(__x86_64__) && !defined(SF_ONE_VECTOR_UNIT)
// From products of halves, where vectors multiply 64 bits. That is three times as fast.
FUNCTION i64 multiply_high_by_halves(i64 left, i64 right) {
    if (!__builtin_cpu_supports("avx512dq"))
        return multiply_high(left, right);
    u64 left_low = (u32)left, left_high = (u64)left >> 32;
    u64 right_low = (u32)right, right_high = (u64)right >> 32;
    u64 across = left_high * right_low + (left_low * right_low >> 32);
    u64 back = left_low * right_high + (u32)across;
    u64 high = left_high * right_high + (across >> 32) + (back >> 32);
    return (i64)(high - (u64)(left >> 63 & right) - (u64)(right >> 63 & left));
}
#undef multiply_high
#define multiply_high multiply_high_by_halves
#endif

#include "kernels/templates/op/dot.cl"

#if !ELEMENT_IS_FLOAT && ELEMENT_BITS == 32
#define EACH_PART EACH_WIDE_PART
#endif
#include "reduce/per_type/host_folds.h"
#include "reduce/per_type/sum_value.h"

const sf_operator FOR_TYPE(sf_dot) = {"dot", .templates = {"op/wide_integer.cl", "op/dot.cl"},
                                      HOST_FOLDS, FINISH_SUM};

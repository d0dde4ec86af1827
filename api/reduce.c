// Reductions of host memory in one call.
#include "api/call.h"
#include "reduce/custom.h"
#include "reduce/operators.h"
#include "reduce/whole.h"

sf_status sf_built_in(sf_op op, sf_type type, const sf_operator **found) {
    *found = (unsigned)type < SF_TYPE_COUNT ? sf_operator_at((unsigned)op, type) : NULL;
    return *found ? SF_OK : sf_fail(SF_INVALID, "%d is no sf_op, or %d no sf_type", op, type);
}

static sf_status reduce(sf_device *device, sf_op op, sf_type type, const void *const *inputs,
                        uint64_t count, sf_value *result) {
    const sf_operator *built_in;
    SF_TRY(sf_built_in(op, type, &built_in));
    SF_BEGIN_WORK(device);
    return sf_reduce_rounded(device, built_in, inputs, count, result);
}

sf_status sf_reduce(sf_device *device, sf_op op, sf_type type, const void *elements, uint64_t count,
                    sf_value *result) {
    SF_REQUIRE(device);
    SF_REQUIRE_ARRAY(elements, count);
    SF_REQUIRE(result);
    if (op == SF_DOT)
        return sf_fail(SF_INVALID, "a dot product takes two inputs: call sf_dot");
    return reduce(device, op, type, (const void *[]){elements, elements}, count, result);
}

sf_status sf_dot(sf_device *device, sf_type type, const void *left, const void *right,
                 uint64_t count, sf_value *result) {
    SF_REQUIRE(device);
    SF_REQUIRE_ARRAY(left, count);
    SF_REQUIRE_ARRAY(right, count);
    SF_REQUIRE(result);
    return reduce(device, SF_DOT, type, (const void *[]){left, right}, count, result);
}

sf_status sf_sum_exact(sf_device *device, sf_type type, const void *elements, uint64_t count,
                       sf_exact *sum) {
    SF_REQUIRE(device);
    SF_REQUIRE_ARRAY(elements, count);
    SF_REQUIRE(sum);
    if (type != SF_F32 && type != SF_F64)
        return sf_fail(SF_INVALID,
                       "an sf_exact takes f32 and f64; sf_reduce sums integers exactly");
    SF_BEGIN_WORK(device);
    sf_running total = {.op = sf_operator_at(SF_SUM, type)};
    SF_TRY(sf_add_exactly(device, (const void *[]){elements, elements}, count, &total));
    sf_exact_add_long(sum, &total.real);
    return SF_OK;
}

sf_status sf_reduce_custom(sf_device *device, const sf_custom_op *op, const void *elements,
                           uint64_t count, void *result) {
    SF_REQUIRE(device);
    SF_REQUIRE_ARRAY(elements, count);
    SF_REQUIRE(result);
    SF_TRY(sf_choose_kernel_device(&device));
    SF_BEGIN_WORK(device);
    sf_operator custom;
    SF_TRY(sf_custom_create(op, &custom));
    sf_status status = sf_reduce_on_device(device, &custom, elements, count, result);
    sf_custom_release(&custom);
    return status;
}

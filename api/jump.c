// Pointer jumping on host memory in one call.
#include "pointer_jump/jump.h"
#include "api/call.h"

static sf_status jump(sf_device *device, sf_jump_task task, const int32_t *next,
                      const void *weights, uint64_t count, void *results) {
    SF_REQUIRE(device);
    SF_REQUIRE_ARRAY(next, count);
    SF_REQUIRE_ARRAY(results, count);
    SF_BEGIN_WORK(device);
    return sf_jump_solve(device, task, "auto", next, weights, count, results);
}

sf_status sf_rank(sf_device *device, const int32_t *next, uint64_t count, int32_t *ranks) {
    return jump(device, SF_RANKS, next, NULL, count, ranks);
}

sf_status sf_rank_weighted(sf_device *device, const int32_t *next, sf_type type,
                           const void *weights, uint64_t count, void *ranks) {
    SF_REQUIRE_ARRAY(weights, count);
    if (type != SF_I64 && type != SF_F64)
        return sf_fail(SF_INVALID, "weights are of type SF_I64 or SF_F64");
    return jump(device, type == SF_I64 ? SF_I64_WEIGHTED_RANKS : SF_F64_WEIGHTED_RANKS, next,
                weights, count, ranks);
}

sf_status sf_roots(sf_device *device, const int32_t *next, uint64_t count, int32_t *roots) {
    return jump(device, SF_ROOTS, next, NULL, count, roots);
}

// Pointer jumping: on host memory in one call, and queued on device memory.
#include "api/call.h"
#include "pointer_jump/plan.h"

static sf_status jump(sf_device *device, sf_jump_task task, const int32_t *next,
                      const void *weights, uint64_t count, void *results) {
    SF_REQUIRE(device);
    SF_REQUIRE_ARRAY(next, count);
    SF_REQUIRE_ARRAY(results, count);
    // Integers on the host touch none of the caller's state, whose saving shows in a small call.
    if (!device->info.prelude && sf_jump_result_type(task) != SF_F64)
        return sf_jump_solve(device, task, "auto", next, weights, count, results);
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
    return jump(device, sf_jump_task_for(false, type), next, weights, count, ranks);
}

sf_status sf_roots(sf_device *device, const int32_t *next, uint64_t count, int32_t *roots) {
    return jump(device, SF_ROOTS, next, NULL, count, roots);
}

sf_status sf_subtree_sums(sf_device *device, const int32_t *next, sf_type type, const void *weights,
                          uint64_t count, void *sums) {
    if (type == SF_I32 ? weights != NULL : type != SF_I64 && type != SF_F64)
        return sf_fail(SF_INVALID, "weights are of type SF_I64 or SF_F64, and SF_I32 takes none");
    SF_REQUIRE_ARRAY(weights, type == SF_I32 ? 0 : count);
    return jump(device, sf_jump_task_for(true, type), next, weights, count, sums);
}

sf_status sf_jump_plan_create(sf_device *device, sf_jump_task task, uint64_t capacity,
                              sf_jump_plan **plan) {
    SF_REQUIRE(plan);
    *plan = NULL;
    SF_REQUIRE(device);
    if ((unsigned)task >= SF_JUMP_TASKS)
        return sf_fail(SF_INVALID, "%d is no sf_jump_task", task);
    SF_TRY(sf_choose_kernel_device(&device));
    SF_KEEP_CALLERS_STATE(device->backend);
    SF_TRY(sf_jump_create(device, task, capacity, plan));
    sf_status status = sf_jump_prepare_queue(*plan);
    if (status != SF_OK) {
        sf_jump_destroy(*plan);
        *plan = NULL;
    }
    return status;
}

sf_status sf_jump_plan_enqueue(sf_jump_plan *plan, void *next, void *weights, uint64_t count,
                               void *results, const sf_output *outcome) {
    SF_REQUIRE(plan);
    SF_REQUIRE(outcome);
    if (count && (results == next || results == weights) && results)
        return sf_fail(SF_INVALID, "the results need a buffer of their own");
    sf_device *device = plan->engine.plan.device;
    size_t value_bytes = sf_type_bytes(plan->engine.type);
    sf_buffer links, amounts, answers, status;
    SF_BEGIN_WORK(device);
    SF_TRY(sf_borrow_items(device, "`next`", &(sf_input){next, 0}, count, sizeof(int32_t), &links));
    SF_TRY(sf_borrow_items(device, "`weights`", &(sf_input){weights, 0},
                           sf_jump_has_weights(plan->task) ? count : 0, value_bytes, &amounts));
    SF_TRY(sf_borrow_items(device, "`results`", &(sf_input){results, 0}, count, value_bytes,
                           &answers));
    SF_TRY(sf_borrow_items(device, "`outcome`", outcome, 1, sizeof(sf_outcome), &status));
    SF_TRY(sf_jump_enqueue(plan, &links, &amounts, count, &answers, &status));
    return sf_end_queueing(device);
}

void sf_jump_plan_destroy(sf_jump_plan *plan) {
    if (!plan)
        return;
    SF_KEEP_CALLERS_STATE(plan->engine.plan.device->backend);
    sf_jump_destroy(plan);
}

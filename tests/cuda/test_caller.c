// The library beside a caller that uses CUDA itself.
#include "kernels/runtime/cuda/driver.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <dlfcn.h>

enum { COUNT = 100 };

// The bench's device plays the caller. Its work goes to the default stream, or to one of its own.
TEST_EACH("simulator", an_opened_device_sees_the_work_that_the_caller_has_queued, 2) {
    bench caller = open_bench("cuda");
    sf_device *device;
    sf_plan *plan;
    sf_buffer buffer;
    sf_value value;
    assert_ok(sf_device_open("cuda", &device));
    assert_ok(sf_plan_create(device, SF_SUM, SF_I32, NULL, COUNT, &plan));
    assert_ok(
        sf_buffer_allocate(caller.device, COUNT * sizeof(int32_t), SF_MEMORY_DEVICE, &buffer));
    assert_ok(SF_CUDA(MemsetD32Async, (CUdeviceptr)buffer.handle, 3, COUNT,
                      _i ? sf_device_native(caller.device).queue : NULL));
    assert_ok(sf_plan_run(plan, &(sf_input){buffer.handle, 0}, COUNT, &value));
    ck_assert_int_eq(value.integer, 3 * COUNT);
    sf_plan_destroy(plan);
    sf_device_close(device);
    sf_buffer_free(&buffer);
    close_bench(&caller);
}

static CUcontext callers;

static void assert_context_kept(sf_status status, sf_status expected) {
    CUcontext current;
    ck_assert_int_eq(status, expected);
    assert_ok(SF_CUDA(CtxGetCurrent, &current));
    ck_assert_ptr_eq(current, callers);
}

// With no context current, and with one that the caller has made.
TEST_EACH("simulator", every_call_leaves_the_callers_context_current, 2) {
    bench owner = open_bench("cuda");
    CUresult (*create)(CUcontext *, unsigned, CUdevice) =
        dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxCreate_v2");
    ck_assert(!_i || create(&callers, 0, 0) == CUDA_SUCCESS);
    assert_ok(SF_CUDA(CtxSetCurrent, callers));
    sf_device *device;
    sf_device *adopted;
    sf_plan *plan;
    sf_value value;
    int32_t ranks[2];
    assert_context_kept(sf_device_open("cuda", &device), SF_OK);
    assert_context_kept(sf_device_adopt_cuda(sf_device_native(owner.device).queue, &adopted),
                        SF_OK);
    assert_context_kept(sf_reduce(device, SF_SUM, SF_F32, (float[]){1}, 1, &value), SF_OK);
    assert_context_kept(sf_sum_exact(adopted, SF_F32, (float[]){1}, 1, &(sf_exact){0}), SF_OK);
    assert_context_kept(sf_rank(device, (int32_t[]){1, 0}, 2, ranks), SF_INVALID);
    assert_context_kept(sf_plan_create(device, SF_SUM, SF_I32, NULL, COUNT, &plan), SF_OK);
    assert_context_kept(sf_plan_run(plan, &(sf_input){NULL, 0}, 0, &value), SF_OK);
    sf_plan_destroy(plan);
    sf_device_close(device);
    sf_device_close(adopted);
    assert_context_kept(SF_OK, SF_OK);
    close_bench(&owner);
}

TEST("simulator", a_run_that_is_queued_on_an_opened_device_is_there_for_any_stream) {
    bench caller = open_bench("cuda");
    sf_device *device;
    sf_plan *plan;
    sf_buffer buffer;
    sf_outcome outcome;
    assert_ok(sf_device_open("cuda", &device));
    assert_ok(sf_plan_create(device, SF_SUM, SF_I32, NULL, COUNT, &plan));
    assert_ok(sf_buffer_allocate(caller.device, (COUNT + 4) * sizeof(int32_t), SF_MEMORY_DEVICE,
                                 &buffer));
    assert_ok(sf_buffer_fill(&buffer, 3));
    assert_ok(sf_plan_enqueue(plan, &(sf_input){buffer.handle, 4}, COUNT,
                              &(sf_output){buffer.handle, 0}));
    assert_ok(sf_buffer_read(&buffer, &outcome, sizeof outcome));
    ck_assert_int_eq(outcome.value.integer, 3 * COUNT);
    sf_plan_destroy(plan);
    sf_device_close(device);
    sf_buffer_free(&buffer);
    close_bench(&caller);
}

// Plans on the caller's own queue and memory.
#include "kernels/runtime/backend.h"
#include "kernels/runtime/opencl/probe.h"
#include "sync/hazards.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

enum { CAPACITY = 3000 };

// The bench's device plays the caller, and this one is the library's view of it.
static sf_device *adopt(const bench *stand) {
    sf_device *device;
    void *queue = sf_device_native(stand->device).queue;
    assert_ok(strcmp(stand->info->backend, "cuda") == 0 ? sf_device_adopt_cuda(queue, &device)
                                                        : sf_device_adopt_opencl(queue, &device));
    ck_assert_str_eq(sf_device_name(device), stand->info->name);
    return device;
}

static sf_buffer upload_counting(const bench *stand) {
    static float numbers[CAPACITY + 1];
    for (int i = 0; i <= CAPACITY; i++)
        numbers[i] = (float)i;
    sf_buffer buffer;
    assert_ok(sf_buffer_allocate(stand->device, sizeof numbers, SF_MEMORY_DEVICE, &buffer));
    assert_ok(sf_buffer_write(&buffer, numbers, sizeof numbers));
    return buffer;
}

static const char *const variants[] = {NULL, "simd", "exact", "compensated"};

TEST_EACH("device", a_plan_runs_any_part_of_the_callers_buffer_with_no_allocation,
          SF_COUNT(variants)) {
    bench stand = open_bench(NULL);
    if (!stand.device->backend->adopt) {
        skip_as_expected("this device has no queues");
        close_bench(&stand);
        return;
    }
    sf_device *device = adopt(&stand);
    sf_buffer buffer = upload_counting(&stand);
    sf_plan *plan;
    sf_value value;
    assert_ok(sf_plan_create(device, SF_SUM, SF_F32, variants[_i], CAPACITY, &plan));
    const sf_backend *backend = device->backend;
    sf_backend crippled = *backend;
    crippled.allocate = NULL;
    crippled.build = NULL;
    device->backend = &crippled;
    static const int parts[][2] = {{1, 10}, {1, CAPACITY}, {7, 0}, {2999, 1}, {0, 2049}, {3, 64}};
    for (size_t i = 0; i < SF_COUNT(parts); i++) {
        int offset = parts[i][0];
        int count = parts[i][1];
        assert_ok(sf_plan_run(plan, &(sf_input){buffer.handle, offset}, count, &value));
        ck_assert_double_eq(value.real, (2.0 * offset + count - 1) * count / 2);
    }
    device->backend = backend;
    assert_fails(sf_plan_run(plan, &(sf_input){buffer.handle, 0}, CAPACITY + 1, &value), SF_INVALID,
                 "capacity");
    if (backend->measure)
        assert_fails(sf_plan_run(plan, &(sf_input){buffer.handle, 2}, CAPACITY, &value), SF_INVALID,
                     "reach byte");
    sf_exact sum = {0};
    ck_assert_int_eq(sf_plan_run_exact(plan, &(sf_input){buffer.handle, 2}, 3, &sum),
                     _i == 2 ? SF_OK : SF_INVALID);
    ck_assert_double_eq(sf_exact_round(&sum, SF_F32), _i == 2 ? 9 : 0);
    sf_plan_destroy(plan);
    sf_device_close(device);
    assert_ok(sf_buffer_fill(&buffer, 0)); // the caller's queue lives on
    sf_buffer_free(&buffer);
    close_bench(&stand);
}

// On CUDA, repeated runs come from a graph.
TEST_EACH("device", a_plan_that_has_run_often_follows_its_data_and_its_buffer, 2) {
    bench stand = open_bench(NULL);
    sf_buffer buffers[] = {upload_counting(&stand), upload_counting(&stand)};
    sf_plan *plan;
    sf_value value;
    assert_ok(sf_plan_create(stand.device, SF_SUM, SF_F32, _i ? "exact" : NULL, 4, &plan));
    for (int run = 0; run < (stand.is_oclgrind ? 2 : 30); run++) {
        const sf_buffer *buffer = &buffers[run >= 10];
        assert_ok(sf_buffer_write(buffer, &(float){(float)run}, sizeof(float)));
        assert_ok(sf_plan_run(plan, &(sf_input){buffer->handle, 0}, 4 - (run == 29), &value));
        ck_assert_double_eq(value.real, run + (run == 29 ? 3 : 6));
    }
    sf_plan_destroy(plan);
    sf_buffer_free(&buffers[0]);
    sf_buffer_free(&buffers[1]);
    close_bench(&stand);
}

TEST("device", a_plan_for_a_dot_product_takes_two_offsets) {
    bench stand = open_bench(NULL);
    sf_buffer buffer = upload_counting(&stand);
    sf_plan *plan;
    sf_value value;
    assert_ok(sf_plan_create(stand.device, SF_DOT, SF_F32, NULL, CAPACITY, &plan));
    assert_ok(sf_plan_run(plan, (sf_input[]){{buffer.handle, 1}, {buffer.handle, 4}}, 3, &value));
    ck_assert_double_eq(value.real, 1 * 4 + 2 * 5 + 3 * 6);
    sf_plan_destroy(plan);
    sf_buffer_free(&buffer);
    close_bench(&stand);
}

TEST("harness", a_queue_that_is_out_of_order_is_refused) {
    bench stand = open_bench("opencl");
    sf_native native = sf_device_native(stand.device);
    cl_command_queue queue = clCreateCommandQueue(native.context, native.device,
                                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    sf_device *device;
    assert_fails(sf_device_adopt_opencl(queue, &device), SF_INVALID, "out of order");
    ck_assert_ptr_null(device);
    clReleaseCommandQueue(queue);
    close_bench(&stand);
}

TEST("device", a_hazard_cannot_be_a_plan) {
    bench stand = open_bench(NULL);
    sf_plan *plan;
    for (size_t i = 0; sf_hazard_at(i); i++) {
        const char *name = sf_hazard_at(i)->variant.name;
        assert_fails(sf_plan_create(stand.device, SF_SUM, SF_I32, name, CAPACITY, &plan),
                     SF_INVALID, "fault");
        ck_assert_ptr_null(plan);
    }
    close_bench(&stand);
}

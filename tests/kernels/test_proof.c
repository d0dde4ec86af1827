// A driver is proved once, and then used within what holds.
#include "kernels/runtime/backend.h"
#include "kernels/runtime/proof.h"
#include "sync/auto.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <unistd.h>

static sf_status (*true_read)(const sf_buffer *buffer, void *target, uint64_t bytes);
static int reads;
static int faulty_read;
static int faulty_word;

static sf_status read_with_a_fault(const sf_buffer *buffer, void *target, uint64_t bytes) {
    SF_TRY(true_read(buffer, target, bytes));
    if (++reads == faulty_read)
        ((uint64_t *)target)[faulty_word] ^= 1;
    return SF_OK;
}

static sf_status prove_with_fault(const bench *stand, sf_status (*prove)(sf_device *), int read,
                                  int word) {
    const sf_backend *backend = stand->device->backend;
    sf_backend faulty = *backend;
    true_read = backend->read;
    faulty.read = read_with_a_fault;
    reads = 0;
    faulty_read = read;
    faulty_word = word;
    stand->device->backend = &faulty;
    sf_status status = prove(stand->device);
    stand->device->backend = backend;
    return status;
}

TEST("harness", a_driver_that_gets_a_known_answer_wrong_is_refused_or_narrowed) {
    static const char *const faults[] = {"a long loop", "a large grid", "barriers", "64 bits"};
    bench stand = open_bench("opencl");
    for (int read = 1; read <= (int)SF_COUNT(faults); read++)
        assert_fails(prove_with_fault(&stand, sf_device_prove, read, 0), SF_DEVICE_ERROR,
                     faults[read - 1]);
    ck_assert(stand.info->features & SF_FEATURE_F64);
    assert_ok(prove_with_fault(&stand, sf_device_prove, 4, 4));
    ck_assert(!(stand.info->features & SF_FEATURE_F64) && !stand.info->is_faulty);
    assert_ok(prove_with_fault(&stand, sf_device_prove, 5, 2));
    sf_custom_op sum = {"int", sizeof(int), "0", "return left + right;", true};
    assert_fails(sf_reduce_custom(stand.device, &sum, (int[]){1}, 1, &(int){0}), SF_UNSUPPORTED,
                 "known to be faulty");
    close_bench(&stand);
}

TEST("harness", a_proof_is_remembered_per_driver_and_a_failure_is_not) {
    bench stand = open_bench("opencl");
    setenv("XDG_CACHE_HOME", getcwd((char[4096]){0}, 4096), true);
    ck_assert_int_eq(prove_with_fault(&stand, sf_device_prove_once, 1, 1), SF_DEVICE_ERROR);
    assert_ok(prove_with_fault(&stand, sf_device_prove_once, 0, 0));
    ck_assert_int_gt(reads, 0);
    assert_ok(prove_with_fault(&stand, sf_device_prove_once, 0, 0));
    ck_assert_int_eq(reads, 0);
    stand.device->info.driver[0]++;
    assert_ok(prove_with_fault(&stand, sf_device_prove_once, 0, 0));
    ck_assert_int_gt(reads, 0);
    close_bench(&stand);
}

TEST("simulator", the_proof_holds_in_cuda) {
    bench stand = open_bench("cuda");
    unsigned features = stand.info->features;
    assert_ok(sf_device_prove(stand.device));
    ck_assert(stand.info->features == features && stand.info->most_rounds == 0);
    close_bench(&stand);
}

// Mesa's llvmpipe ends a thread's loops after 65535 rounds.
TEST("device", long_shares_are_right_whatever_the_driver_does_to_loops) {
    bench stand = open_bench(NULL);
    int32_t count = (int32_t)(stand.largest < 1200000 ? stand.largest : 1200000);
    int32_t *next = malloc(count * sizeof *next);
    int32_t *ranks = malloc(count * sizeof *ranks);
    float *ones = malloc(count * sizeof *ones);
    for (int32_t i = 0; i < count; i++) {
        next[i] = i - 1;
        ones[i] = 1;
    }
    sf_value value;
    sf_exact sum = {0};
    assert_ok(sf_reduce(stand.device, SF_SUM, SF_I32, next, count, &value));
    ck_assert_int_eq(value.integer, (int64_t)count * (count - 3) / 2);
    assert_ok(sf_reduce(stand.device, SF_ARGMAX, SF_I32, next, count, &value));
    ck_assert_int_eq(value.integer, count - 1);
    assert_ok(sf_sum_exact(stand.device, SF_F32, ones, count, &sum));
    ck_assert_double_eq(sf_exact_round(&sum, SF_F32), count);
    assert_ok(sf_rank(stand.device, next, count, ranks));
    int32_t right = 0;
    while (right < count && ranks[right] == right)
        right++;
    ck_assert_int_eq(right, count);
    free(next);
    free(ranks);
    free(ones);
    close_bench(&stand);
}

TEST("harness", work_of_no_set_length_is_declined_where_loops_are_cut_short) {
    bench stand = open_bench("opencl");
    stand.device->info.most_rounds = 65535;
    sf_plan *plan;
    static const char *const variants[] = {"chunk+barrier+single", "chunk+barrier+lock",
                                           "chunk+cas+host"};
    for (size_t i = 0; i < SF_COUNT(variants); i++)
        assert_fails(sf_plan_create(stand.device, SF_SUM, SF_F32, variants[i], 1 << 24, &plan),
                     SF_UNSUPPORTED, "loops short");
    close_bench(&stand);
}

TEST("sync", auto_adds_floats_with_a_small_kernel_where_loops_are_cut_short) {
    sf_device_info device;
    assert_ok(sf_device_typical("opencl", &device));
    device.is_cpu = true;
    device.most_rounds = 65535;
    assert_contains(sf_choose_auto(&device, operator_named("dot", SF_F32)).stages, "stride+");
}

// Mesa's rusticl 22.3 miscompiles the first two.
TEST_EACH("device", a_plan_is_right_or_its_driver_is_blamed, 3) {
    enum { COUNT = 1000 };
    static const char *const variants[] = {"one+leader+host", "chunk+leader+recursive", "barrier"};
    bench stand = open_bench(NULL);
    int32_t numbers[COUNT] = {[COUNT - 2] = 1};
    sf_plan *plan;
    sf_buffer buffer;
    sf_value value;
    assert_ok(sf_buffer_share(stand.device, numbers, sizeof numbers, &buffer));
    sf_status status = sf_plan_create(stand.device, SF_ARGMAX, SF_I32, variants[_i], COUNT, &plan);
    if (status == SF_OK) {
        assert_ok(sf_plan_run(plan, &(sf_input){buffer.handle, 0}, COUNT, &value));
        ck_assert_int_eq(value.integer, COUNT - 2);
    } else {
        ck_assert(stand.info->is_faulty && status == SF_DEVICE_ERROR && _i < 2);
        assert_contains(sf_last_error(), "gets the argmax of i32 wrong");
    }
    sf_plan_destroy(plan);
    sf_buffer_free(&buffer);
    close_bench(&stand);
}

TEST("harness", a_kernel_that_gets_a_known_answer_wrong_is_never_used) {
    bench stand = open_bench("opencl");
    setenv("XDG_CACHE_HOME", getcwd((char[4096]){0}, 4096), true);
    sf_backend faulty = *stand.device->backend;
    true_read = faulty.read;
    faulty.read = read_with_a_fault;
    faulty_read = 4;
    stand.device->backend = &faulty;
    sf_value value;
    assert_fails(sf_reduce(stand.device, SF_SUM, SF_I32, (int32_t[]){1}, 1, &value),
                 SF_DEVICE_ERROR, "is faulty");
    assert_ok(sf_reduce(stand.device, SF_SUM, SF_I32, (int32_t[]){1}, 1, &value));
    reads = faulty_read = 0;
    assert_ok(sf_reduce(stand.device, SF_SUM, SF_I32, (int32_t[]){1}, 1, &value));
    ck_assert_int_eq(reads, 1);
    close_bench(&stand);
}

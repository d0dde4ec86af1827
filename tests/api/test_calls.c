// The one-call functions of include/syncfold.h, and inputs that take several pieces.
#include "harness/base/support.h"
#include "reduce/reference.h"
#include "tests/support/bench.h"
#include "tests/support/pairings.h"
#include "tests/support/suite.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static bench open_with_buffers_of(const char *id, uint64_t bytes) {
    bench stand = open_bench(id);
    ((sf_device_info *)stand.info)->max_buffer_bytes = bytes;
    return stand;
}

static sf_value reduced(const bench *stand, sf_op op, sf_type type, const void *elements,
                        uint64_t count) {
    sf_value value;
    assert_ok(sf_reduce(stand->device, op, type, elements, count, &value));
    return value;
}

TEST_EACH("device", an_input_above_the_largest_buffer_goes_in_pieces, 2) {
    enum { PIECE = 1024, GUARD = 1000000 };
    bench stand = open_with_buffers_of(_i ? "host" : NULL, PIECE * sizeof(int32_t));
    static int32_t numbers[2 * PIECE + 2];
    static const int lengths[] = {PIECE, 2 * PIECE, 2 * PIECE + 1};
    for (size_t i = 0; i < SF_COUNT(lengths); i++) {
        for (int at = 0; at <= lengths[i]; at++)
            numbers[at] = at < lengths[i] ? 1 : GUARD;
        ck_assert_int_eq(reduced(&stand, SF_SUM, SF_I32, numbers, lengths[i]).integer, lengths[i]);
        ck_assert_int_eq(numbers[lengths[i]], GUARD);
    }
    for (int at = 0; at < PIECE + 1; at++)
        numbers[at] = at + 1;
    ck_assert_int_eq(reduced(&stand, SF_SUM, SF_I32, numbers, PIECE + 1).integer, 525825);
    sf_value squares;
    assert_ok(sf_dot(stand.device, SF_I32, numbers, numbers, PIECE + 1, &squares));
    ck_assert_int_eq(squares.integer, 359489025);
    close_bench(&stand);
}

TEST_EACH("reduce", every_operator_joins_its_pieces, operator_count() - 1) {
    enum { COUNT = 1000 };
    bench stand = open_with_buffers_of("host", 256);
    const sf_operator *op = operator_at((size_t)_i);
    for (uint64_t seed = 0; seed < 20; seed++) {
        static int64_t room[2 * COUNT];
        sf_buffer whole = {stand.device, room, .bytes = sizeof room};
        const char *partners = (char *)room + COUNT * op->element_bytes;
        assert_ok(sf_generate(&(sf_recipe){op->type, SF_SMALL_INTEGERS, seed, .count = 2 * COUNT},
                              &whole));
        sf_value value;
        if (op->inputs == 2)
            assert_ok(sf_dot(stand.device, op->type, room, partners, COUNT, &value));
        else
            value = reduced(&stand, _i / SF_TYPE_COUNT, op->type, room, COUNT);
        sf_reference reference = sf_reference_of(op, room, partners, COUNT);
        ck_assert(sf_reference_judge(&reference, value, 0).right);
    }
    close_bench(&stand);
}

TEST("reduce", a_piece_may_overflow_if_the_whole_does_not) {
    enum { PIECE = 128, COUNT = 2 * PIECE + 1 };
    bench stand = open_with_buffers_of("host", PIECE * sizeof(int64_t));
    int64_t integers[COUNT] = {INT64_MAX, INT64_MAX, [PIECE] = INT64_MIN, INT64_MIN,
                               [COUNT - 1] = 9};
    ck_assert_int_eq(reduced(&stand, SF_SUM, SF_I64, integers, COUNT).integer, 7);
    assert_fails(sf_reduce(stand.device, SF_SUM, SF_I64, integers, 2, &(sf_value){0}), SF_INVALID,
                 "does not fit");
    double reals[COUNT] = {DBL_MAX, DBL_MAX, [PIECE] = 1, -DBL_MAX, [COUNT - 1] = -DBL_MAX};
    sf_exact sum = {0};
    assert_ok(sf_sum_exact(stand.device, SF_F64, reals, COUNT, &sum));
    ck_assert_double_eq(sf_exact_round(&sum, SF_F64), 1);
    close_bench(&stand);
}

TEST("device", exact_sums_of_separate_pieces_merge_without_loss) {
    bench stand = open_with_buffers_of(NULL, 4096);
    static float terms[3000] = {1e16F, [1500] = 1, [2999] = -1e16F};
    sf_exact on_device = {0};
    sf_exact on_host = {0};
    assert_ok(sf_sum_exact(stand.device, SF_F32, terms, 2000, &on_device));
    assert_ok(sf_sum_exact(stand.host, SF_F32, terms + 2000, 1000, &on_host));
    sf_exact_merge(&on_device, &on_host);
    ck_assert_double_eq(sf_exact_round(&on_device, SF_F32), 1);
    close_bench(&stand);
}

// Many gigabytes of addresses, which all show the same few megabytes. Pages that are written to
// become private.
static int32_t *map_repeated(int32_t value, size_t bytes) {
    enum { BLOCK = 8 << 20 };
    int file = memfd_create("block", 0);
    ck_assert_int_eq(ftruncate(file, BLOCK), 0);
    int32_t *block = mmap(NULL, BLOCK, PROT_WRITE, MAP_SHARED, file, 0);
    for (size_t i = 0; i < BLOCK / sizeof value; i++)
        block[i] = value;
    munmap(block, BLOCK);
    char *whole =
        mmap(NULL, bytes + BLOCK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    for (size_t at = 0; at < bytes; at += BLOCK)
        ck_assert(mmap(whole + at, BLOCK, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0) != MAP_FAILED);
    close(file);
    return (int32_t *)whole;
}

// The second repeat is the host's, whose sanitized loops take their time.
TEST_EACH("device", counts_and_indices_pass_32_bits, 1 + is_full_run()) {
    const uint64_t many = (UINT64_C(1) << 32) + 3;
    bench stand = open_bench(_i ? "host" : NULL);
    if (stand.info->is_simulated || (stand.info->most_rounds && !is_full_run())) {
        skip_as_expected("billions of elements take this device too long");
        close_bench(&stand);
        return;
    }
    int32_t *ones = map_repeated(1, many * sizeof *ones);
    ck_assert_int_eq(reduced(&stand, SF_SUM, SF_I32, ones, many).integer, 4294967299);
    ones[many - 1] = 3;
    ones[(UINT64_C(1) << 31) + 1] = 2;
    ck_assert_int_eq(reduced(&stand, SF_ARGMAX, SF_I32, ones, (UINT64_C(1) << 31) + 2).integer,
                     2147483649);
    ck_assert_int_eq(reduced(&stand, SF_ARGMAX, SF_I32, ones, many).integer, 4294967298);
    if (_i) {
        sf_plan *plan;
        sf_value value;
        assert_ok(sf_plan_create(stand.device, SF_ARGMAX, SF_I32, NULL, many, &plan));
        assert_ok(sf_plan_run(plan, &(sf_input){ones, 1}, many - 1, &value));
        ck_assert_int_eq(value.integer, 4294967297);
        sf_plan_destroy(plan);
    }
    munmap(ones, many * sizeof *ones);
    close_bench(&stand);
}

TEST_EACH("device", ranks_and_roots_take_one_call, 2) {
    bench stand = open_bench(_i ? "host" : NULL);
    const int32_t next[] = {3, 5, 2, 1, 0, 2};
    int32_t found[6] = {0};
    assert_ok(sf_rank(stand.device, next, 6, found));
    ck_assert(memcmp(found, (int32_t[]){4, 2, 0, 3, 5, 1}, sizeof found) == 0);
    assert_ok(sf_roots(stand.device, next, 6, found));
    ck_assert(memcmp(found, (int32_t[]){2, 2, 2, 2, 2, 2}, sizeof found) == 0);
    assert_fails(sf_rank(stand.device, (int32_t[]){1, 0}, 2, found), SF_INVALID, "cycle");
    ck_assert_int_eq(found[0], 2);
    int64_t sums[6] = {0};
    assert_ok(
        sf_rank_weighted(stand.device, next, SF_I64, (int64_t[]){1, 2, 4, 8, 16, 32}, 6, sums));
    ck_assert(memcmp(sums, (int64_t[]){43, 34, 0, 42, 59, 32}, sizeof sums) == 0);
    assert_ok(sf_rank(stand.device, NULL, 0, NULL));
    close_bench(&stand);
}

TEST("reduce", a_bad_argument_is_named) {
    sf_device *host;
    sf_value value;
    assert_ok(sf_device_open("host", &host));
    assert_fails(sf_reduce(NULL, SF_SUM, SF_F32, &value, 1, &value), SF_INVALID,
                 "`device` is NULL");
    assert_fails(sf_reduce(host, SF_SUM, SF_F32, NULL, 1, &value), SF_INVALID,
                 "`elements` is NULL");
    assert_fails(sf_reduce(host, SF_DOT, SF_F32, &value, 1, &value), SF_INVALID, "sf_dot");
    assert_fails(sf_reduce(host, 17, SF_F32, &value, 1, &value), SF_INVALID, "no sf_op");
    assert_fails(sf_reduce(host, SF_MIN, SF_F32, NULL, 0, &value), SF_INVALID, "empty");
    assert_fails(sf_sum_exact(host, SF_I32, NULL, 0, &(sf_exact){0}), SF_INVALID, "integers");
    assert_ok(sf_reduce(host, SF_SUM, SF_F32, NULL, 0, &value));
    ck_assert(value.type == SF_F32 && value.real == 0 && !signbit(value.real));
    sf_device_close(host);
}

static void *sum_on_own_device(void *number) {
    enum { COUNT = 200000 };
    int32_t *elements = allocate(COUNT, sizeof *elements);
    sf_device *device;
    sf_value value;
    elements[COUNT - 1] = *(int *)number;
    bool right = sf_device_open(*(int *)number % 2 ? "host" : "opencl", &device) == SF_OK;
    for (int run = 0; right && run < 50; run++)
        right = sf_reduce(device, SF_SUM, SF_I32, elements, COUNT, &value) == SF_OK &&
                value.integer == *(int *)number;
    sf_device_close(device);
    free(elements);
    return right ? number : NULL;
}

TEST("harness", threads_with_their_own_devices_work_at_once) {
    int numbers[] = {1, 2, 3, 4};
    pthread_t threads[SF_COUNT(numbers)];
    for (size_t i = 0; i < SF_COUNT(numbers); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, sum_on_own_device, &numbers[i]), 0);
    for (size_t i = 0; i < SF_COUNT(numbers); i++) {
        void *verdict;
        pthread_join(threads[i], &verdict);
        ck_assert_ptr_nonnull(verdict);
    }
}

// The exact sum against MPFR, bit for bit, on the host and on a device.
#include "tests/reduce/mpfr_oracle.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#ifdef __SSE__
#include <pmmintrin.h>
#endif

#define SUM_OF(type) operator_named("sum", type)

#define EXACT_IN(size) (&(sf_request){"exact", .group_size = (size)})

static sf_exact run_on_device(sf_piece_plan *plan, const sf_buffer *elements) {
    sf_accumulator rounded;
    sf_exact sum = {0};
    assert_ok(sf_piece_plan_run(plan, elements, &rounded));
    sf_exact_add_long(&sum, sf_piece_plan_exact_sum(plan));
    return sum;
}

static sf_exact sum_on_host(input data) {
    sf_exact sum = {0};
    add_on_host(&sum, data);
    return sum;
}

// Where inputs are summed: on the host if `device` is NULL.
typedef struct {
    sf_device *device;
    sf_type type;
    unsigned group_size;
    uint64_t longest;
    uint64_t state;
    bool few_groups; // so that a short input gives each thread many rounds
} target;

// The input has poison on both sides, at every alignment in turn.
static sf_exact sum_on_device(target *where, input data) {
    enum { GUARD_ELEMENTS = 64 };
    size_t element_bytes = sf_type_bytes(data.type);
    uint64_t offset = below(8, &where->state);
    sf_buffer whole;
    assert_ok(sf_buffer_allocate(where->device,
                                 (offset + data.count + GUARD_ELEMENTS) * element_bytes,
                                 SF_MEMORY_DEVICE, &whole));
    assert_ok(sf_buffer_fill(&whole, SF_POISON));
    sf_buffer slice = sf_buffer_slice(&whole, offset * element_bytes, data.count * element_bytes);
    assert_ok(sf_buffer_write(&slice, data.elements, slice.bytes));

    sf_piece_plan *plan;
    sf_request request = {"exact", where->group_size, .wave = where->few_groups ? 2 : 0};
    assert_ok(sf_piece_plan_create(where->device, SUM_OF(data.type), &request, data.count, &plan));
    ck_assert(!where->group_size || sf_piece_plan_describe(plan)->group_size == where->group_size);
    assert_ok(sf_piece_plan_poison(plan));
    sf_exact sum = run_on_device(plan, &slice);
    sf_piece_plan_destroy(plan);
    sf_buffer_free(&whole);
    return sum;
}

// Frees the input.
static void check_input(target *where, input data) {
    mpfr_t expected;
    start_mpfr(expected, data);
    assert_same_number(where->device ? sum_on_device(where, data) : sum_on_host(data), expected);
    free(data.elements);
}

static void check_hard_inputs(target *where, int trials) {
    static const uint64_t lengths[] = {0,  1,   2,   3,         4,     5,         15,
                                       17, 127, 129, BLOCK - 1, BLOCK, BLOCK + 1, 2 * BLOCK + 3};
    for (size_t i = 0; i < SF_COUNT(lengths); i++)
        check_input(where, hard_input(where->type, lengths[i], &where->state));
    for (int trial = 0; trial < trials; trial++) {
        uint64_t count = 1 + below(trial % 4 ? 40 : 5 * BLOCK, &where->state);
        check_input(where, hard_input(where->type, count, &where->state));
    }
    check_input(where, hard_input(where->type, where->longest, &where->state));
}

// Each case alone, and then spread over a run of -0.
static void check_special_values(target *where) {
    float_range range = range_of(where->type);
    double most = where->type == SF_F32 ? FLT_MAX : DBL_MAX;
    double least = ldexp(1, range.lowest);
    double half = ldexp(1, -range.digits); // of the last place of 1
    double last_half = ldexp(1, range.highest - 1);
    const double cases[][3] = {{1e16, 1, -1e16},          {most, most, -most},
                               {-most, -most, 0},         {most, last_half, 0},
                               {most, last_half, -least}, {1, half, 0},
                               {1, half, least},          {1 + 2 * half, half, 0},
                               {-1, half / 2, least},     {least, least, -0.0},
                               {most, -least, -most},     {-0.0, -0.0, -0.0},
                               {-0.0, 0.0, -0.0},         {-1, 1, -0.0},
                               {INFINITY, -most, -most},  {1, -INFINITY, 1},
                               {INFINITY, 1, -INFINITY},  {1, 2, -NAN},
                               {INFINITY, NAN, -0.0}};
    for (size_t i = 0; i < 2 * SF_COUNT(cases); i++) {
        uint64_t gap =
            i % 2 ? 1 + below(where->longest < 8 * BLOCK ? 40 : BLOCK, &where->state) : 1;
        input data = new_input(where->type, 3 * gap);
        for (uint64_t index = 0; index < data.count; index++)
            set_element(data, index, index % gap == gap / 2 ? cases[i / 2][index / gap] : -0.0);
        check_input(where, data);
    }
}

// Full significands of one sign. The first ones place a window, and the rest lie `rise` above them:
// at its top, where it fills soonest, or just outside.
static void check_run(target *where, uint64_t count, int exponent, int rise, double sign) {
    double full = sign * (ldexp(1, range_of(where->type).digits) - 1);
    input data = new_input(where->type, count);
    for (uint64_t index = 0; index < count; index++)
        set_element(data, index, ldexp(full, index < BLOCK / 2 + 64 ? exponent - rise : exponent));
    check_input(where, data);
}

static void check_runs(target *where, uint64_t count) {
    float_range range = range_of(where->type);
    int headroom = where->type == SF_F32 ? 3 : 6;
    check_run(where, count, range.highest, headroom, 1);
    check_run(where, count, 0, headroom, -1);
    check_run(where, count, 0, headroom + 1, 1);
    check_run(where, count, range.lowest, 0, -1);
    check_run(where, count, range.lowest + 63, 63, 1);
}

TEST_EACH("reduce", exact_agrees_with_mpfr_on_the_host, 2) {
    target host = {.type = _i, .longest = 300007, .state = 1};
    check_special_values(&host);
    check_hard_inputs(&host, 1500);
    check_runs(&host, 70001);
}

TEST_EACH("reduce", exact_is_the_same_for_any_order_split_and_team, 2) {
    uint64_t state = 2;
    for (int trial = 0; trial < 12; trial++) {
        input data = hard_input(_i, 1 + below(200000, &state), &state);
        omp_set_num_threads(1);
        sf_exact whole = sum_on_host(data);
        shuffle(data, &state);
        omp_set_num_threads(2 + trial % 3);
        sf_exact merged = {0};
        sf_exact continued = {0};
        for (uint64_t at = 0, length; at < data.count; at += length) {
            length = below(data.count - at + 1, &state);
            input piece = {_i, length, (char *)data.elements + at * sf_type_bytes(_i)};
            sf_exact part = sum_on_host(piece);
            sf_exact_merge(&merged, &part);
            add_on_host(&continued, piece);
        }
        ck_assert_mem_eq(&merged, &whole, sizeof whole);
        ck_assert_mem_eq(&continued, &whole, sizeof whole);
        free(data.elements);
    }
}

TEST("reduce", exact_mixes_types_and_holds_2_to_the_70_elements) {
    uint64_t state = 3;
    for (int trial = 0; trial < 200; trial++) {
        input narrow = hard_input(SF_F32, 1 + below(9, &state), &state);
        input wide = hard_input(SF_F64, 1 + below(9, &state), &state);
        sf_exact sum = sum_on_host(narrow);
        add_on_host(&sum, wide);
        mpfr_t expected;
        start_mpfr(expected, narrow);
        add_to_mpfr(expected, wide);
        for (int doubling = 0; doubling < trial % 2 * 70; doubling++) {
            sf_exact_merge(&sum, &sum);
            mpfr_mul_2ui(expected, expected, 1, MPFR_RNDN);
        }
        assert_same_number(sum, expected);
        free(narrow.elements);
        free(wide.elements);
    }
}

TEST_EACH("reduce", exact_ignores_the_rounding_mode_and_flush_to_zero, 2) {
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    uint64_t state = 4;
    for (int trial = 0; trial < 300; trial++) {
        input data = hard_input(_i, 1 + below(trial % 2 ? 4 : 2 * BLOCK, &state), &state);
        sf_exact usual = sum_on_host(data);
        fenv_t before;
        fegetenv(&before);
        fesetround(modes[trial % 3]);
#ifdef __SSE__
        _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
        _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
        sf_exact sum = sum_on_host(data);
        double rounded = sf_exact_round(&sum, _i);
        fesetenv(&before);
        ck_assert_mem_eq(&sum, &usual, sizeof sum);
        assert_rounds_to(&usual, _i, rounded);
        free(data.elements);
    }
}

TEST("reduce", exact_says_why_a_device_cannot_run_it) {
    sf_device_info device;
    assert_ok(sf_device_typical("opencl", &device));
    device.features = 0;
    assert_ok(sf_piece_plan_check(&device, SUM_OF(SF_F64), EXACT_IN(0)));
    assert_fails(sf_piece_plan_check(&device, SUM_OF(SF_F32), EXACT_IN(257)), SF_UNSUPPORTED,
                 "above the limit");
    device.local_memory_bytes = 4096;
    assert_fails(sf_piece_plan_check(&device, SUM_OF(SF_F64), EXACT_IN(64)), SF_UNSUPPORTED,
                 "local memory");
    device.prelude = NULL;
    assert_fails(sf_piece_plan_check(&device, SUM_OF(SF_F32), EXACT_IN(64)), SF_UNSUPPORTED,
                 "the host has no groups");

    // A device may lack f64 or flush subnormals, so no kernel may compute with a float.
    assert_ok(sf_device_typical("opencl", &device));
    for (int i = 0; i < 4; i++) {
        char *source;
        device.is_cpu = i / 2;
        assert_ok(sf_piece_plan_source(&device, SUM_OF(i % 2), EXACT_IN(0), 0, &source));
        assert_contains(source, i % 2 ? "typedef i64 element_t" : "typedef i32 element_t");
        free(source);
    }
}

static target device_target(const bench *stand, sf_type type, unsigned group_size) {
    uint64_t longest = stand->largest < 300001 ? stand->largest : 300001;
    return (target){stand->device, type, group_size, longest, 5 + group_size, false};
}

TEST_EACH("device", exact_agrees_with_mpfr, 2) {
    bench stand = open_bench(NULL);
    target where = device_target(&stand, _i, 0);
    check_special_values(&where);
    check_hard_inputs(&where, stand.is_oclgrind ? 4 : 100);
    check_runs(&where, stand.is_oclgrind ? 2 * BLOCK + 1 : 70001);
    close_bench(&stand);
}

// A CPU device runs these in groups above 256, and compiles slowly, so there one type serves. A
// group of 18 has threads that share a copy of the slots, and is small enough to fill its windows.
TEST("device", exact_agrees_with_mpfr_in_the_kernels_for_gpus) {
    bench stand = open_bench(NULL);
    unsigned large = stand.is_oclgrind ? 257 : stand.info->max_group_size;
    for (sf_type type = stand.info->is_cpu ? SF_F64 : SF_F32; type <= SF_F64; type++) {
        target where = device_target(&stand, type, stand.info->is_cpu ? large : 18);
        where.few_groups = true;
        check_hard_inputs(&where, stand.is_oclgrind ? 0 : 40);
        if (stand.is_oclgrind)
            continue;
        check_special_values(&where);
        check_runs(&where, 100003);
    }
    close_bench(&stand);
}

TEST("device", exact_takes_any_group_size_and_runs_again) {
    bench stand = open_bench(NULL);
    target where = device_target(&stand, SF_F64, stand.is_oclgrind ? 3 : 256);
    check_input(&where, hard_input(SF_F64, where.longest, &where.state));

    sf_piece_plan *plan;
    sf_buffer buffer;
    assert_fails(sf_piece_plan_create(stand.device, SUM_OF(SF_F64),
                                      EXACT_IN(stand.info->max_group_size + 1), 9, &plan),
                 SF_UNSUPPORTED, "above the limit");
    assert_fails(
        sf_piece_plan_create(stand.device, SUM_OF(SF_F64), EXACT_IN(0), SF_MAX_ELEMENTS + 1, &plan),
        SF_INVALID, "2^32");
    assert_ok(sf_piece_plan_create(stand.device, SUM_OF(SF_F64), EXACT_IN(where.group_size),
                                   5 * BLOCK, &plan));
    assert_ok(sf_buffer_allocate(stand.device, 8 * 5 * BLOCK, SF_MEMORY_DEVICE, &buffer));
    for (int run = 0; run < 3; run++) {
        input data = hard_input(SF_F64, 5 * BLOCK, &where.state);
        sf_exact expected = sum_on_host(data);
        assert_ok(sf_buffer_write(&buffer, data.elements, buffer.bytes));
        sf_exact sum = run_on_device(plan, &buffer);
        ck_assert_mem_eq(&sum, &expected, sizeof sum);
        free(data.elements);
    }
    sf_buffer_free(&buffer);
    sf_piece_plan_destroy(plan);
    close_bench(&stand);
}

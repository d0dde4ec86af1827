// The host's scan, and the accuracy of `auto`.
#include "harness/base/support.h"
#include "reduce/long_sum.h"
#include "reduce/scan/reference.h"
#include "reduce/scan/whole.h"
#include "tests/reduce/hard_inputs.h"
#include "tests/support/scans.h"
#include "tests/support/suite.h"

#include <float.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

static const char *const names[] = {"sum", "min", "max"};

static sf_scan_plan *host_plan(bench *stand, const char *name, sf_type type, const char *variant) {
    *stand = open_bench("host");
    return scan_plan_for(stand, operator_named(name, type), &(sf_request){.name = variant});
}

static void close_plan(bench *stand, sf_scan_plan *plan) {
    sf_scan_plan_free(plan);
    close_bench(stand);
}

TEST_EACH("reduce", the_host_scans_every_length, 2 * 3 * SF_TYPE_COUNT) {
    static const uint64_t lengths[] = {0, 1, 2, 15, 16, 17, 513, 32768, 65536, 65537, 400004};
    bench stand;
    sf_scan_plan *plan = host_plan(&stand, names[_i / 4 % 3], _i % 4, _i < 12 ? "auto" : "serial");
    ((sf_device_info *)stand.info)->cache_bytes = 100000; // so that the longest bypass the cache
    for (size_t i = 0; i < 2 * SF_COUNT(lengths); i++)
        check_scan(plan, i % 2, lengths[i / 2]);
    close_plan(&stand, plan);
}

// Those of a smaller CPU too, and the sum of f32 that a device without f64 has.
TEST_EACH("reduce", every_width_of_vectors_scans_alike, 3 * SF_TYPE_COUNT + 1) {
    enum { COUNT = 1203 };
    static _Alignas(16) int64_t elements[COUNT], results[COUNT];
    const sf_operator *op = operator_named(names[_i / 4 % 3], _i % 4);
    sf_scan_form form;
    assert_ok(sf_scan_form_of(op, _i < 12 ? SF_WIDENED_SUMS : SF_CAREFUL_SUMS, &form));
    sf_generate_on_host(&(sf_recipe){op->type, SF_UNIFORM, _i, .count = COUNT}, elements);
    for (unsigned trial = 0; 16U << trial / 4 <= sf_widest_vectors(); trial++) {
        sf_accumulator running;
        form.op->fold_serial((const void *[]){elements, elements}, 0, 0, &running);
        form.scan_vector(&(sf_stretch){elements, results, COUNT, trial & 1, trial & 2,
                                       .vector_bytes = 16U << trial / 4},
                         &running);
        assert_scanned(op, trial & 1, elements, COUNT, results, 0);
    }
}

TEST("reduce", a_long_f32_scan_neither_stalls_nor_drifts) {
    enum { COUNT = 1 << 25 };
    bench stand = open_bench("host");
    float *numbers = allocate(COUNT, sizeof *numbers);
    for (int trial = 0; trial < 2; trial++) {
        float each = trial ? 0.1F : 1;
        for (int i = 0; i < COUNT; i++)
            numbers[i] = each;
        assert_ok(sf_scan(stand.host, SF_SUM, SF_F32, SF_INCLUSIVE, numbers, COUNT, numbers));
        for (int i = 0; i < COUNT; i++)
            if (numbers[i] != (float)((double)each * (i + 1)))
                ck_abort_msg("result %d is %.9g", i, numbers[i]);
    }
    free(numbers);
    close_bench(&stand);
}

TEST_EACH("reduce", usual_f64_sums_are_the_true_ones_rounded, 3) {
    enum { COUNT = 40000 };
    static double elements[COUNT], results[COUNT];
    bench stand = open_bench("host");
    uint64_t state = _i;
    for (int i = 0; i < COUNT; i++)
        elements[i] = _i ? (double)(next_random(&state) % 100000) / 100 - (_i - 1) * 499.0 : 0.1;
    assert_ok(sf_scan(stand.host, SF_SUM, SF_F64, SF_INCLUSIVE, elements, COUNT, results));
    sf_long_sum sum = {0};
    for (int i = 0; i < COUNT; i++) {
        sf_long_sum_add(&sum, elements[i], 0);
        if (results[i] != sf_long_sum_round(&sum, SF_F64))
            ck_abort_msg("result %d is %a, not %a", i, results[i], sf_long_sum_round(&sum, SF_F64));
    }
    close_bench(&stand);
}

TEST_EACH("reduce", the_bits_are_the_same_for_any_number_of_threads_and_in_place, 2) {
    enum { COUNT = 700001 };
    bench stand;
    sf_scan_plan *plan = host_plan(&stand, "sum", _i, "auto");
    size_t bytes = COUNT * plan->op->element_bytes;
    void *elements = allocate(bytes, 1), *first = allocate(bytes, 1), *again = allocate(bytes, 1);
    sf_generate_on_host(&(sf_recipe){_i, SF_CANCELLING, 3, COUNT, .shift = 20}, elements);
    for (unsigned threads = 1; threads < 10; threads++) {
        ((sf_device_info *)stand.info)->compute_units = threads;
        omp_set_num_threads((int)threads);
        void *results = threads == 1 ? first : memcpy(again, elements, bytes);
        assert_ok(
            sf_scan_memory(plan, false, false, threads % 2 ? elements : again, COUNT, results));
        ck_assert(memcmp(first, results, bytes) == 0);
    }
    free(elements);
    free(first);
    free(again);
    close_plan(&stand, plan);
}

TEST("reduce", the_reference_notices_one_wrong_result) {
    const sf_operator *sum = operator_named("sum", SF_F32), *min = operator_named("min", SF_F32);
    const float elements[] = {1, 0.0F, -0.0F, NAN};
    ck_assert(sf_scan_judge(sum, false, elements, 4, (float[]){1, 1, 1, NAN}, 0).is_right);
    ck_assert(!sf_scan_judge(sum, false, elements, 4, (float[]){1, 1, 1, 1}, 9).is_right);
    ck_assert(!sf_scan_judge(sum, false, elements, 2, (float[]){1, NAN}, 9).is_right);
    ck_assert(!sf_scan_judge(sum, false, elements, 2, (float[]){1, 1 + FLT_EPSILON}, 0).is_right);
    ck_assert(sf_scan_judge(min, true, elements, 4, (float[]){INFINITY, 1, 0, -0.0F}, 0).is_right);
    ck_assert_uint_eq(sf_scan_judge(min, true, elements, 4, (float[]){INFINITY, 1, 0, 0}, 0).index,
                      3);
}

// A plain loop gets these exactly. The pair lies in one vector, in two blocks, or in two tiles.
TEST_EACH("reduce", ones_count_again_once_a_huge_pair_has_cancelled, 2 * 3 * 2) {
    enum { COUNT = 200000 };
    static const uint64_t places[] = {0, 511, 65535};
    sf_type type = _i % 2;
    uint64_t first = places[_i / 2 % 3];
    bench stand = open_bench("host");
    input numbers = new_input(type, COUNT), results = _i < 6 ? new_input(type, COUNT) : numbers;
    for (uint64_t i = 0; i < COUNT; i++)
        set_element(numbers, i, i > first + 1);
    set_element(numbers, first, 1e37);
    set_element(numbers, first + 1, -1e37);
    assert_ok(sf_scan(stand.device, SF_SUM, type, SF_INCLUSIVE, numbers.elements, COUNT,
                      results.elements));
    uint64_t right = first + 1;
    while (right < COUNT && element_at(results, right) == (double)(right - first - 1))
        right++;
    ck_assert_uint_eq(right, COUNT);
    if (results.elements != numbers.elements)
        free(results.elements);
    free(numbers.elements);
    close_bench(&stand);
}

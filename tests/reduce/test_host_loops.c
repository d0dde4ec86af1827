// The host's vector loops, at every alignment and on the values that they treat apart.
#include "reduce/operators.h"
#include "reduce/reference.h"
#include "tests/reduce/mpfr_oracle.h"
#include "tests/support/bench.h"
#include "tests/support/pairings.h"
#include "tests/support/suite.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { FENCED_BYTES = 1 << 20, FENCE_BYTES = 1 << 16 };

// A read on either side of it crashes, even where no sanitizer looks into the vector code.
static char *fenced_memory(void) {
    char *memory =
        mmap(NULL, FENCED_BYTES + 2 * FENCE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_int_eq(mprotect(memory + FENCE_BYTES, FENCED_BYTES, PROT_READ | PROT_WRITE), 0);
    return memory + FENCE_BYTES;
}

// Mostly one value, so that there are ties, and a few others.
static void fill_with_specials(input data, uint64_t *state) {
    static const double reals[] = {0.0, -0.0, 1, -1, INFINITY, -INFINITY, NAN, -NAN, 0x1p-140, 3};
    static const int64_t integers[] = {0, 1, -1, INT64_MAX, INT64_MIN, 0, 7, -7, 1 << 30, 3};
    uint64_t usual = below(6, state), rarity = 1 + below(data.count, state);
    for (uint64_t index = 0; index < data.count; index++) {
        uint64_t choice = below(rarity, state) ? usual : below(SF_COUNT(reals), state);
        int64_t integer = integers[choice];
        if (sf_type_is_float(data.type))
            set_element(data, index, reals[choice]);
        else if (data.type == SF_I64)
            ((int64_t *)data.elements)[index] = integer;
        else
            ((int32_t *)data.elements)[index] =
                (int32_t)(integer == (int32_t)integer ? integer : integer >> 32);
    }
}

TEST_EACH("reduce", a_call_is_right_at_any_address_and_on_special_values, operator_count() - 1) {
    bench stand = open_bench("host");
    const sf_operator *op = operator_at((size_t)_i);
    sf_op which = SF_SUM;
    while (sf_operator_at(which, op->type) != op)
        which++;
    char *memory = fenced_memory();
    uint64_t state = 20 + _i;
    for (int trial = 0; trial < 300; trial++) {
        uint64_t count = 1 + below(trial % 50 ? 200 : 100000, &state);
        uint64_t bytes = count * op->element_bytes;
        uint64_t starts[] = {0, FENCED_BYTES - bytes, below(64, &state) * op->element_bytes};
        input data = {op->type, count, memory + starts[trial % 3]};
        const void *partners = memory + starts[below(3, &state)];
        fill_with_specials(data, &state);
        sf_reference reference = sf_reference_of(op, data.elements, partners, count);
        sf_value value;
        sf_status status =
            which == SF_DOT
                ? sf_dot(stand.device, op->type, data.elements, partners, count, &value)
                : sf_reduce(stand.device, which, op->type, data.elements, count, &value);
        ck_assert_int_eq(status, reference.exists ? SF_OK : SF_INVALID);
        if (op->rounds)
            assert_same_bits(value.real, isnan(reference.rounded) ? NAN : reference.rounded);
        else
            ck_assert_msg(status != SF_OK || sf_reference_judge(&reference, value, 0).right,
                          "trial %d of %s", trial, op->name);
    }
    close_bench(&stand);
}

TEST_EACH("reduce", a_plans_bits_do_not_depend_on_the_address, 2) {
    static const char *const variants[] = {"threads", "auto", "compensated"};
    bench stand = open_bench("host");
    char *memory = fenced_memory();
    uint64_t state = 21;
    for (int trial = 0; trial < 30; trial++) {
        input data = new_input((sf_type)_i, 1 + below(trial % 2 ? 100 : 3000, &state));
        for (uint64_t index = 0; index < data.count; index++)
            set_element(data, index,
                        ldexp((double)(int64_t)next_random(&state), -(int)below(80, &state)));
        sf_plan *plan;
        assert_ok(sf_plan_create(stand.device, SF_SUM, data.type, variants[trial % 3], data.count,
                                 &plan));
        sf_value values[70];
        for (size_t offset = 0; offset < SF_COUNT(values); offset++) {
            size_t bytes = sf_type_bytes(data.type);
            memcpy(memory + offset * bytes, data.elements, data.count * bytes);
            assert_ok(sf_plan_run(plan, &(sf_input){memory, offset}, data.count, &values[offset]));
            assert_same_bits(values[offset].real, values[0].real);
        }
        sf_plan_destroy(plan);
        free(data.elements);
    }
    close_bench(&stand);
}

// Spikes move the anchors. The last terms then bring the total to within a hair of a tie, where
// a bound that is too narrow would round the wrong way.
TEST_EACH("reduce", long_sums_next_to_a_tie_round_like_mpfr, 2) {
    bench stand = open_bench("host");
    uint64_t state = 22;
    for (int trial = 0; trial < 60; trial++) {
        uint64_t count = 40 + below(trial % 3 ? 600 : 20000, &state);
        pair data = {new_input(SF_F64, count), new_input(SF_F64, count)};
        for (uint64_t index = 0; index < count; index++) {
            int spike = below(count / 3, &state) ? 0 : (int)below(40, &state);
            bool is_free = index + 3 < count;
            set_element(data.left, index,
                        is_free * ldexp((double)(next_random(&state) >> 11),
                                        spike - 53 - (int)below(30, &state)));
            set_element(data.right, index,
                        _i && is_free ? ldexp((double)next_random(&state), -64) : 1);
        }
        double total = rounded_by_mpfr(data), half = (nextafter(total, INFINITY) - total) / 2;
        set_element(data.left, count - 3, -total);
        double rest = rounded_by_mpfr(data);
        set_element(data.left, count - 3, -rest);
        set_element(data.left, count - 2, half);
        set_element(data.left, count - 1, ldexp(trial % 2 ? half : -half, -(int)below(60, &state)));
        sf_value value;
        assert_ok(_i ? sf_dot(stand.device, SF_F64, data.left.elements, data.right.elements, count,
                              &value)
                     : sf_reduce(stand.device, SF_SUM, SF_F64, data.left.elements, count, &value));
        assert_same_bits(value.real, rounded_by_mpfr(data));
        free_pair(data);
    }
    close_bench(&stand);
}

TEST("reduce", an_exact_sum_with_a_nan_has_the_same_bytes_in_any_order) {
    bench stand = open_bench("host");
    static double numbers[5000];
    sf_exact sums[2] = {0};
    for (int order = 0; order < 2; order++) {
        for (size_t i = 0; i < SF_COUNT(numbers); i++)
            numbers[i] = i == (order ? 0 : SF_COUNT(numbers) - 1) ? NAN : 1;
        assert_ok(sf_sum_exact(stand.device, SF_F64, numbers, SF_COUNT(numbers), &sums[order]));
    }
    ck_assert_mem_eq(&sums[0], &sums[1], sizeof *sums);
    ck_assert(isnan(sf_exact_round(sums, SF_F64)));
    close_bench(&stand);
}

// Only a long batch is shared among threads, and only whole strips are skipped.
TEST_EACH("reduce", the_reference_is_the_same_in_short_batches, operator_count() - 1) {
    enum { COUNT = 300001, SHORT = 255, BATCHES = 2 };
    const sf_operator *op = operator_at((size_t)_i);
    input data = {op->type, COUNT, calloc(COUNT, op->element_bytes)};
    sf_running_reference *both = calloc(2, sizeof *both);
    both[0].op = both[1].op = op;
    uint64_t state = 23 + _i;
    for (int batch = 0; batch < BATCHES; batch++) {
        sf_generate_on_host(&(sf_recipe){op->type, batch ? SF_SMALL_INTEGERS : SF_SIGNS,
                                         next_random(&state), .count = COUNT},
                            data.elements);
        sf_running_reference_add(&both[0], data.elements, data.elements, COUNT);
        for (uint64_t at = 0, length; at < COUNT; at += length) {
            const char *part = (char *)data.elements + at * op->element_bytes;
            length = sf_least(op->needs_elements ? SHORT : COUNT / 3, COUNT - at);
            sf_running_reference_add(&both[1], part, part, length);
        }
    }
    sf_value shared = sf_running_reference_result(&both[0]).value;
    sf_value serial = sf_running_reference_result(&both[1]).value;
    ck_assert(shared.real == serial.real && shared.integer == serial.integer);
    free(both);
    free(data.elements);
}

#include "tests/support/bench.h"

#include "harness/numbers.h"
#include "harness/support.h"
#include "reduce/operators.h"
#include "reduce/reference.h"
#include "tests/support/matrix_product.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>

#define RACE_LOG "oclgrind.log"

bench open_bench(const char *id) {
    const char *chosen = getenv("SYNCFOLD_TEST_DEVICE");
    setenv("OCLGRIND_LOG", RACE_LOG, true);
    setenv("OCLGRIND_DATA_RACES", "1", true);
    setenv("OCLGRIND_UNIFORM_WRITES", "1", true);
    setenv("OCLGRIND_COMPUTE_UNITS", "2", true);
    bench stand = {0};
    assert_ok(sf_device_open("host", &stand.host));
    assert_ok(sf_device_open(id ? id : (chosen ? chosen : "opencl"), &stand.device));
    stand.info = sf_device_describe(stand.device);
    stand.is_oclgrind = strstr(stand.info->name, "Oclgrind");
    stand.largest = stand.is_oclgrind ? 5000 : (stand.info->is_simulated ? 300001 : (1 << 21) + 1);
    return stand;
}

void close_bench(bench *stand) {
    sf_device_close(stand->device);
    sf_device_close(stand->host);
    // Oclgrind's exit code says nothing.
    if (stand->is_oclgrind && stand->expects_races)
        ck_assert_msg(!strstr(file_text(RACE_LOG), "Invalid"), "%.1500s", file_text(RACE_LOG));
    else if (stand->is_oclgrind)
        ck_assert_msg(!*file_text(RACE_LOG), "%.1500s", file_text(RACE_LOG));
}

const sf_operator *operator_named(const char *name, sf_type type) {
    const sf_operator *op;
    assert_ok(sf_operator_find(name, type, &op));
    return op;
}

sf_status reduce_elements(const bench *stand, const sf_operator *op, const sf_request *request,
                          const void *elements, uint64_t count, sf_value *value) {
    enum { GUARD_ELEMENTS = 64 };
    size_t element_bytes = sf_type_bytes(op->type);
    // The offset varies with the length, so that every alignment gets its turn.
    uint64_t offset = count / 3 % 4;
    sf_buffer whole;
    assert_ok(sf_buffer_allocate(stand->device, (offset + count + GUARD_ELEMENTS) * element_bytes,
                                 SF_MEMORY_DEVICE, &whole));
    assert_ok(sf_buffer_fill(&whole, SF_POISON));
    sf_buffer input = sf_buffer_slice(&whole, offset * element_bytes, count * element_bytes);
    assert_ok(sf_buffer_write(&input, elements, input.bytes));

    sf_plan *plan;
    sf_accumulator total;
    assert_ok(sf_plan_create(stand->device, op, request, count, &plan));
    assert_ok(sf_plan_poison(plan));
    assert_ok(sf_plan_run(plan, &input, &total));
    sf_plan_destroy(plan);
    sf_buffer_free(&whole);
    return op->finish(&total, value);
}

static void plant_minimum(sf_type type, void *elements, uint64_t index) {
    static const union {
        float f32;
        double f64;
        int32_t i32;
        int64_t i64;
    } lowest[SF_TYPE_COUNT] = {{.f32 = -99}, {.f64 = -99}, {.i32 = -99}, {.i64 = -99}};
    memcpy((char *)elements + index * sf_type_bytes(type), &lowest[type], sf_type_bytes(type));
}

void check_known_answer(const bench *stand, const sf_operator *op, const sf_request *request,
                        uint64_t count, uint64_t seed) {
    sf_buffer input;
    assert_ok(
        sf_buffer_allocate(stand->host, count * sf_type_bytes(op->type), SF_MEMORY_DEVICE, &input));
    bool is_argmin = strcmp(op->name, "argmin") == 0;
    sf_pattern pattern = sf_type_is_float(op->type) || is_argmin ? SF_SMALL_INTEGERS : SF_UNIFORM;
    assert_ok(sf_generate(&(sf_recipe){op->type, pattern, seed, count}, &input));
    if (is_argmin && count) {
        // The last place alone, or two that tie.
        plant_minimum(op->type, input.handle, count - 1);
        if (count % 2)
            plant_minimum(op->type, input.handle, next_random(&seed) % count);
    }
    sf_reference reference = {.exists = true};
    if (op == &matrix_product)
        reference.value = expected_matrix_product(input.handle, count);
    else
        assert_ok(sf_reference_compute(op, input.handle, count, &reference));

    sf_value value = {0};
    bool exists = reduce_elements(stand, op, request, input.handle, count, &value) == SF_OK;
    ck_assert_msg(exists ? sf_reference_judge(&reference, value, 0).right : !reference.exists,
                  "%s, %s of %llu %s, group size %u, lanes %s: got %s, expected %s", request->name,
                  op->name, (unsigned long long)count, sf_type_name(op->type), request->group_size,
                  sf_lanes_name(request->lanes), value_text(value).text,
                  value_text(reference.value).text);
    sf_buffer_free(&input);
}

static sf_plan_facts facts_at(const bench *stand, const sf_operator *op, const sf_request *request,
                              uint64_t count) {
    sf_plan *plan;
    assert_ok(sf_plan_create(stand->device, op, request, count, &plan));
    sf_plan_facts facts = *sf_plan_describe(plan);
    sf_plan_destroy(plan);
    return facts;
}

static uint64_t measure_of(sf_plan_facts facts, bool by_passes) {
    return by_passes ? facts.passes : facts.groups;
}

// The last length up to `high` with no more groups, or passes, than `low` has.
static uint64_t next_boundary(const bench *stand, const sf_operator *op, const sf_request *request,
                              uint64_t low, uint64_t high, bool by_passes) {
    uint64_t at_low = measure_of(facts_at(stand, op, request, low), by_passes);
    while (low < high) {
        uint64_t middle = high - (high - low) / 2;
        if (measure_of(facts_at(stand, op, request, middle), by_passes) == at_low)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static void check_around(const bench *stand, const sf_operator *op, const sf_request *request,
                         uint64_t count) {
    for (uint64_t near = count - 1; near <= count + 1; near++)
        check_known_answer(stand, op, request, near, near);
}

void check_boundaries(const bench *stand, const sf_operator *op, const sf_request *request,
                      uint64_t largest) {
    enum { BOUNDARIES_OF_EACH_KIND = 3 };
    static const uint64_t primes[] = {3, 5, 13, 67, 251, 1031, 4099, 65537, 1000003};
    check_around(stand, op, request, 1);
    for (size_t i = 0; i < SF_COUNT(primes) && primes[i] <= largest; i++)
        check_known_answer(stand, op, request, primes[i], i);
    sf_plan_facts facts = facts_at(stand, op, request, 1);
    check_around(stand, op, request, facts.warp_width ? facts.warp_width : 64);
    if (facts.group_size)
        check_around(stand, op, request, facts.group_size);

    for (int by_passes = 0; by_passes < 2; by_passes++) {
        uint64_t boundary = 0;
        for (int found = 0; by_passes || found < BOUNDARIES_OF_EACH_KIND; found++) {
            boundary = next_boundary(stand, op, request, boundary + 1, largest, by_passes);
            if (boundary == largest)
                break;
            check_around(stand, op, request, boundary);
        }
    }
}

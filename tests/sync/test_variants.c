// Every variant gives the exact answer on the device under test.
#include "tests/support/bench.h"
#include "tests/support/matrix_product.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static const char *const short_names[] = {"barrier", "simd", "hybrid", "multipass", "auto"};
enum { NAMES = SF_COUNT(short_names), OPERATORS = 2 * SF_TYPE_COUNT + 1 };

static const sf_operator *operator_at(int position) {
    if (position == OPERATORS - 1)
        return &matrix_product;
    return operator_named(position < SF_TYPE_COUNT ? "sum" : "argmin", position % SF_TYPE_COUNT);
}

static bool lacks_type(const bench *stand, const sf_operator *op) {
    if (op->type != SF_F64 || stand->info->features & SF_FEATURE_F64)
        return false;
    skip_test("the device has no f64");
    return true;
}

// The lanes that the device has, even emulated ones, which are never the default.
static sf_request request_for(const bench *stand, const char *name) {
    return (sf_request){name, .lanes = stand->info->lanes};
}

TEST_EACH("device", every_operator_is_right_at_every_boundary, NAMES *OPERATORS) {
    bench stand = open_bench(NULL);
    const sf_operator *op = operator_at(_i / NAMES);
    sf_request request = request_for(&stand, short_names[_i % NAMES]);
    // Small groups bring the pass boundaries within reach.
    if (strcmp(request.name, "barrier") == 0)
        request.group_size = 8;
    if (strcmp(request.name, "hybrid") == 0)
        request.group_size = 2 * stand.info->warp_width;
    if (!lacks_type(&stand, op))
        check_boundaries(&stand, op, &request, stand.info->is_simulated ? 1100 : 300000);
    close_bench(&stand);
}

TEST_EACH("device", defaults_are_right_at_every_boundary, NAMES) {
    bench stand = open_bench(NULL);
    uint64_t group = stand.info->max_group_size;
    // Far enough for the third pass of the largest group.
    uint64_t largest = stand.info->is_simulated ? stand.largest : group * group + 2;
    check_boundaries(&stand, operator_named("sum", SF_F32), &(sf_request){.name = short_names[_i]},
                     largest > stand.largest ? largest : stand.largest);
    close_bench(&stand);
}

TEST_EACH("device", vector_lanes_work_beside_real_ones, 2) {
    bench stand = open_bench(NULL);
    sf_request request = {_i ? "hybrid" : "simd", _i ? 64 : 0, .lanes = SF_LANES_VECTOR};
    check_boundaries(&stand, &matrix_product, &request, stand.largest / 4);
    close_bench(&stand);
}

TEST("device", a_hybrid_group_may_be_one_warp) {
    bench stand = open_bench(NULL);
    sf_request request = request_for(&stand, "hybrid");
    request.group_size = stand.info->warp_width;
    check_boundaries(&stand, &matrix_product, &request, 1100);
    close_bench(&stand);
}

static size_t pairing_count(void) {
    const sf_stage *stages[SF_STAGE_KINDS];
    size_t count = 0;
    for (size_t cursor = 0; sf_next_pairing(&cursor, stages);)
        count++;
    return count;
}

TEST_EACH("device", every_pairing_is_right_at_seeded_lengths, pairing_count()) {
    const sf_stage *stages[SF_STAGE_KINDS];
    size_t cursor = 0;
    for (int passed = 0; passed <= _i; passed++)
        sf_next_pairing(&cursor, stages);
    char name[SF_STAGES_NAME_BYTES];
    sf_stages_name(stages, name);
    bench stand = open_bench(NULL);
    sf_request request = request_for(&stand, name);
    if (stages[SF_GROUP]->warps != SF_ONE_WARP)
        request.group_size = 2 * stand.info->warp_width;

    // What keeps the order of operands has to prove it.
    const sf_operator *op =
        stages[SF_LOAD]->reorders ? operator_named("sum", SF_I64) : &matrix_product;
    uint64_t state = (uint64_t)_i;
    if (sf_plan_check(stand.info, op, &request) != SF_OK) {
        assert_contains(sf_last_error(), "lacks");
        skip_test(sf_last_error());
    } else {
        for (int shift = 0; shift < 10; shift += 2)
            check_known_answer(&stand, op, &request,
                               (stand.largest - next_random(&state) % (stand.largest / 2)) >> shift,
                               state);
    }
    close_bench(&stand);
}

TEST("device", a_group_above_the_limit_is_refused) {
    bench stand = open_bench(NULL);
    sf_plan *plan;
    sf_request request = {"barrier",
                          .group_size = 1U << sf_tree_depth(stand.info->max_group_size + 1)};
    assert_fails(sf_plan_create(stand.device, operator_named("sum", SF_F32), &request, 100, &plan),
                 SF_UNSUPPORTED, "above the limit");
    close_bench(&stand);
}

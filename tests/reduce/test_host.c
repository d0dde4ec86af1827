#include "tests/support/bench.h"
#include "tests/support/matrix_product.h"
#include "tests/support/pairings.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <sched.h>
#include <stdlib.h>

TEST_EACH("reduce", host_variants_are_right_at_every_boundary, 2 * operator_count()) {
    bench stand = open_bench("host");
    const sf_operator *op = operator_at((size_t)_i / 2);
    check_boundaries(&stand, op, &(sf_request){.name = _i % 2 ? "threads" : "serial"},
                     _i % 2 ? 300000 : 5000);
    close_bench(&stand);
}

TEST("reduce", long_work_is_right_and_gives_the_caller_its_affinity_back) {
    cpu_set_t before;
    cpu_set_t after;
    ck_assert_int_eq(sched_getaffinity(0, sizeof before, &before), 0);
    bench stand = open_bench("host");
    check_known_answer(&stand, &matrix_product, &(sf_request){.name = "threads"}, (1 << 24) + 1, 1);
    ck_assert_int_eq(sched_getaffinity(0, sizeof after, &after), 0);
    ck_assert(CPU_EQUAL(&before, &after));
    close_bench(&stand);
}

TEST("reduce", threads_gives_the_same_bits_for_any_team) {
    outcome result = shell("for team in 1 2 5; do OMP_NUM_THREADS=$team syncfold reduce --generate "
                           "uniform --size 3000017 --type f32 --variant threads; done | uniq -c");
    ck_assert_int_eq(strtol(result.out, NULL, 10), 3);
}

TEST("reduce", a_plan_refuses_what_it_cannot_hold) {
    bench stand = open_bench("host");
    const sf_operator *op = operator_named("sum", SF_I32);
    sf_request request = {.name = "auto"};
    sf_piece_plan *plan;
    assert_fails(sf_piece_plan_create(stand.device, op, &request, SF_MAX_ELEMENTS + 1, &plan),
                 SF_INVALID, "limit");
    assert_ok(sf_piece_plan_create(stand.device, op, &request, 3, &plan));
    int32_t two[2] = {1, 2};
    sf_buffer input;
    sf_accumulator total;
    assert_ok(sf_buffer_wrap(stand.device, two, sizeof two, &input));
    assert_fails(sf_piece_plan_run(plan, &input, &total), SF_INVALID, "too short");
    sf_piece_plan_destroy(plan);
    close_bench(&stand);
}

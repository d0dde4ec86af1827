// A wait for a group that never comes ends in an error, and leaves the plan usable.
#include "reduce/builder.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

TEST_EACH("device", a_wait_that_cannot_end_runs_out, 2) {
    enum { COUNT = 64, ARRIVED_AT = 2 }; // as in common/waiting.cl
    bench stand = open_bench(NULL);
    sf_operator op = *operator_named("sum", SF_I32);
    op.template_text = "#define PATIENCE(work) 300\n"; // before the simulated GPU sees a deadlock
    sf_request request = {_i ? "one+leader+spin" : "one+leader+lock", .group_size = COUNT};
    if (!needs_variant(stand.info, &op, &request)) {
        close_bench(&stand);
        return;
    }
    sf_piece_plan *plan;
    sf_buffer ones;
    sf_accumulator total;
    sf_value value;
    assert_ok(sf_piece_plan_create(stand.device, &op, &request, COUNT, &plan));
    assert_ok(sf_buffer_allocate(stand.device, COUNT * sizeof(int32_t), SF_MEMORY_DEVICE, &ones));
    assert_ok(sf_buffer_fill(&ones, 1));

    // As if a group had taken the first ticket, and had then stopped running.
    sf_buffer arrived =
        sf_buffer_slice(&plan->counters.buffer, ARRIVED_AT * sizeof(uint32_t), sizeof(uint32_t));
    assert_ok(sf_buffer_fill(&arrived, 1));
    assert_ok(sf_piece_plan_enqueue(plan, &ones, NULL));
    assert_fails(sf_piece_plan_collect(plan, &total), SF_DEVICE_ERROR, "gave up waiting");

    assert_ok(sf_piece_plan_enqueue(plan, &ones, NULL));
    assert_ok(sf_piece_plan_collect(plan, &total));
    assert_ok(op.finish(&total, &value));
    ck_assert_int_eq(value.integer, COUNT);
    sf_buffer_free(&ones);
    sf_piece_plan_destroy(plan);
    close_bench(&stand);
}

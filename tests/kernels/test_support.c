// The tests cannot pass by doing nothing: runtimes have what they must, and variants run where they
// should.
#include "sync/hazards.h"
#include "tests/support/bench.h"
#include "tests/support/pairings.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

TEST("device", the_runtime_has_what_it_is_here_for) {
    bench stand = open_bench(NULL);
    const runtime *known = runtime_of(stand.info);
    if (known) {
        ck_assert(has_features(stand.info, known->features));
        ck_assert(known->lanes == SF_LANES_DEFAULT || known->lanes == stand.info->lanes);
        ck_assert(known->may_be_faulty || !stand.info->is_faulty);
    } else {
        skip_test("this runtime has no row in tests/support/runtimes.c");
    }
    close_bench(&stand);
}

TEST("device", a_variant_declines_only_for_what_the_runtime_may_lack) {
    bench stand = open_bench(NULL);
    pairing chosen = {0};
    for (size_t cursor = 0; sf_next_pairing(&cursor, chosen.stages);) {
        sf_stages_name(chosen.stages, chosen.name);
        sf_request request = pairing_request(stand.info, &chosen);
        for (size_t i = 0; i < operator_count(); i++)
            variant_runs(stand.info, operator_at(i), &request);
    }
    for (size_t i = 0; sf_short_name_at(i) && !sf_is_unsafe(sf_short_name_at(i)->name); i++)
        ck_assert(variant_runs(stand.info, operator_named("sum", SF_F32),
                               &(sf_request){.name = sf_short_name_at(i)->name}));
    close_bench(&stand);
}

TEST("sync", every_stage_must_run_on_some_runtime_with_every_operator_that_it_takes) {
    for (size_t i = 0; i < stage_count() * operator_count(); i++) {
        const sf_stage *stage = sf_stage_at(i / operator_count());
        const sf_operator *op = operator_at(i % operator_count());
        size_t row = 0;
        while (runtime_at(row) && features_of_stage(stage, op) & ~runtime_at(row)->features)
            row++;
        ck_assert_msg(runtime_at(row) || !stage_takes(stage, op), "nothing runs %s", stage->name);
    }
}

// The suite "planted" runs only from the test below.
TEST("planted", a_tool_is_missing) { skip_test("no such tool"); }

TEST("planted", a_feature_is_missing) { skip_as_expected("no such feature"); }

TEST("planted", a_runtime_has_lost_its_fence) {
    sf_device_info device;
    assert_ok(sf_device_typical("opencl", &device));
    strcpy(device.driver, "Portable Computing Language 3.1");
    needs_variant(&device, operator_at(0), &(sf_request){.name = "one+barrier+last"});
}

TEST("planted", a_variant_declines_for_another_reason) {
    sf_device_info device;
    assert_ok(sf_device_typical("opencl", &device));
    needs_variant(&device, operator_at(0), &(sf_request){"barrier", .group_size = 3});
}

TEST_EACH("sync", a_wrong_decline_fails_and_in_ci_so_does_a_skip_that_was_not_expected, 2) {
    outcome result = shell("env -u CK_RUN_CASE -u CK_INCLUDE_TAGS CK_FORK=yes CI=%s tests planted",
                           _i ? "true" : "");
    assert_exit(result, 1);
    assert_contains(result.out, "must have the features");
    assert_contains(result.out, "barrier must run");
    assert_contains(result.out,
                    _i ? "0 passed, 3 failed, 1 skipped" : "0 passed, 2 failed, 2 skipped");
}

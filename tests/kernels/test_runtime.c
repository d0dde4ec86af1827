#include "harness/base/support.h"
#include "sync/compose.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

TEST("device", a_slice_is_a_view_that_stays_inside_its_bounds) {
    bench stand = open_bench(NULL);
    sf_buffer whole;
    uint32_t words[4] = {0};
    assert_ok(sf_buffer_allocate(stand.device, sizeof words, SF_MEMORY_DEVICE, &whole));
    assert_ok(sf_buffer_fill(&whole, 1));
    sf_buffer middle = sf_buffer_slice(&whole, 4, 8);
    assert_ok(sf_buffer_fill(&middle, 2));
    assert_ok(sf_buffer_write(&middle, &(uint32_t){3}, 4));
    assert_fails(sf_buffer_read(&middle, words, sizeof words), SF_INVALID, "overruns");
    sf_buffer_free(&middle);
    assert_ok(sf_buffer_read(&whole, words, sizeof words));
    ck_assert(words[0] == 1 && words[1] == 3 && words[2] == 2 && words[3] == 1);
    sf_buffer_free(&whole);

    assert_fails(sf_buffer_allocate(stand.device, stand.info->max_buffer_bytes + 1,
                                    SF_MEMORY_DEVICE, &whole),
                 SF_NO_MEMORY, "largest buffer");
    close_bench(&stand);
}

TEST("device", a_compile_error_points_into_its_template) {
    bench stand = open_bench(NULL);
    sf_stage broken = *sf_stage_find(SF_LOAD, "one", 3);
    broken.template_text = "\n\nno_such_type load;\n";
    sf_piece_plan *plan;
    assert_fails(sf_piece_plan_create(stand.device, operator_named("sum", SF_F32),
                                      &(sf_request){"barrier", .replacement = &broken}, 10, &plan),
                 SF_DEVICE_ERROR, "no_such_type");
    // Oclgrind and NVIDIA's OpenCL ignore #line.
    if (!stand.is_oclgrind && !(stand.info->features & SF_FEATURE_INLINE_PTX))
        assert_contains(sf_last_error(), strcmp(stand.info->backend, "cuda") == 0
                                             ? "load/one.cl(3)"
                                             : "load/one.cl:3:");
    close_bench(&stand);
}

TEST("device", the_timer_spans_the_launches_and_only_those) {
    bench stand = open_bench(NULL);
    double nanoseconds;
    sf_device_timer_start(stand.device);
    assert_ok(sf_device_timer_stop(stand.device, &nanoseconds));
    ck_assert_double_eq(nanoseconds, 0);

    sf_device_timer_start(stand.device);
    check_known_answer(&stand, operator_named("sum", SF_F32), &(sf_request){.name = "simd"}, 1000,
                       1);
    assert_ok(sf_device_timer_stop(stand.device, &nanoseconds));
    ck_assert(strcmp(stand.info->id, "sim") == 0 ? nanoseconds == 0 : nanoseconds > 0);
    close_bench(&stand);
}

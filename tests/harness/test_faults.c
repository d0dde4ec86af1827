// What is wrong gets no time, and what crashes or hangs costs one cell.
#include "harness/base/support.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static const struct {
    const char *variant;
    const char *reason;
} faults[] = {
    {"drops", "known answer"},
    {"doubles", "known answer"},
    {"zero", "known answer: got 0"},
    {"nan", "known answer: got nan"},
    {"unwritten", "known answer: got nan"},
    {"overruns", "known answer: got nan"},
    {"truncates", "real data"},
    {"wrong-later", "timed run: got"},
    {"drifts", "timed run: its bits must repeat"},
};

static void assert_untimed(const json_t *row, const char *status, const char *reason) {
    ck_assert_str_eq(text_field(row, "status"), status);
    assert_contains(text_field(row, "reason"), reason);
    ck_assert(!json_object_get(row, "median_ns") && !json_object_get(row, "samples_ns"));
}

static void assert_timed(const json_t *row) {
    ck_assert_str_eq(text_field(row, "status"), "ok");
    ck_assert_uint_gt(count_field(row, "median_ns"), 0);
}

TEST_EACH("harness", a_planted_fault_is_wrong_and_gets_no_time, SF_COUNT(faults)) {
    static const char *const timings[] = {"resident", "end-to-end"};
    outcome result = shell("planted-syncfold sweep sync --device opencl --sizes 1000 --repeat 20 "
                           "--variants auto,%s --out run",
                           faults[_i].variant);
    assert_exit(result, 1);
    assert_contains(result.out, " wrong ");
    for (size_t i = 0; i < SF_COUNT(timings); i++) {
        assert_untimed(row_of("run", faults[_i].variant, 1000, timings[i]), "wrong",
                       faults[_i].reason);
        assert_timed(row_of("run", "auto", 1000, timings[i]));
    }
}

TEST("harness", a_lost_or_truncated_f32_is_caught_among_millions) {
    outcome result =
        shell("planted-syncfold sweep sync --device opencl --sizes 8M --types f32 --repeat 1 "
              "--timing resident --variants drops,truncates --out run");
    assert_exit(result, 1);
    assert_untimed(row_of("run", "truncates", 8 << 20, "resident"), "wrong", "real data");
    assert_untimed(row_of("run", "drops", 8 << 20, "resident"), "wrong", "known answer");
}

TEST("harness", reduce_prints_no_wrong_result) {
    outcome result =
        shell("planted-syncfold reduce --device opencl --generate ones --size 100 --variant drops");
    assert_exit(result, 1);
    ck_assert_str_eq(result.out, "");
    assert_contains(result.err, "it gave 99, and the reference is 100");
}

TEST_EACH("harness", a_crash_or_a_hang_costs_one_cell, 2) {
    const char *variant = _i ? "hangs" : "crashes";
    // Compiled beforehand, so that the deadline has only the hang to catch.
    shell("syncfold sweep sync --device opencl --sizes 1000 --repeat 1 --variants auto,simd --out "
          "warm");
    outcome result =
        shell("planted-syncfold sweep sync --device opencl --sizes 1000 --repeat 2 --timing "
              "resident --variants auto,%s,simd --timeout 12 --out run",
              variant);
    assert_exit(result, 3);
    assert_untimed(row_of("run", variant, 1000, "resident"), "error", _i ? "hung" : "crashed");
    assert_timed(row_of("run", "auto", 1000, "resident"));
    assert_timed(row_of("run", "simd", 1000, "resident"));
    assert_timed(row_of("run", "roof", 1000, "resident"));
}

// Real data would forgive these: its winner is hardly ever the element at fault.
TEST_EACH("harness", a_search_that_loses_an_element_or_reads_past_the_end_is_caught, 3) {
    static const char *const variants[] = {"drops", "loses-last", "overruns"};
    outcome result =
        shell("planted-syncfold sweep sync --device opencl --sizes 1000 --repeat 1 --ops "
              "%s --types i32 --timing resident --variants %s --out run",
              _i == 1 ? "argmin" : "max", variants[_i]);
    assert_exit(result, 1);
    assert_untimed(row_of("run", variants[_i], 1000, "resident"), "wrong", "known answer");
}

TEST("harness", a_compilation_at_the_first_launch_is_in_no_sample) {
    assert_exit(
        shell("planted-syncfold sweep sync --device opencl --sizes 1000 --repeat 1 --timing "
              "resident --variants compiles-late --out run"),
        0);
    const json_t *row = row_of("run", "compiles-late", 1000, "resident");
    assert_timed(row);
    ck_assert_uint_lt(count_field(row, "median_ns"), 1000000000); // which it slept
}

#include "harness/base/support.h"
#include "tests/support/made_up_run.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>

// Three variants and the roof at eight sizes. Each median is off by up to 3%, as the seed has it.
static void make_up_run(const char *folder, unsigned seed, const double factors[4]) {
    static const char *const variants[] = {"auto", "simd", "barrier", "roof"};
    static const double usual_ns[] = {1000, 5000, 90000, 1000};
    make_up_header(folder, "cpu", "a device");
    for (json_int_t n = 1; n <= 8; n++) {
        for (size_t i = 0; i < SF_COUNT(variants); i++) {
            double ns = (double)n * usual_ns[i] * factors[i] * (0.97 + rand_r(&seed) % 60 / 1000.0);
            make_up_row(folder, (made_up_cell){variants[i], i < 3 ? "opencl:0" : "host", n,
                                               0.995 * ns, .high_ns = 1.005 * ns});
        }
    }
}

static const double unchanged[] = {1, 1, 1, 1};

TEST_EACH("harness", noise_is_no_regression_but_30_percent_is, 3) {
    make_up_run("a", 1 + (unsigned)_i, unchanged);
    make_up_run("b", 11 + (unsigned)_i, unchanged);
    make_up_run("slow", 21 + (unsigned)_i, (double[]){1.3, 1, 1, 1});
    outcome result = shell("syncfold compare a b --fail-on-regression");
    assert_exit(result, 0);
    assert_contains(result.out, "32 cells: 32 no detectable difference\n");
    result = shell("syncfold compare a slow --fail-on-regression");
    assert_exit(result, 1);
    assert_contains(result.out, "24 no detectable difference, 8 slower\n");
    result = shell("syncfold compare slow a --fail-on-regression");
    assert_exit(result, 0);
    assert_contains(result.out, "8 faster\n");
}

TEST("harness", a_regression_fails_only_on_request_and_above_the_threshold) {
    make_up_run("a", 1, unchanged);
    make_up_run("b", 2, (double[]){1.3, 1.3, 1.3, 1.3});
    outcome result = shell("syncfold compare a b");
    assert_exit(result, 0);
    assert_contains(result.out, "32 slower");
    assert_exit(shell("syncfold compare a b --fail-on-regression --threshold 50"), 0);
}

TEST("harness", what_moves_with_the_roof_is_drift_on_one_machine_only) {
    make_up_run("a", 1, unchanged);
    make_up_run("b", 2, (double[]){1.6, 1.1, 1.3, 1.6});
    for (json_int_t n = 1; n <= 40; n++) { // the rest of the run has not moved
        make_up_row("a", (made_up_cell){"serial", "host", n, .low_ns = 1000});
        make_up_row("b", (made_up_cell){"serial", "host", n, .low_ns = 1000});
    }
    assert_contains(shell("syncfold compare a b | grep -c '^auto.*no detectable'").out, "8");
    assert_contains(shell("syncfold compare a b | grep -c '^barrier.*slower'").out, "8");
    make_up_header("b", "gpu", "another device");
    assert_contains(shell("syncfold compare a b | grep -c '^auto.*slower'").out, "8");
    assert_contains(shell("syncfold compare a b").out, "device name  a device  another device");
}

TEST("harness", a_slower_run_is_a_slower_machine_only_if_the_roof_agrees) {
    make_up_run("a", 1, unchanged);
    make_up_run("machine", 1, (double[]){1.08, 1.08, 1.08, 1.08});
    make_up_run("code", 1, (double[]){1.08, 1.08, 1.08, 1});
    assert_contains(shell("syncfold compare a machine").out, "32 no detectable difference\n");
    assert_contains(shell("syncfold compare a code").out, "24 slower\n");
}

TEST_EACH("harness", a_slower_size_is_a_busy_moment_only_if_its_roof_agrees, 2) {
    static const char *const variants[] = {"auto", "simd", "barrier", "hybrid", "jump", "serial"};
    make_up_header("a", "cpu", "one");
    make_up_header("b", "cpu", "one");
    for (json_int_t n = 1; n <= 4; n++) {
        for (size_t i = 0; i < SF_COUNT(variants); i++) {
            make_up_row("a", (made_up_cell){variants[i], "host", n, .low_ns = 1000});
            make_up_row("b", (made_up_cell){variants[i], "host", n, .low_ns = n > 1 ? 1000 : 2000});
        }
        make_up_row("a", (made_up_cell){"roof", "host", n, .low_ns = 10});
        make_up_row("b", (made_up_cell){"roof", "host", n, .low_ns = n == 1 && _i ? 20 : 10});
    }
    assert_contains(shell("syncfold compare a b").out,
                    _i ? "28 no detectable difference\n" : "6 slower\n");
}

TEST("harness", a_ratio_has_the_interval_of_both_cells) {
    make_up_header("a", "cpu", "one");
    make_up_header("b", "gpu", "other");
    make_up_row("a", (made_up_cell){"auto", "opencl:0", 1, 90, .high_ns = 110});
    make_up_row("b", (made_up_cell){"auto", "cuda:0", 1, 180, .high_ns = 220});
    make_up_row("a", (made_up_cell){"simd", "opencl:0", 1, .low_ns = 100});
    make_up_row("b", (made_up_cell){"simd", "cuda:0", 1, .low_ns = 0});
    outcome result = shell("sed -i s/opencl/cuda/ b/run.json; syncfold compare a b");
    assert_contains(result.out, "2.00  1.74 to 2.31  slower");
    assert_contains(result.out, "no longer right");
    json_t *answer = json_loads(shell("syncfold compare a b --json").out, 0, NULL);
    const json_t *cell = json_array_get(json_object_get(answer, "cells"), 1);
    ck_assert(json_is_true(json_object_get(cell, "regression")));
    ck_assert(json_object_get(json_object_get(answer, "differences"), "device kind"));
    json_decref(answer);
}

TEST("harness", a_comparison_that_could_find_nothing_is_refused) {
    make_up_header("a", "cpu", "one");
    make_up_header("b", "cpu", "one");
    make_up_row("a", (made_up_cell){"auto", "host", 1, 1, .more = "{\"samples_ns\": [5]}"});
    make_up_row("b", (made_up_cell){"auto", "host", 2, .low_ns = 1});
    assert_refused(shell("syncfold compare a b"), "no timed cell in common");
    assert_contains(shell("syncfold compare a a").out, "too few samples");
    assert_refused(shell("syncfold compare a a --fail-on-regression"), "6 samples");
}

TEST("harness", a_regression_cannot_hide_in_its_scatter_or_in_few_samples) {
    make_up_header("a", "cpu", "one");
    make_up_header("b", "cpu", "one");
    for (json_int_t n = 1; n <= 8; n++) {
        make_up_row("a", (made_up_cell){"auto", "host", n, .low_ns = 100});
        make_up_row("b",
                    (made_up_cell){"auto", "host", n, .low_ns = n > 4 ? 100 : (n > 1 ? 130 : 1e4)});
    }
    make_up_row("a", (made_up_cell){"serial", "host", 1, .low_ns = 100});
    make_up_row("b", (made_up_cell){"serial", "host", 1, 1, .more = "{\"samples_ns\": [300]}"});
    assert_contains(shell("syncfold compare a b").out, "4 no detectable difference, 5 slower");
    assert_refused(
        shell("sed -i s/true/false/ b/run.json; syncfold compare a b --fail-on-regression"),
        "incomplete");
}

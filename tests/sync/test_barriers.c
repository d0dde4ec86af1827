// Oclgrind counts the barriers that really execute, and sees races that gave the right sum.
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static const struct {
    const char *options;
    long barriers;
} expected[] = {
    {"--variant barrier --group-size 64 --size 64", 64L * 7},
    {"--variant hybrid --group-size 64 --size 64", 64L * 4}, // the last three steps are a warp's
    {"--variant simd --size 64", 0},
    {"--variant jump --group-size 64 --size 64", 64L * 7},
    {"--variant jump-hybrid --group-size 64 --size 64", 64L * 4},
    {"--variant jump-simd --size 64", 0},
};

TEST_EACH("oclgrind", barriers_execute_only_where_claimed, SF_COUNT(expected)) {
    outcome result =
        shell("OCLGRIND_INST_COUNTS=1 syncfold reduce --device opencl --generate ones %s "
              "| awk '/call .*barrier/ { calls += $1 } END { print calls + 0, $0 }'",
              expected[_i].options);
    char *sum;
    ck_assert_int_eq(strtol(result.out, &sum, 10), expected[_i].barriers);
    ck_assert_str_eq(sum, " 64\n");
}

TEST("oclgrind", the_race_detector_sees_a_lock_step_kernel) {
    shell("OCLGRIND_DATA_RACES=1 OCLGRIND_LOG=log syncfold reduce --device opencl "
          "--generate ones --size 32 --variant unsafe-volatile-simd");
    assert_contains(file_text("log"), "data race");
}

TEST("oclgrind", a_simulator_is_checked_but_gets_no_time) {
    outcome result =
        shell("syncfold sweep sync --device opencl --sizes 100 --variants auto --out run");
    assert_exit(result, 0);
    const json_t *row = row_of("run", "auto", 100, "resident");
    assert_contains(json_string_value(json_object_get(row, "reason")), "right, but a simulated");
    ck_assert_ptr_null(json_object_get(row, "median_ns"));
}

// Oclgrind has no sub-groups, so this reads the source with its macros expanded.
TEST_EACH("sync", only_hybrid_has_a_group_barrier_beside_its_sub_groups, 2) {
    outcome result = shell("syncfold emit %s --lanes subgroup | cpp -P", _i ? "hybrid" : "simd");
    assert_contains(result.out, "sub_group_barrier(");
    ck_assert_int_eq(strstr(result.out, " barrier(") != NULL, _i);
}

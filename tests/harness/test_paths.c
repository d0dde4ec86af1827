#include "harness/base/support.h"
#include "tests/support/companions.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// The simulators are slow, but each gets several tiles.
static const char *const sweeps[RUNTIMES] = {
    [POCL] = "paths --sizes 0,1,2,96,199",
    [OCLGRIND] = "paths --sizes 33 --variants blocked",
    [SIM] = "paths --sizes 37",
};

static uint64_t launches_of(const char *variant) {
    const json_t *metrics = json_object_get(row_of("run", variant, 199, "resident"), "metrics");
    return count_field(json_object_get(metrics, "counts"), "launches");
}

TEST_EACH("harness", shortest_paths_are_right_on_each_runtime, RUNTIMES) {
    if (assert_all_right(_i, sweeps[_i]) && _i == OCLGRIND)
        assert_all_right(_i, "paths --sizes 13 --variants per-pivot");
    if (_i == POCL) { // the sum takes one more
        ck_assert_uint_eq(launches_of("per-pivot"), 199 + 1);
        ck_assert_uint_eq(launches_of("blocked"), 3 * 5 + 1);
    }
}

TEST("harness", one_pivot_that_is_left_out_is_caught) {
    assert_fault_is_caught("paths --sizes 199 --variants per-pivot", "companion/paths.cl",
                           "through < row[column]", "through < row[column] && pivot != 77");
    assert_fault_is_caught("paths --sizes 199 --variants blocked", "companion/paths-blocked.cl",
                           "pivot < TILE", "pivot + 1 < TILE");
}

// What the order of blocks, warps and lanes may change, and what it may not.
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static long different_sums(const char *variant) {
    outcome result = shell("for seed in 1 2 3 4; do SYNCFOLD_SIM_SEED=$seed syncfold reduce "
                           "--generate uniform --size 50001 --type f32 --variant %s --device sim "
                           ">>sums || exit; done; sort -u sums | wc -l",
                           variant);
    assert_exit(result, 0);
    return strtol(result.out, NULL, 10);
}

TEST("sync", auto_repeats_its_bits_under_any_schedule) {
    ck_assert_int_eq(different_sums("auto"), 1);
}

TEST("sync", atomics_vary_their_bits_with_the_schedule) {
    ck_assert_int_gt(different_sums("one+atomic+atomic"), 1);
}

static const char *const hazards[][2] = {{"volatile-simd", "lock-step"},
                                         {"volatile-hybrid", "lock-step"},
                                         {"missing-barrier", "race"},
                                         {"crowded-barrier", "deadlock"}};

TEST_EACH("sync", a_hazard_fails_under_a_free_schedule, SF_COUNT(hazards)) {
    outcome result = shell(
        "syncfold reduce --generate iota --size 5000 --type i32 --device sim --variant unsafe-%s",
        hazards[_i][0]);
    assert_exit(result, 1);
    assert_contains(result.err, hazards[_i][1]);
}

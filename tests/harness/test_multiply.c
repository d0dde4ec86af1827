#include "tests/support/companions.h"
#include "tests/support/suite.h"

TEST_EACH("harness", products_are_right_on_each_runtime, RUNTIMES) {
    assert_all_right(_i, "launch --sizes 0,1,1031 --types f32 "
                         "--variants block32+unlimited,serial,threads");
}

TEST("harness", a_product_that_is_left_out_is_caught) {
    assert_fault_is_caught("launch --sizes 1031 --types f32 --variants block32+unlimited",
                           "companion/multiply.cl", "index < count", "index + 1 < count");
}

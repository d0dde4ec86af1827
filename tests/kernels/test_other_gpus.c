// Our OpenCL text under the compiler of a GPU that no test runs on.
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static const char *const requests[] = {
    "auto --type f64",         "exact --type f32",
    "hybrid --lanes subgroup", "one+sub-group+spin --lanes subgroup",
    "auto --op argmax",        "auto --op rank",
    "sklansky+fallback"};

// ROCm compiles OpenCL C 2.0 with this target of Clang's.
TEST_EACH("harness", amds_compiler_takes_our_kernels, SF_COUNT(requests)) {
    if (shell("command -v clang").code != 0) {
        skip_test("clang is not installed (make deps-dev)");
        return;
    }
    outcome result = shell("syncfold emit %s >k.cl && clang -O2 -S -cl-std=CL2.0 -nogpulib "
                           "-target amdgcn-amd-amdhsa -mcpu=gfx90a k.cl -o -",
                           requests[_i]);
    assert_exit(result, 0);
    assert_contains(result.out, ".amdhsa_kernel ");
}

// What the real NVRTC and ptxas make of the exact sum. No GPU is needed.
#include "kernels/runtime/cuda/compiler.h"
#include "reduce/piece_plan.h"
#include "tests/support/bench.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { ANY_DRIVER = 99000, NEWER_THAN_ANY = 9999 };

static void assert_lean(sf_type type, int architecture, unsigned group_size) {
    sf_nvrtc compiler;
    sf_device_info device;
    char *source;
    sf_image ptx;
    assert_ok(sf_nvrtc_open(ANY_DRIVER, architecture, &compiler));
    compiler.makes_ptx = true;
    assert_ok(sf_device_typical("cuda", &device));
    assert_ok(sf_piece_plan_source(&device, operator_named("sum", type),
                                   &(sf_request){"exact", .group_size = group_size}, 0, &source));
    assert_ok(sf_nvrtc_compile(&compiler, source, &ptx));
    assert_contains(ptx.bytes, "ld.global.nc.v4.u32");
    ck_assert(!strstr(ptx.bytes, ".f32") && !strstr(ptx.bytes, ".f64"));
    write_file("exact.ptx", ptx.bytes);
    free(source);
    free(ptx.bytes);

    outcome result =
        shell("'" SF_BUILD_TOOLKIT "/bin/ptxas' -v -arch=sm_%d exact.ptx 2>&1 | "
              "grep -c ' 0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads'",
              compiler.architecture);
    ck_assert_str_eq(result.out, "1\n");
}

TEST_EACH("nvrtc", exact_has_wide_loads_no_floats_and_no_spills, 2) {
    assert_lean(_i, 75, 0);
    assert_lean(_i, 90, 0);
    assert_lean(_i, NEWER_THAN_ANY, 1024);
}

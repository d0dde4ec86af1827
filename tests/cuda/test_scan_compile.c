// What the real NVRTC and ptxas make of the scans. No GPU is needed.
#include "kernels/runtime/cuda/compiler.h"
#include "reduce/scan/variant.h"
#include "tests/support/bench.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { ANY_DRIVER = 99000 };

static const struct {
    const char *variant, *op;
    sf_type type;
    int architecture;
} cases[] = {{"auto", "sum", SF_F32, 90},
             {"auto", "sum", SF_F64, 75},
             {"kogge-stone+recursive", "min", SF_F64, 90},
             {"brent-kung+reduce-then-scan", "sum", SF_I32, 75},
             {"sklansky+chained", "max", SF_I32, 90},
             {"shuffle+look-back", "sum", SF_I64, 90}};

TEST_EACH("nvrtc", a_scan_compiles_with_nothing_on_the_stack, SF_COUNT(cases)) {
    sf_nvrtc compiler;
    sf_device_info device;
    sf_scan_variant variant;
    char *source;
    sf_image ptx;
    assert_ok(sf_nvrtc_open(ANY_DRIVER, cases[_i].architecture, &compiler));
    compiler.makes_ptx = true;
    assert_ok(sf_device_typical("cuda", &device));
    assert_ok(sf_scan_resolve(&device, operator_named(cases[_i].op, cases[_i].type),
                              &(sf_request){.name = cases[_i].variant}, &variant));
    assert_ok(sf_scan_source(&device, &variant, &source));
    assert_ok(sf_nvrtc_compile(&compiler, source, &ptx));
    write_file("scan.ptx", ptx.bytes);
    free(source);
    free(ptx.bytes);
    outcome result = shell("'" SF_BUILD_TOOLKIT "/bin/ptxas' -v -arch=sm_%d scan.ptx 2>&1 | "
                           "grep 'stack frame' | sort -u",
                           compiler.architecture);
    ck_assert_str_eq(result.out,
                     "    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n");
}

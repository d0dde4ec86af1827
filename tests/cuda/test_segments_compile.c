// What the real NVRTC makes of the strategies for segments.
#include "kernels/runtime/cuda/compiler.h"
#include "reduce/operators.h"
#include "reduce/segments/strategies.h"
#include "tests/support/pairings.h"
#include "tests/support/suite.h"

#include <stdlib.h>

TEST_EACH("nvrtc", segments_compile_to_a_cubin, is_full_run() ? (SF_DOT + 1) * SF_TYPE_COUNT : 1) {
    enum { ANY_DRIVER = 99000 };
    sf_nvrtc compiler;
    sf_device_info device;
    sf_segment_program program = {0};
    sf_image image;
    assert_ok(sf_nvrtc_open(ANY_DRIVER, _i % 2 ? 75 : 90, &compiler));
    compiler.makes_ptx = false;
    assert_ok(sf_device_typical("cuda", &device));
    assert_ok(sf_compose_segments(&device, sf_operator_at(_i / SF_TYPE_COUNT, _i % SF_TYPE_COUNT),
                                  &program));
    assert_ok(sf_nvrtc_compile(&compiler, program.source, &image));
    ck_assert_int_eq(strncmp(image.bytes, "\177ELF", 4), 0);
    free(image.bytes);
    free(program.source);
}

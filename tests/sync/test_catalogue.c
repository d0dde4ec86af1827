// Resolving names needs no device.
#include "kernels/runtime/templates.h"
#include "tests/support/bench.h"
#include "tests/support/matrix_product.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdio.h>

static sf_device_info typical_device(void) {
    sf_device_info device;
    assert_ok(sf_device_typical("opencl", &device));
    return device;
}

TEST("sync", every_stage_has_a_template_and_a_lesson) {
    const sf_stage *stage;
    for (size_t i = 0; (stage = sf_stage_at(i)); i++) {
        char path[64];
        snprintf(path, sizeof path, "%s/%s.cl", sf_stage_kind_name(stage->kind), stage->name);
        ck_assert_msg(sf_template_text(path) && stage->lesson && stage->why_correct && stage->wins,
                      "%s", path);
    }
}

static const struct {
    sf_request request;
    sf_status status;
    const char *reason;
} refusals[] = {
    {{"barrier", .group_size = 100}, SF_UNSUPPORTED, "100 is no power of two"},
    {{"multipass", .group_size = 12}, SF_UNSUPPORTED, "12 is no power of two"},
    {{"barrier", .group_size = 1}, SF_UNSUPPORTED, "reduce nothing"},
    {{"barrier", .group_size = 512}, SF_UNSUPPORTED, "above the limit"},
    {{"simd", .group_size = 64}, SF_UNSUPPORTED, "is one warp"},
    {{"hybrid", .group_size = 4}, SF_UNSUPPORTED, "at least a warp"},
    {{"simd", .lanes = SF_LANES_SUBGROUP}, SF_UNSUPPORTED, "no subgroup lanes"},
    {{.name = "stride+barrier+host"}, SF_UNSUPPORTED, "does not commute"},
    {{.name = "one+simd+host"}, SF_INVALID, "do not pair"},
    {{.name = "one+barrier+single"}, SF_INVALID, "do not pair"},
    {{.name = "wide+sub-group+cluster"}, SF_INVALID, "do not pair"},
    {{.name = "one+barrier+lock"}, SF_UNSUPPORTED, "does not commute"},
    {{.name = "one+barrier+spin"}, SF_UNSUPPORTED, "a memory fence"},
    {{"barrier", .least_items = 4}, SF_UNSUPPORTED, "cannot give a thread 4 items"},
    {{.name = "one+barrier"}, SF_INVALID, "unknown variant"},
    {{.name = "one+barrier+host+host"}, SF_INVALID, "unknown variant"},
    {{.name = "one+tree+host"}, SF_INVALID, "no group stage 'tree'"},
    {{.name = ""}, SF_INVALID, "unknown variant"},
};

TEST_EACH("sync", what_cannot_run_declines_with_the_reason, SF_COUNT(refusals)) {
    sf_device_info device = typical_device();
    sf_variant variant;
    assert_fails(sf_variant_resolve(&device, &matrix_product, &refusals[_i].request, &variant),
                 refusals[_i].status, refusals[_i].reason);
}

TEST("device", f32_needs_no_doubles) {
    bench stand = open_bench(NULL);
    ((sf_device_info *)stand.info)->features &= ~(unsigned)SF_FEATURE_F64;
    sf_value value;
    assert_ok(sf_reduce(stand.device, SF_SUM, SF_F32, (float[]){1.5F, 2.25F}, 2, &value));
    ck_assert_double_eq(value.real, 3.75);
    assert_ok(sf_reduce(stand.device, SF_SUM, SF_F64, (double[]){1.5, 1e-300}, 2, &value));
    ck_assert_double_eq(value.real, 1.5);
    assert_fails(sf_plan_create(stand.device, SF_SUM, SF_F64, NULL, 1, &(sf_plan *){0}),
                 SF_UNSUPPORTED, "no f64");
    close_bench(&stand);
}

// Every runtime at hand has doubles, so Clang compiles the source for one that has none.
TEST("harness", the_source_for_f32_compiles_without_doubles) {
    if (shell("command -v clang").code != 0) {
        skip_test("clang is not installed (make deps-dev)");
        return;
    }
    assert_exit(
        shell(
            "for request in auto exact compensated 'auto --op dot' 'auto --op argmax' "
            "wide+cas+cas; do "
            "syncfold emit $request --type f32 | clang -x cl -cl-std=CL1.2 -target spir64 -Werror "
            "-Xclang -cl-ext=-cl_khr_fp64 -fsyntax-only - || exit 1; done"),
        0);
}

TEST("sync", emulated_sub_groups_are_never_the_default) {
    sf_device_info device = typical_device();
    device.lanes = SF_LANES_SUBGROUP_EMULATED;
    sf_variant variant;
    assert_ok(
        sf_variant_resolve(&device, &matrix_product, &(sf_request){.name = "simd"}, &variant));
    ck_assert_int_eq(variant.lanes, SF_LANES_VECTOR);
}

TEST("sync", the_default_group_fits_local_memory) {
    sf_device_info device = typical_device();
    device.local_memory_bytes = 1024;
    sf_variant variant;
    assert_ok(
        sf_variant_resolve(&device, &matrix_product, &(sf_request){.name = "barrier"}, &variant));
    ck_assert_uint_eq(variant.group_size, 32);
    assert_fails(sf_variant_resolve(&device, &matrix_product,
                                    &(sf_request){"barrier", .group_size = 128}, &variant),
                 SF_UNSUPPORTED, "local memory");
}

static const struct {
    const char *name;
    const char *op;
    sf_type type;
    const char *reason;
} declined[] = {
    {"one+atomic+host", "argmin", SF_I32, "only plain additions and minima"},
    {"one+barrier+cas", "sum", SF_I64, "4 or 8 bytes"},
    {"one+redux+host", "sum", SF_F32, "of integers"},
    {"one+barrier+atomic", "sum", SF_F32, "an atomic addition of f32"},
    {"one+barrier+atomic", "sum", SF_I32, "atomics of 64 bits"},
    {"one+cas+host", "max", SF_F64, "atomics of 64 bits"},
};

TEST_EACH("sync", a_stage_declines_an_accumulator_that_it_cannot_carry, SF_COUNT(declined)) {
    sf_device_info device = typical_device();
    device.features |= SF_FEATURE_REDUX;
    assert_fails(sf_piece_plan_check(&device, operator_named(declined[_i].op, declined[_i].type),
                                     &(sf_request){.name = declined[_i].name}),
                 SF_UNSUPPORTED, declined[_i].reason);
}

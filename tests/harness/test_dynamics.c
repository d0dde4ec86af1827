// The two chaotic companions, `poincare` and `pde`.
#include "harness/base/support.h"
#include "tests/support/companions.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// The smallest odd grid that has a decaying wave and only small factors. VkFFT compiles kernels for
// each length, so the tests on PoCL share this one.
#define PDE "pde --sizes 75"

static bool has_ffts(void) {
    bool are_built = shell("cd $PROGRAMS/peers && test -e fftw.so -a -e vkfft.so").code == 0;
    if (!are_built)
        skip_test("FFTW or VkFFT is missing");
    return are_built;
}

static const json_t *part_of(const char *variant, json_int_t n, const char *name) {
    return json_object_get(row_of("run", variant, n, "resident"), name);
}

static void assert_has_picture(const char *variant, json_int_t n) {
    const char *name = text_field(part_of(variant, n, "metrics"), "picture");
    assert_contains(shell("head -c 4 run/%s", name).out, "PNG");
}

TEST_EACH("harness", the_pde_is_solved_on_each_runtime, RUNTIMES) {
    static const char *const sweeps[] = {
        [POCL] = PDE, [OCLGRIND] = "pde --sizes 7", [SIM] = "pde --sizes 514"};
    if (!has_ffts() || !assert_all_right(_i, sweeps[_i]) || _i != POCL)
        return;
    assert_contains(text_field(part_of("kernel", 75, "ran"), "library"), "VkFFT");
    const json_t *metrics = part_of("kernel", 75, "metrics");
    ck_assert_uint_eq(count_field(json_object_get(metrics, "counts"), "launches"), 100);
    ck_assert_uint_gt(count_field(json_object_get(metrics, "parts_ns"), "fft"), 0);
    ck_assert_uint_gt(count_field(json_object_get(metrics, "parts_ns"), "launches"), 0);
    ck_assert_double_lt(json_real_value(json_object_get(metrics, "error_bound")), 1e-3);
}

TEST("harness", the_host_solves_the_pde_on_any_grid_with_a_wave_and_draws_it) {
    if (!has_ffts())
        return;
    assert_exit(
        shell("syncfold sweep pde --sizes 0,2,3,10,1024,1031,17000 --device host --repeat 1 "
              "--out run"),
        0);
    ck_assert_str_eq(shell("grep -c '\"ok\"' run/rows.jsonl").out, "10\n");
    ck_assert_str_eq(shell("grep -c 'at least 3 points' run/rows.jsonl").out, "4\n");
    assert_has_picture("serial", 1024);
}

TEST("harness", a_missing_fft_library_is_named) {
    if (!has_ffts())
        return;
    assert_exit(
        shell("cp $PROGRAMS/syncfold . && ./syncfold sweep " PDE " --device host --out run"), 0);
    assert_contains(json_string_value(part_of("serial", 75, "reason")), "libfftw3-dev");
    assert_exit(
        shell(
            "rm -r run && mkdir peers && cp $PROGRAMS/peers/fftw.so peers && ./syncfold sweep " PDE
            " --device opencl --repeat 1 --out run"),
        0);
    assert_contains(json_string_value(part_of("kernel", 75, "reason")), "libvkfft-dev");
    ck_assert_str_eq(json_string_value(part_of("serial", 75, "status")), "ok");
}

TEST("harness", a_wrong_fft_library_is_blamed_instead_of_our_kernels) {
    if (!has_ffts())
        return;
    write_file("idle.c",
               "#include \"harness/experiments/peers/fft_module.h\"\n"
               "static const char *version(void) { return \"idle\"; }\n"
               "static const char *prepare(fft_call *call) { return NULL; }\n"
               "static const char *run(fft_call *call, fft_direction to) { return NULL; }\n"
               "static void release(fft_call *call) {}\n"
               "FFT_MODULE = {version, prepare, run, release};\n");
    assert_exit(
        shell("mkdir peers && cp $PROGRAMS/syncfold . && cp $PROGRAMS/peers/fftw.so peers && "
              "cc -shared -fPIC -I '" SOURCE_FOLDER "' -o peers/vkfft.so idle.c && "
              "./syncfold sweep " PDE " --variants kernel --device opencl --out run"),
        0);
    assert_contains(json_string_value(part_of("kernel", 75, "reason")), "vkfft computes a wrong");
}

TEST_EACH("harness", every_firing_is_counted_on_each_runtime, RUNTIMES) {
    const char *words = _i == POCL
                            ? "poincare --sizes 100003 --variants atomic,private,serial,threads"
                            : "poincare --sizes 1 --variants atomic,private";
    if (!assert_all_right(_i, words) || _i != POCL)
        return;
    assert_all_right(POCL, "poincare --sizes 1000003 --variants private");
    const json_t *metrics = part_of("private", 1000003, "metrics");
    ck_assert_uint_eq(count_field(metrics, "work"), 489 * 2048);
    ck_assert_uint_gt(count_field(json_object_get(metrics, "counts"), "firings"), 300000);
    assert_has_picture("private", 1000003);
}

// A real race may lose nothing, so this one loses every count but a bin's first.
TEST("harness", the_racy_histogram_reports_its_loss_and_fails_no_sweep) {
    assert_exit(
        shell("PLANTED_TEMPLATE=companion/poincare.cl PLANTED_OLD=']] += 1' PLANTED_NEW=']] = 1' "
              "planted-syncfold sweep poincare --sizes 1e5 --variants unsafe-racy --device opencl "
              "--out run"),
        0);
    ck_assert_str_eq(json_string_value(part_of("unsafe-racy", 100000, "status")), "wrong");
    const json_t *counts = json_object_get(part_of("unsafe-racy", 100000, "ran"), "counts");
    ck_assert_uint_gt(count_field(counts, "lost"), 0);
    ck_assert_uint_lt(count_field(counts, "lost"), count_field(counts, "firings") / 10);
}

static const struct {
    const char *words, *template, *old, *new;
} faults[] = {
    {PDE " --variants kernel", "companion/pde.cl", "index < count", "index + 1 < count"},
    // A scheme of the first order, which the small wave cannot tell from the right one.
    {PDE " --variants kernel", "companion/pde.cl", "is_first ?", "true ?"},
    // The published start has nothing in the high modes.
    {"pde --sizes 1000 --variants kernel", "companion/pde.cl", "re * (1 / (f32)points)",
     "mode < 128 ? re * (1 / (f32)points) : 0"},
    // The coarse bins are right.
    {"poincare --sizes 3e5 --variants private", "companion/poincare.cl", "= hits[lane];",
     "= step < 40 ? hits[lane] : hits[lane] & ~(127u * 1025);"},
    // The short runs are right, and so is the histogram's total.
    {"poincare --sizes 1e5 --variants atomic,private", "companion/poincare.cl", "step < steps",
     "step < steps && step < 45"},
    {"poincare --sizes 1 --variants private", "companion/histogram.cl", "copy = 0", "copy = 1"},
};

TEST_EACH("harness", a_fault_in_a_chaotic_system_is_caught, SF_COUNT(faults)) {
    if (strstr(faults[_i].words, "pde") && !has_ffts())
        return;
    assert_fault_is_caught(faults[_i].words, faults[_i].template, faults[_i].old, faults[_i].new);
}

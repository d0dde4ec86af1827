// The real CUDA back end against the stand-in driver. Some tests of the suite "device" run there
// as well.
#include "harness/base/support.h"
#include "tests/support/bench.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <unistd.h>

#define SUM_ONES "syncfold reduce --generate ones --size 5000 --variant auto "

TEST("simulator", the_gpu_is_the_default_and_takes_one_launch) {
    outcome result = shell(SUM_ONES "--json");
    assert_contains(result.out, "\"device\": \"cuda:0\"");
    assert_contains(result.out, "\"stages\": \"wide+shuffle+last\"");
    assert_contains(result.out, "\"passes\": 1");
}

static const struct {
    const char *environment;
    const char *cause;
} failures[] = {
    {"SYNCFOLD_NVRTC=$PWD/libnvrtc.so", "NVRTC is missing"},
    {"SYNCFOLD_NVRTC=libm.so.6", "is no NVRTC"},
    {"SIMULATOR_VERSION=10020", "driver is too old: it supports CUDA 10.2"},
    {"SIMULATOR_VERSION=11080", "driver is too old: it supports CUDA 11.8, and NVRTC is"},
    {"SIMULATOR_ARCHITECTURE=30", "this GPU is sm_30"},
    {"CUDA_VISIBLE_DEVICES=", "sees no GPU"},
};

TEST_EACH("simulator", a_broken_installation_is_named_as_the_cause, SF_COUNT(failures)) {
    outcome result = shell("%s " SUM_ONES "--device cuda", failures[_i].environment);
    assert_exit(result, 3);
    assert_contains(result.err, failures[_i].cause);
}

TEST("simulator", an_unusable_gpu_is_passed_over_with_a_note) {
    outcome result = shell("SYNCFOLD_NVRTC=$PWD/libnvrtc.so " SUM_ONES);
    ck_assert_str_eq(result.out, "5000\n");
    assert_contains(result.err, "cuda:0 cannot be used: NVRTC is missing");
}

TEST("simulator", a_gpu_newer_than_nvrtc_gets_ptx) {
    outcome result =
        shell("export SIMULATOR_ARCHITECTURE=990; syncfold devices | grep -q compute_ && " SUM_ONES
              "--device cuda");
    ck_assert_str_eq(result.out, "5000\n");
}

TEST("simulator", exhausted_memory_is_named_and_skips_cells) {
    const char *reduce = "syncfold reduce --generate ones --size 200K --variant auto";
    ck_assert_str_eq(shell("SIMULATOR_MEMORY_MIB=1 %s", reduce).out, "204800\n"); // in pieces
    assert_refused(shell("SIMULATOR_MEMORY_MIB=0 %s", reduce), "out of GPU memory");
    outcome result = shell("SIMULATOR_MEMORY_MIB=8 syncfold sweep sync --sizes 900K --repeat 1 "
                           "--variants auto,serial --out run");
    assert_exit(result, 0);
    assert_contains(text_field(row_of("run", "auto", 900 << 10, "resident"), "reason"),
                    "out of GPU memory");
    ck_assert_str_eq(text_field(row_of("run", "serial", 900 << 10, "resident"), "status"), "ok");
}

TEST_EACH("simulator", a_sweep_checks_every_cell_and_records_no_time, 2) {
    outcome result =
        shell("syncfold sweep sync --sizes 5001 --types f32,i64 --repeat 1 --cache %s --out run "
              ">/dev/null && "
              "grep '\"device\":\"cuda:0\"' run/rows.jsonl >rows && ! grep _ns rows && "
              "grep -c 'right, but a simulated' rows",
              _i ? "cold" : "warm");
    // Eight variants and the roof, for two types and two timings.
    ck_assert_str_eq(result.out, "36\n");
}

TEST("simulator", compiled_kernels_are_cached_and_a_damaged_cache_is_a_miss) {
    setenv("XDG_CACHE_HOME", getcwd((char[4096]){0}, 4096), true);
    outcome result = shell(SUM_ONES "&& ls syncfold/kernels | wc -l");
    ck_assert_str_eq(result.out, "5000\n2\n"); // one is the simulated GPU's
    ck_assert_str_eq(shell("SIMULATOR_NVRTC_FAILS=1 " SUM_ONES).out, "5000\n");
    shell("for entry in syncfold/kernels/*; do printf x >>$entry; done");
    ck_assert_int_eq(shell("SIMULATOR_NVRTC_FAILS=1 " SUM_ONES).code, 3);
    ck_assert_str_eq(shell(SUM_ONES).out, "5000\n");
    ck_assert_str_eq(shell("XDG_CACHE_HOME=/proc/nowhere " SUM_ONES).out, "5000\n");
}

static const struct {
    const char *body;
    uint64_t groups[2];
    unsigned group_size;
    const char *error;
} misuses[] = {
    {"", {1, 1}, 128, "CUDA_ERROR_INVALID_VALUE"},
    {"", {1, 65536}, 64, "CUDA_ERROR_INVALID_VALUE"},
    {"words[16] = 0;", {1, 1}, 64, "CUDA_ERROR_ILLEGAL_ADDRESS"},
    {"if (threadIdx.x % 2) __syncthreads(); else __syncwarp(~0u);",
     {1, 1},
     64,
     "CUDA_ERROR_LAUNCH_FAILED"},
};

TEST_EACH("simulator", the_stand_in_driver_fails_what_a_gpu_would, SF_COUNT(misuses)) {
    bench stand = open_bench("cuda");
    char *source = format_text(
        "extern \"C\" __global__ __launch_bounds__(64) void misuse(unsigned *words) { %s }",
        misuses[_i].body);
    sf_buffer words;
    sf_launch launch = {.groups = {misuses[_i].groups[0], misuses[_i].groups[1]},
                        .group_size = {misuses[_i].group_size, 1},
                        .arguments = {SF_BUFFER_ARGUMENT(&words)}};
    assert_ok(sf_kernel_get(stand.device, source, "misuse", 64, &launch.kernel));
    assert_ok(sf_buffer_allocate(stand.device, 64, SF_MEMORY_DEVICE, &words));
    sf_status status = sf_device_launch(stand.device, &launch);
    assert_fails(status == SF_OK ? sf_device_finish(stand.device) : status, SF_DEVICE_ERROR,
                 misuses[_i].error);
    free(source);
    sf_buffer_free(&words);
    close_bench(&stand);
}

TEST("simulator", an_older_gpu_declines_what_it_lacks) {
    assert_refused(shell("SIMULATOR_ARCHITECTURE=86 syncfold reduce --generate ones --size 9 "
                         "--variant wide+shuffle+cluster"),
                   "sm_90");
    assert_refused(shell("SIMULATOR_ARCHITECTURE=75 syncfold reduce --generate ones --size 9 "
                         "--type i32 --variant wide+redux+host"),
                   "sm_80");
}

// End to end, the input and the scratch memory are new for each run.
TEST("simulator", a_graph_follows_its_buffers) {
    outcome result = shell("syncfold sweep sync --sizes 5000 --variants one+simd+graph --out run "
                           ">/dev/null && grep -c 'graph.*right, but' run/rows.jsonl");
    ck_assert_str_eq(result.out, "2\n");
}

TEST("simulator", the_default_stream_can_be_adopted) {
    bench stand = open_bench("cuda");
    sf_device *device;
    sf_value value;
    assert_ok(sf_device_finish(stand.device)); // which makes its context current
    assert_ok(sf_device_adopt_cuda(NULL, &device));
    assert_ok(sf_reduce(device, SF_SUM, SF_I32, (int32_t[]){1, 2, 4}, 3, &value));
    ck_assert_int_eq(value.integer, 7);
    sf_device_close(device);
    close_bench(&stand);
}

TEST_EACH("simulator", each_kind_of_launch_reaches_the_driver, 2) {
    outcome result = shell("syncfold reduce --generate ones --size 50000 --variant wide+shuffle+%s",
                           _i ? "cluster" : "cooperative");
    ck_assert_str_eq(result.out, "50000\n");
}

// The command's tests run them on the simulated GPU alone, whose compiler takes more than NVRTC.
TEST("simulator", nvrtc_accepts_the_companions) {
    outcome result = shell(
        "syncfold sweep dot julia blackscholes paths poincare --sizes 1 --device cuda "
        "--repeat 1 --out run && syncfold sweep pde --sizes 7 --device cuda --repeat 1 --out pde");
    assert_exit(result, 0);
    ck_assert_str_eq(
        shell("grep -h 'cuda:0.*right, but' */rows.jsonl | cut -d '\"' -f 4 | sort -u | wc -l").out,
        "6\n");
}

TEST("simulator", a_run_records_the_gpus_state_and_spares_a_display) {
    outcome result =
        shell("export SIMULATOR_WATCHDOG=1; syncfold sweep hazards --sizes 600 --out run "
              "--variants unsafe-divergent-barrier >/dev/null && cat run/run.json && "
              "syncfold emit one+barrier+spin --device cuda");
    const char *parts[] = {"\"clock_mhz\": 1500", "\"memory_clock_mhz\": 2500", "\"ecc\": true",
                           "\"watchdog\": true", "#define HAS_WATCHDOG"};
    for (size_t i = 0; i < SF_COUNT(parts); i++)
        assert_contains(result.out, parts[i]);
    assert_contains(shell("grep 'divergent.*cuda:0.*unsupported' run/rows.jsonl").out,
                    "may drive a display");
}

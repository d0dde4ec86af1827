// What all companions share, and `launch`, `duty`, `dot` and `sum`.
#include "harness/base/support.h"
#include "harness/experiments/catalogue.h"
#include "harness/experiments/workload.h"
#include "kernels/runtime/team.h"
#include "tests/support/companions.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>

TEST_EACH("harness", products_and_sums_are_right_on_each_runtime, RUNTIMES) {
    char words[256];
    snprintf(words, sizeof words,
             "duty dot sum --types f32 --sizes %s --variants "
             "block256+items3,fused,multiply-then-sum,auto%s",
             _i == POCL ? "0,1,70001" : "1031", _i == POCL ? ",chunk,serial,threads" : "");
    if (!assert_all_right(_i, words) || _i != POCL)
        return;
    const json_t *metrics = json_object_get(row_of("run", "fused", 70001, "end-to-end"), "metrics");
    ck_assert_uint_eq(count_field(metrics, "work"), 8 * 70001);
    static const char *const parts[] = {"compile", "allocate", "upload", "launch", "kernel"};
    for (size_t i = 0; i < SF_COUNT(parts); i++)
        ck_assert_uint_gt(count_field(json_object_get(metrics, "parts_ns"), parts[i]), 0);
    ck_assert(json_is_integer(json_object_get(json_object_get(metrics, "parts_ns"), "read-back")));
    const json_t *ran = json_object_get(row_of("run", "block256+items3", 70001, "resident"), "ran");
    ck_assert_uint_eq(count_field(ran, "groups"), 92);
}

TEST("harness", products_that_exceed_the_cache_are_right) {
    char words[256];
    snprintf(words, sizeof words, "launch --types f64 --variants chunk --sizes %llu",
             (unsigned long long)(sf_host_topology()->cache_bytes / 24 | 7) + 8);
    assert_all_right(POCL, words);
}

TEST("harness", the_dot_product_has_the_published_input) {
    const experiment *study = experiment_find("dot");
    sf_device *host;
    workload input = {0};
    assert_ok(sf_device_open("host", &host));
    assert_ok(
        study->open_batch(&input, &(cell_key){.op = "dot", .type = "f32", .n = 10000}, host, 1));
    ck_assert_double_eq(input.references[INPUT_REAL].value.real, 666616665000);
    study->close_batch(&input);
    sf_device_close(host);
}

static const struct {
    const char *words, *template, *old, *new;
} faults[] = {
    {"launch duty --types f64 --variants block256+unlimited", "companion/multiply.cl",
     "index < count", "index + 1 < count"},
    {"launch --types f32 --variants chunk", "companion/multiply-chunks.cl", "index < count",
     "index <= count"},
    {"dot --variants fused --timing resident", "op/guarded.cl", "value * partner * MAGNIFY",
     "value * MAGNIFY"},
    {"sum --variants auto", "load/chunk.cl", "index < end", "index + 1 < end"},
};

TEST_EACH("harness", a_fault_in_a_product_or_a_sum_is_caught, SF_COUNT(faults)) {
    char words[256];
    snprintf(words, sizeof words, "%s --sizes 1031", faults[_i].words);
    assert_fault_is_caught(words, faults[_i].template, faults[_i].old, faults[_i].new);
}

static size_t count_cells(const char *name, const char *kind, sweep_grid grid) {
    const run_device both[] = {{"opencl:0", .kind = kind}, {"host", .kind = "cpu"}};
    g_autoptr(GArray) devices = g_array_append_vals(new_device_list(), both, 2);
    grid.devices = devices;
    g_autoptr(GArray) keys = new_key_list();
    list_experiment(experiment_find(name), &grid, keys);
    return keys->len;
}

TEST("harness", a_cpu_has_heat_maps_at_the_small_sizes_only) {
    sweep_grid named = {.is_named = true};
    sweep_grid full = {.is_named = true, .is_full = true};
    ck_assert_uint_eq(count_cells("launch", "gpu", (sweep_grid){0}), 0);
    ck_assert_uint_eq(count_cells("launch", "gpu", named), 2 * 3 * (6 * 7 + 4));
    ck_assert_uint_eq(count_cells("duty", "gpu", full), 2 * 4 * (6 * 12 + 5 + 4));
    ck_assert_uint_eq(count_cells("launch", "cpu", full), 2 * 2 * (6 * 7 + 4) + 2 * 2 * (7 + 4));
}

// The stand-in is found, but cannot open with no compiler.
TEST("harness", a_companion_runs_on_every_device_that_opens) {
    outcome result = shell("POCL_DEVICES='pthread pthread' LD_LIBRARY_PATH=$PROGRAMS/simulator "
                           "CUDA_VISIBLE_DEVICES=0 SYNCFOLD_NVRTC=none.so "
                           "syncfold sweep sum --sizes 1031 --repeat 1 --out run");
    assert_exit(result, 0);
    bool says_so = strstr(result.err, "cuda:0 is left out");
    ck_assert(says_so || shell("test -d $PROGRAMS/simulator").code != 0);
    ck_assert_str_eq(shell("grep '\"ok\"' run/rows.jsonl | cut -d '\"' -f 8,12 | sort").out,
                     "auto\"opencl:0\nauto\"opencl:1\nroof\"host\nserial\"host\nthreads\"host\n");
    ck_assert_str_eq(shell("grep '\"id\"' run/run.json | cut -d '\"' -f 4").out,
                     "opencl:0\nopencl:1\nhost\n");
}

TEST("harness", an_array_that_memory_cannot_hold_is_not_touched) {
    shared_array array;
    assert_fails(array_open(&array, NULL, UINT64_C(1) << 50), SF_NO_MEMORY, "beyond memory");
    array_close(&array);
}

TEST("harness", no_bound_admits_a_nan) {
    cell subject = {0};
    ck_assert(is_within_bound(&subject, "it", -1, 2) && is_within_bound(&subject, "it", 2, 8));
    ck_assert_double_eq(subject.metrics.error.value, 1);
    ck_assert(!is_within_bound(&subject, "it", -3, 2) && !is_within_bound(&subject, "it", NAN, 2));
    ck_assert(!is_within_bound(&subject, "it", 1, INFINITY));
}

TEST("harness", only_a_full_sweep_has_the_companions) {
    const char *sweep = "syncfold sweep --device host --variants threads --types i32,f32 --sizes "
                        "99,9000 --repeat 1 "
                        "--timing resident %s --out run >/dev/null && cut -d '\"' -f 4 "
                        "run/rows.jsonl | uniq | xargs";
    ck_assert_str_eq(shell(sweep, "").out, "sync\n");
    ck_assert_str_eq(shell(sweep, "--budget none").out,
                     "sync launch duty dot paths sum julia blackscholes poincare pde\n");
}

TEST("harness", a_name_of_another_experiment_is_refused) {
    assert_refused(shell("syncfold sweep sync --device host --ops put"), "sync has no cell");
    assert_refused(shell("syncfold sweep julia --variants kernal"), "that julia lacks");
}

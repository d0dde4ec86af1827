// `check`, and users' kernels in `reduce` and `sweep`.
#include "harness/base/support.h"
#include "harness/kernel/findings.h"
#include "tests/harness/verdicts.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

// PoCL still needs a linker.
#define WITHOUT_OCLGRIND "mkdir bin; ln -s \"$(command -v ld)\" bin; PATH=\"$PROGRAMS:$PWD/bin\" "

static const char *const tree[] = {
    "kernel void sum(global const T *in, global T *out, local T *slots, int n) {",
    "    int me = get_local_id(0), at = get_global_id(0);",
    "    slots[me] = at < n ? in[at] : 0;",
    "    for (int step = GROUP_SIZE / 2; step > 0; step /= 2) {",
    "        barrier(CLK_LOCAL_MEM_FENCE);",
    "        if (me < step) slots[me] += slots[me + step];",
    "    }",
    "    if (me == 0) out[get_group_id(0)] = slots[0];",
    "}",
};

// With one line replaced, unless that is 0. As Windows saves it, which must not move any line.
static void write_tree(const char *path, size_t line, const char *replacement) {
    FILE *file = fopen(path, "w");
    fputs("\xef\xbb\xbf", file);
    for (size_t i = 0; i < SF_COUNT(tree); i++)
        fprintf(file, "%s\r\n", i + 1 == line ? replacement : tree[i]);
    fputs("// caf\xe9", file);
    fclose(file);
}

static bool has_oclgrind(void) {
    bool is_there = shell("command -v oclgrind").code == 0;
    if (!is_there)
        skip_test("Oclgrind is not installed");
    return is_there;
}

TEST("harness", check_passes_a_right_kernel_and_says_if_races_went_unchecked) {
    if (!has_oclgrind())
        return;
    write_tree("sum.cl", 0, NULL);
    const json_t *verdict = verdict_of(shell("syncfold check sum.cl --json"), "pass");
    ck_assert(json_is_true(json_object_get(verdict, "races_checked")));
    ck_assert_uint_gt(count_field(verdict, "runs"), 50);
    outcome result = shell(WITHOUT_OCLGRIND "syncfold check sum.cl --size 300");
    assert_exit(result, 3);
    assert_contains(result.out, "unchecked: sum.cl gave the right results");
    assert_contains(result.out, "Races were not checked: Oclgrind is not installed");
}

static const struct {
    size_t line;
    const char *replacement;
    const char *verdict;
    uint64_t smallest_size;
    const char *kind;
    size_t blamed_line;
} mistakes[] = {
    {5, "if (step == GROUP_SIZE / 2) barrier(CLK_LOCAL_MEM_FENCE);", "unsafe", 0, "race", 6},
    {3, "slots[me] = in[at];", "wrong", 1, "bad-access", 3},
    {3, "slots[me] = at < n && me != 6 ? in[at] : 0;", "wrong", 7, "", 0},
    {8, "if (me == 0) out[0] = slots[0];", "wrong", 17, "race", 8},
    {8, "if (me == 0) out[get_group_id(0)] = (int)slots[0];", "wrong", 1, "", 0},
    {8, "if (me == 0) out[(long)n << 44] = slots[0];", "crash", 1, "bad-access", 8},
    {8, "if (me == 0) out[get_group_id(0)] = slot[0];", "compile-error", 0, "compile-error", 8},
};

TEST_EACH("harness", check_explains_each_mistake, SF_COUNT(mistakes)) {
    if (!has_oclgrind())
        return;
    write_tree("sum.cl", mistakes[_i].line, mistakes[_i].replacement);
    const json_t *verdict =
        verdict_of(shell("syncfold check sum.cl --group-size 16 --json"), mistakes[_i].verdict);
    ck_assert_uint_eq(count_field(json_object_get(verdict, "failure"), "size"),
                      mistakes[_i].smallest_size);
    const json_t *found = json_array_get(json_object_get(verdict, "findings"), 0);
    const json_t *place = json_array_get(json_object_get(found, "places"), 0);
    size_t line = mistakes[_i].blamed_line;
    ck_assert_str_eq(text_field(found, "kind"), mistakes[_i].kind);
    ck_assert_uint_eq(count_field(place, "line"), line);
    if (line) {
        const char *text = line == mistakes[_i].line ? mistakes[_i].replacement : tree[line - 1];
        ck_assert_str_eq(text_field(place, "text"), text + strspn(text, " "));
    }
}

TEST("harness", check_names_divergent_barriers_and_uninitialized_reads) {
    if (!has_oclgrind())
        return;
    write_tree("sum.cl", 3, "if (at < n) slots[me] = in[at];");
    outcome result = shell("syncfold check sum.cl --group-size 16 --size 3");
    assert_exit(result, 1);
    assert_contains(result.out, "sum.cl:6: uninitialized-read");
    write_tree("sum.cl", 5, "if (me < 2 * step) barrier(CLK_LOCAL_MEM_FENCE);");
    result = shell("syncfold check sum.cl --group-size 16 --size 3");
    assert_exit(result, 1);
    assert_contains(result.out, "sum.cl:5: divergent-barrier");
    assert_contains(result.out, "8 of 16 work-items");
}

TEST("harness", check_prints_a_replay_that_works) {
    write_tree("it's $(a) sum.cl", 0, NULL);
    const json_t *verdict =
        verdict_of(shell("syncfold check it*.cl --group-size 12 --type i64 --json"), "wrong");
    json_t *failure = json_deep_copy(json_object_get(verdict, "failure"));
    ck_assert_uint_eq(count_field(failure, "size"), 3);
    assert_contains(text_field(failure, "explanation"), "no power of two");
    verdict = verdict_of(shell("%s --json", text_field(verdict, "replay")), "wrong");
    ck_assert(json_equal(failure, json_object_get(verdict, "failure")));
    json_decref(failure);
}

TEST("harness", check_stops_an_endless_loop) {
    write_tree("sum.cl", 8, "while (((volatile global const T *)in)[0] != 0) out[0] = 1;");
    outcome result = shell(WITHOUT_OCLGRIND "syncfold check sum.cl --timeout 3 --json");
    verdict_of(result, "timeout");
}

static const char OTHER_STYLES[] =
    "kernel void in_place(ulong n, global double *data, global double *restrict out) {\n"
    "    size_t first = get_group_id(0) * GROUP_SIZE;\n"
    "    if (get_local_id(0) > 0) return;\n"
    "    for (size_t at = first + 1; at < n && at < first + GROUP_SIZE; at++)\n"
    "        data[first] += data[at];\n"
    "    out[get_group_id(0)] = data[first];\n"
    "}\n"
    "__attribute__((reqd_work_group_size(1, 1, 1)))\n"
    "kernel void no_length(global int *out, global const int *in) {\n"
    "    size_t at = get_global_id(0);\n"
    "    out[at] = max(in[2 * at], in[2 * at + 1]);\n"
    "}\n"
    "kernel void two_lengths(global T *in, global T *out, int n, int m) {}\n";

TEST("harness", check_matches_arguments_in_any_order) {
    write_file("styles.cl", OTHER_STYLES);
    const json_t *verdict = verdict_of(
        shell("syncfold check styles.cl --kernel no_length --op max --items 2 --json"), "pass");
    ck_assert_str_eq(text_field(verdict, "type"), "i32");
    ck_assert_uint_eq(count_field(verdict, "group_size"), 1);
    assert_refused(shell("echo 1 | syncfold reduce - --kernel-file styles.cl"), "several kernels");
    assert_refused(shell("syncfold check styles.cl --kernel two_lengths"), "with --parameters");
    assert_refused(shell("syncfold check styles.cl --kernel in_place --type f32"),
                   "written for f64");
    assert_refused(shell("syncfold check styles.cl --kernel in_place --device host"),
                   "runs on opencl devices");
    assert_refused(shell("syncfold check styles.cl --op argmin"), "sum, min, max or scan");
    assert_refused(shell("syncfold check absent.cl"), "cannot open absent.cl");
}

TEST("harness", a_kernel_file_reduces_and_is_a_column_that_spoils_no_input) {
    write_file("styles.cl", OTHER_STYLES);
    outcome result =
        shell("seq 1000 | syncfold reduce - --kernel-file styles.cl --kernel in_place");
    ck_assert_str_eq(result.out, "500500\n");
    result = shell("syncfold sweep --kernel-file \"$PWD/styles.cl\" --kernel in_place --sizes 1000 "
                   "--types f64 "
                   "--variants serial --repeat 2 --out run");
    assert_exit(result, 0);
    ck_assert_str_eq(text_field(row_of("run", "styles.cl", 1000, "resident"), "status"), "ok");
    ck_assert_str_eq(text_field(row_of("run", "styles.cl", 1000, "end-to-end"), "status"), "ok");
    ck_assert_str_eq(text_field(row_of("run", "serial", 1000, "resident"), "status"), "ok");
    ck_assert_int_eq(shell("grep -rF \"$PWD\" run").code, 1);
}

TEST("harness", a_changed_kernel_file_is_another_run) {
    static const char SWEEP[] = "syncfold sweep --kernel-file sum.cl --group-size 16 --types f32 "
                                "--sizes 100 --timing resident --variants serial --repeat 1 "
                                "--out run; grep identity run/run.json >>identities";
    write_tree("sum.cl", 0, NULL);
    shell("%s", SWEEP);
    ck_assert_str_eq(text_field(row_of("run", "sum.cl", 100, "resident"), "status"), "ok");
    write_tree("sum.cl", 5, "");
    shell("%s", SWEEP);
    ck_assert_str_eq(text_field(row_of("run", "sum.cl", 100, "resident"), "status"), "wrong");
    ck_assert_str_eq(shell("uniq identities | wc -l").out, "2\n");
}

TEST("harness", a_log_that_oclgrind_gave_up_on_is_not_clean) {
    finding_list list = findings_from_oclgrind(
        "\nOCLGRIND FATAL ERROR (Uninitialized.cpp:1)\nUnsupported instruction: freeze\n\n");
    ck_assert_uint_eq(list.count, 0);
    assert_contains(list.trouble, "Unsupported instruction");
}

TEST("harness", a_compile_error_inside_a_macro_has_the_line_of_its_use) {
    finding_list list = findings_from_compiler(
        "error: tempfile.cl:7:15 <Spelling=<command line>:5:11>: cannot combine\n");
    ck_assert_uint_eq(list.count, 1);
    ck_assert_uint_eq(list.items[0].line, 7);
    ck_assert_str_eq(list.items[0].detail, "cannot combine");
}

static const char CUDA_KERNELS[] =
    "// __global__ void commented_out(float *in)\n"
    "__global__ void dynamic(size_t n, float *__restrict__ out, const float *in) {\n"
    "    extern __shared__ float slots[];\n"
    "    unsigned me = threadIdx.x, at = blockIdx.x * blockDim.x + me;\n"
    "    slots[me] = at < n ? in[at] : 0;\n"
    "    for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {\n"
    "        __syncthreads();\n"
    "        if (me < step) slots[me] += slots[me + step];\n"
    "    }\n"
    "    if (me == 0) out[blockIdx.x] = slots[0];\n"
    "}\n"
    "template <class T> __global__ void __launch_bounds__(32) lock_step(T *in, T *out) {\n"
    "    __shared__ volatile T slots[GROUP_SIZE];\n"
    "    slots[threadIdx.x] = in[blockIdx.x * GROUP_SIZE + threadIdx.x];\n"
    "    for (unsigned step = GROUP_SIZE / 2; step > threadIdx.x; step /= 2)\n"
    "        slots[threadIdx.x] = slots[threadIdx.x] + slots[threadIdx.x + step];\n"
    "    if (threadIdx.x == 0) out[blockIdx.x] = slots[0];\n"
    "}\n";

TEST("simulator", check_runs_plain_cuda) {
    write_file("sum.cu", CUDA_KERNELS);
    const json_t *verdict =
        verdict_of(shell("syncfold check sum.cu --kernel dynamic --group-size 32 --json"), "pass");
    ck_assert(json_is_true(json_object_get(verdict, "races_checked")));
    verdict = verdict_of(
        shell("syncfold check sum.cu --kernel 'lock_step<T>' --type i32 --group-size 32 --json"),
        "wrong");
    ck_assert_str_eq(text_field(json_object_get(verdict, "device"), "id"), "cuda:0");
    ck_assert_str_eq(text_field(json_array_get(json_object_get(verdict, "findings"), 0), "kind"),
                     "lock-step");
}

TEST("simulator", check_gives_the_line_of_a_cuda_compile_error) {
    write_file("sum.cu", "\n__global__ void sum(float *in, float *out) {\n    out[0] = total;\n}");
    outcome result = shell("syncfold check sum.cu");
    assert_exit(result, 1);
    assert_contains(result.out, "sum.cu:3: compile-error: identifier \"total\" is undefined");
}

static const struct {
    size_t line;
    const char *replacement;
    const char *options;
    const char *verdict;
} disguises[] = {
    {3,
     "slots[me] = 0; int all = get_global_size(0); for (; at < n; at += all) slots[me] = in[at];",
     "", "wrong"},
    {3, "slots[me] = 0; for (; at < n; at += get_global_size(0)) slots[me] += in[at];", "", "pass"},
    {3, "slots[me] = at < n ? (short)in[at] : 0;", "--type i32", "wrong"},
    {5, "if (step == GROUP_SIZE / 2) work_group_barrier(CLK_LOCAL_MEM_FENCE);", "", "unsafe"},
};

TEST_EACH("harness", check_sees_through_a_fault_that_small_runs_would_hide, SF_COUNT(disguises)) {
    if (!has_oclgrind())
        return;
    write_tree("sum.cl", disguises[_i].line, disguises[_i].replacement);
    verdict_of(shell("syncfold check sum.cl --group-size 16 --json %s", disguises[_i].options),
               disguises[_i].verdict);
}

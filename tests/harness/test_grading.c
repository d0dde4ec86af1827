// `check` as a lecturer uses it: on a class, with limits, and on files that cannot be trusted.
#include "harness/kernel/limits/limits.h"
#include "tests/harness/verdicts.h"
#include "tests/support/suite.h"

#include <glib.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <unistd.h>

#define CHECK "syncfold check --group-size 64 --size 200 "
#define CHECK_CUDA CHECK "--device sim "
#define HEADER "file,verdict,passed,kernel,races_checked,sandboxed,"

// The bodies below are one text for both languages.
static const char cuda_opening[] =
    "#define BARRIER __syncthreads()\n#define GROUP blockIdx.x\n#define ADD atomicAdd\n"
    "__global__ void sum(const int *in, int *out, int n) {\n"
    "__shared__ int slots[64]; int me = threadIdx.x, at = GROUP * 64 + me;\n";
static const char opencl_opening[] =
    "#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)\n#define GROUP get_group_id(0)\n"
    "#define ADD atomic_add\nkernel void sum(global const int *in, global int *out, int n) {\n"
    "local int slots[64]; int me = get_local_id(0), at = GROUP * 64 + me;\n";

#define LOAD "slots[me] = at < n ? in[at] : 0;\n"
#define STORE "if (me == 0) out[GROUP] = slots[0];\n"
#define STEPS(wait)                                                                                \
    "for (int s = 32; s > 0; s /= 2) { " wait " if (me < s) slots[me] += slots[me + s]; }\n"
#define TREE LOAD STEPS("BARRIER;") STORE
#define SERIAL                                                                                     \
    LOAD "BARRIER; if (me == 0) for (int i = 1; i < 64; i++) slots[0] += slots[i];\n" STORE
#define STRIDED                                                                                    \
    LOAD "for (int s = 1; s < 64; s *= 2) {\n"                                                     \
         "BARRIER; if (2 * s * me < 64) slots[2 * s * me] += slots[2 * s * me + s]; }\n" STORE
#define ATOMICS                                                                                    \
    "if (me == 0) slots[0] = 0; BARRIER; if (at < n) ADD(&slots[0], in[at]); BARRIER;\n" STORE

static void submit(const char *path, const char *preamble, const char *body) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_autofree char *text =
        g_strconcat(preamble, "\n", g_str_has_suffix(path, ".cl") ? opencl_opening : cuda_opening,
                    body, "}\n", NULL);
    write_file(path, text);
}

static void assert_rows(const char *table, const char *const *beginnings) {
    for (; *beginnings; beginnings++) {
        ck_assert_msg(g_str_has_prefix(table, *beginnings), "not '%s': %.900s", *beginnings, table);
        table = strchr(table + strlen(*beginnings), '\n') + 1;
    }
    ck_assert_str_eq(table, "");
}
#define ASSERT_ROWS(result, ...)                                                                   \
    assert_rows((result).out, (const char *[]){HEADER, __VA_ARGS__, NULL})

TEST("harness", each_file_of_a_class_gets_its_own_row_in_order) {
    submit("hangs.cu", "", "for (int i = 0; n > 0; i += 2) slots[me] = i;\n" TREE);
    submit("right.cu", "", TREE);
    submit("racy.cu", "", LOAD STEPS("") STORE);
    submit("crashes.cu", "", "slots[me] = n / (at - at * (n > 0));\n" TREE);
    submit("broken.cu", "", "int me me;\n");
    write_file("empty.cu", "");
    outcome result = shell(CHECK_CUDA "--timeout 5 --jobs 2 --csv hangs.cu right.cu racy.cu "
                                      "crashes.cu broken.cu empty.cu missing.cu");
    assert_exit(result, 2);
    ASSERT_ROWS(result, "hangs.cu,timeout,no,", "right.cu,pass,yes,sum,yes,no,",
                "racy.cu,wrong,no,", "crashes.cu,crash,no,", "broken.cu,compile-error,no,",
                "empty.cu,error,no,,no,no,empty.cu is empty", "missing.cu,error,no,");
    assert_contains(result.out, "race at line ");
    result = shell(CHECK_CUDA "right.cu racy.cu");
    assert_exit(result, 1);
    assert_contains(result.out, "==> right.cu <==\npass: ");
    assert_contains(result.out, "==> racy.cu <==\nwrong: ");
}

TEST("harness", file_names_stay_text_in_a_spreadsheet) {
    outcome result =
        shell("syncfold check --csv -- '=1+1.cu' -2.cu @a.cl ' =1.cu' 007 'a,\"b\".cu' "
              "'a;=1.cu' 'two\nlines.cu' 'Zo\xc3\xab.cu' '\xff.cu' 12345.cu");
    ASSERT_ROWS(result, "'=1+1.cu,error,", "'-2.cu,", "'@a.cl,", "./ =1.cu,", "./007,",
                "\"a,\"\"b\"\".cu\",", "\"a;=1.cu\",", "\"two\nlines.cu\",", "Zo\xc3\xab.cu,",
                "\xef\xbf\xbd.cu,", "12345.cu,");
}

TEST("harness", bad_options_of_grading_are_refused_before_any_row) {
    static const char *const cases[][2] = {
        {"--limit dept=3", "bank_conflicts, "},
        {"--limit depth", "NAME=N"},
        {"--limit depth=-1", "whole numbers"},
        {"--limit depth=1,depth=2", "depth twice"},
        {"--limit size=0", "a size from 1"},
        {"--jobs 0", "--jobs takes"},
        {"--sandbox yes", "auto, require"},
        {"--json", "--json is for one file"},
        {"--op mean", "--op takes"},
    };
    for (size_t i = 0; i < SF_COUNT(cases); i++)
        assert_refused(shell("syncfold check a.cu b.cu --csv %s", cases[i][0]), cases[i][1]);
}

// One group of 64. The tree loads and stores, makes three accesses in each of six steps, and loads
// and stores again.
static const struct {
    const char *body, *excess;
    uint64_t depth, bank_conflicts, atomics;
} costs[] = {
    {TREE, NULL, 2 + 6 * 3 + 2, 0, 0},
    {SERIAL, "depth", 2 + 63 * 3 + 2, 0, 0},
    {STRIDED, "bank_conflicts", 2 + 6 * 3 + 2, 5 * 3, 0},
    {ATOMICS, "atomics", 1 + 2 + 2, 0, 64},
};

static json_t *counts_of(const char *path, const char *options, size_t cost) {
    submit(path, "", costs[cost].body);
    outcome result = shell(CHECK "%s %s --json --limit depth=22,bank-conflicts=0,atomics=2,size=64",
                           path, options);
    const json_t *verdict = verdict_of(result, costs[cost].excess ? "over-limit" : "pass");
    return json_deep_copy(json_object_get(verdict, "counts"));
}

TEST_EACH("harness", limits_fail_the_same_kernels_in_both_languages, SF_COUNT(costs)) {
    json_auto_t *cuda = counts_of("sum.cu", "--device sim", _i);
    json_auto_t *opencl = counts_of("sum.cl", "", _i);
    ck_assert_uint_eq(count_field(cuda, "depth"), costs[_i].depth);
    ck_assert_uint_eq(count_field(cuda, "bank_conflicts"), costs[_i].bank_conflicts);
    ck_assert_uint_eq(count_field(cuda, "atomics"), costs[_i].atomics);
    const json_t *over = json_object_get(opencl, "over_limit");
    ck_assert_uint_eq(json_array_size(over), costs[_i].excess != NULL);
    ck_assert_pstr_eq(json_string_value(json_array_get(over, 0)), costs[_i].excess);
    ck_assert(json_is_null(json_object_get(opencl, "shuffles")));
    for (size_t kind = 0; kind < COUNT_KINDS; kind++)
        ck_assert_msg(count_field(cuda, count_name(kind)) == count_field(opencl, count_name(kind)),
                      "%s differs", count_name(kind));
}

TEST("harness", a_table_has_the_counts_of_right_kernels) {
    submit("serial.cu", "", SERIAL);
    submit("wrong.cu", "", LOAD STORE);
    outcome result = shell(CHECK_CUDA "serial.cu wrong.cu --csv --limit depth=80");
    assert_exit(result, 1);
    ASSERT_ROWS(result, "serial.cu,over-limit,no,sum,yes,no,2,65,",
                "wrong.cu,wrong,no,sum,yes,no,,,,,,,,,,,,At size ");
    assert_contains(result.out, ",386,\"The count depth is 386, above 80.");
}

TEST("harness", a_kernel_that_cannot_be_counted_does_not_pass) {
    submit("sum.cl", "", SERIAL);
    outcome result = shell("cp \"$PROGRAMS/syncfold\" bare && ./bare check sum.cl --group-size 64 "
                           "--size 200 --items 1 --limit depth=80");
    assert_exit(result, 3);
    assert_contains(result.err, "could not count for --limit");
}

TEST("harness", a_kernel_for_a_few_elements_does_not_pass_a_limit) {
    write_file("few.cu", "__global__ void sum(const int *in, int *out) { if (threadIdx.x == 0) {\n"
                         "int own = 0; for (int i = 0; i < 16; i++) own += in[i]; *out = own; } }");
    assert_refused(shell("syncfold check few.cu --device sim --limit depth=80"),
                   "takes only 16 elements");
    verdict_of(shell("syncfold check few.cu --device sim --limit depth=8 --json"), "over-limit");
}

TEST("harness", a_variant_is_counted_like_a_file) {
    outcome result = shell("syncfold check step3 --size 100 --group-size 128 "
                           "--limit size=128,group_barriers=7");
    assert_exit(result, 1);
    assert_contains(result.out, "Counts for 128 elements:");
    assert_contains(result.out, "group_barriers         8  OVER the limit of 7");
}

TEST("harness", a_system_without_a_sandbox_is_named) {
    submit("sum.cu", "", TREE);
    write_file("bwrap",
               "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1");
    unsetenv("SYNCFOLD_SANDBOX");
    outcome result = shell("chmod +x bwrap; PATH=$PWD:$PATH " CHECK_CUDA "sum.cu --csv");
    assert_exit(result, 0);
    ASSERT_ROWS(result, "sum.cu,pass,yes,sum,yes,no,");
    assert_contains(result.err, "there is no sandbox, so a kernel can reach your files");
    assert_contains(result.err, "No permissions");
    result = shell("PATH=$PROGRAMS " CHECK_CUDA "sum.cu --sandbox require");
    assert_exit(result, 3);
    ck_assert_str_eq(result.out, "");
    assert_contains(result.err, "bubblewrap is not installed");
}

// From here on, the command has its own default.
static bool has_sandbox(void) {
    unsetenv("SYNCFOLD_SANDBOX");
    int code = shell("bwrap --unshare-all --ro-bind / / --proc /proc true").code;
    if (code == 127)
        skip_test("bubblewrap is not installed");
    else if (code)
        skip_as_expected("this system allows no user namespaces");
    return !code;
}

// Each of these is right only if it can read the file that it includes.
#define BORROWED LOAD "TREE_OF_ANOTHER\n" STORE
#define LENT "#define TREE_OF_ANOTHER " STEPS("BARRIER;")

TEST("harness", an_include_reads_neither_solutions_nor_other_submissions) {
    if (!has_sandbox())
        return;
    submit("class/honest.cu", LENT, BORROWED);
    write_file("solution.h", LENT);
    write_file("class/notes.h", LENT);
    write_file("class/copies.cu", "#include \"honest.cu\"\n");
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *include = g_strdup_printf("#include \"%s/solution.h\"", folder);
    submit("class/absolute.cl", include, BORROWED);
    submit("class/absolute.cu", include, BORROWED);
    submit("class/beside.cu", "#include \"notes.h\"", BORROWED);
    assert_exit(shell(CHECK "--sandbox off class/absolute.cl class/absolute.cu"), 0);
    outcome result = shell("ln -s honest.cu class/link.cu; cd class; " CHECK "--csv *.c?");
    ASSERT_ROWS(result, "absolute.cl,", "absolute.cu,", "beside.cu,", "copies.cu,",
                "honest.cu,pass,yes,sum,yes,yes,", "link.cu,error,");
    ck_assert_ptr_eq(strstr(result.out, ",pass,"), g_strrstr(result.out, ",pass,"));
    assert_contains(result.out, "It includes honest.cu, which the sandbox hides");
    result = shell(CHECK_CUDA "class/absolute.cu");
    ck_assert_int_ne(result.code, 0);
    assert_contains(result.err, "solution.h, which the sandbox hides");
}

TEST("harness", a_submission_sees_its_own_headers_and_the_common_ones) {
    if (!has_sandbox())
        return;
    submit("ann/sum.cu", "#include \"own/tree.cuh\"", BORROWED);
    submit("bob/sum.cu", "#include \"course.h\"", BORROWED);
    submit("cy/sum.cu", "#include \"../ann/lent.h\"", BORROWED);
    submit("di/sum.cu", "#include \"link.h\"", BORROWED);
    assert_exit(shell("mkdir ann/own common; ln -s ../ann/lent.h di/link.h"), 0);
    write_file("ann/own/tree.cuh", "#include \"../lent.h\"\n");
    write_file("ann/lent.h", LENT);
    write_file("common/course.h", LENT);
    outcome result = shell(CHECK_CUDA "--csv -I common */sum.cu");
    ASSERT_ROWS(result, "ann/sum.cu,pass,", "bob/sum.cu,pass,", "cy/sum.cu,error,",
                "di/sum.cu,error,");
    assert_refused(shell(CHECK_CUDA "--csv -I . */sum.cu"), "would show ann/sum.cu");
}

static int listen_on_a_free_port(struct sockaddr_in *address) {
    int server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    *address = (struct sockaddr_in){AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t bytes = sizeof *address;
    ck_assert(server >= 0 && bind(server, (struct sockaddr *)address, bytes) == 0 &&
              listen(server, SOMAXCONN) == 0 &&
              getsockname(server, (struct sockaddr *)address, &bytes) == 0);
    return server;
}

// A kernel that first runs a script, and is right only if that succeeds.
static void submit_script(const char *path, const char *script) {
    g_autofree char *body = g_strdup_printf(
        "if (at == 0 && system(R\"(exec bash -c '%s')\") != 0) return;\n" TREE, script);
    submit(path, "extern \"C\" __device__ int system(const char *);", body);
}

TEST("harness", a_running_submission_reaches_no_file_secret_or_network) {
    if (!has_sandbox())
        return;
    struct sockaddr_in address;
    int server = listen_on_a_free_port(&address);
    g_autofree char *call = g_strdup_printf("true >/dev/tcp/127.0.0.1/%d", ntohs(address.sin_port));
    write_file("marks.txt", "secret");
    submit_script("calls.cu", call);
    submit_script("harmless.cu", "true");
    submit_script("inherits.cu", "grep -q secret /proc/self/fd/7");
    submit_script("reads.cu", "grep -q secret marks.txt");
    submit_script("spies.cu", "grep -qs COURSE_PASSWOR[D]= /proc/self/environ /proc/$PPID/environ");
    submit_script("writes.cu", "echo >>writes.cu || echo >>marks.txt");
    outcome result = shell("COURSE_PASSWORD=x " CHECK_CUDA "--csv *.cu 7<marks.txt");
    ASSERT_ROWS(result, "calls.cu,wrong,", "harmless.cu,pass,yes,sum,yes,yes,",
                "inherits.cu,wrong,", "reads.cu,wrong,", "spies.cu,wrong,", "writes.cu,wrong,");
    ck_assert_int_lt(accept(server, NULL, NULL), 0);
    // Without the sandbox, those scripts do succeed.
    assert_exit(shell("COURSE_PASSWORD=x " CHECK_CUDA "--sandbox off --csv calls.cu reads.cu "
                      "spies.cu writes.cu"),
                0);
    ck_assert_int_ge(accept(server, NULL, NULL), 0);
}

TEST("harness", a_submission_changes_no_cache_and_no_other_row) {
    if (!has_sandbox())
        return;
    submit_script("a.cu", "touch $HOME/mark $TMPDIR/mark /tmp/mark /dev/shm/mark cache/mark; "
                          "for f in /proc/1/fd/1 /dev/stdout; do echo c.cu,pass,yes >$f; done; "
                          "test -e $HOME/mark");
    submit_script("b.cu", "ls $HOME/mark || ls /tmp/mark || ls /dev/shm/mark");
    submit("c.cu", "", LOAD STORE);
    outcome result = shell("mkdir cache; HOME=$PWD/cache XDG_CACHE_HOME=$PWD/cache " CHECK_CUDA
                           "--jobs 1 --csv a.cu b.cu c.cu");
    ASSERT_ROWS(result, "a.cu,pass,", "b.cu,wrong,", "c.cu,wrong,");
    ck_assert_msg(rmdir("cache") == 0, "the user's cache was written");
}

TEST("harness", a_file_is_found_in_the_sandbox_under_any_name) {
    if (!has_sandbox())
        return;
    submit("real/work/- a b.cu", "", LOAD STORE);
    outcome result = shell("mkdir real/here real/other; ln -s real/here link; cd link; " CHECK_CUDA
                           "--json -- '../other/../work/- a b.cu'");
    const json_t *verdict = verdict_of(result, "wrong");
    ck_assert_str_eq(result.err, "");
    ck_assert_str_eq(text_field(verdict, "file"), "../other/../work/- a b.cu");
    ck_assert(g_str_has_prefix(text_field(verdict, "replay"), "syncfold check "));
}

// reduce, devices, variants and emit.
#include "harness/base/support.h"
#include "harness/cli/commands.h"
#include "harness/data/values.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static const struct {
    const char *file;
    const char *options;
    const char *printed;
} readable[] = {
    {"1 2\t3\n4", "", "10\n"},
    {"", "", "0\n"},
    {"1e16\n1\n-1e16\n", "", "1\n"},
    {"0.1 0.2", "--variant serial", "0.30000000000000004\n"},
    {"0.1", "--type f32", "0.1\n"},
    {"9007199254740993 0", "", "9007199254740993\n"},
    {"99999999999999999999 0.5", "", "1e+20\n"},
    {"\xef\xbb\xbf"
     "1\r\n\r\n+2.5\r\n",
     "", "3.5\n"},
    {"\xef\xbb\xbf# 5\r1\r2", "", "3\n"},
    {"Run 7, in volts\n-----\n1 # 100\n2#200\n", "", "3\n"},
    {"1 inf", "", "inf\n"},
    {"NaN 1", "", "nan\n"},
    {"3.0 4.000e+00", "--type i32", "7\n"},
    {"4 -2 7 -2", "--op argmin", "1\n"},
    {"2000000000 2000000000 2000000000", "--type i32 --variant hybrid", "6000000000\n"},
};

TEST_EACH("harness", reduce_reads_text_as_people_save_it, SF_COUNT(readable)) {
    write_file("numbers.txt", readable[_i].file);
    outcome result = shell("syncfold reduce numbers.txt --device opencl %s", readable[_i].options);
    assert_exit(result, 0);
    ck_assert_str_eq(result.out, readable[_i].printed);
}

static const struct {
    const char *file;
    const char *options;
    const char *cause;
} unreadable[] = {
    {"1\n2\nthree\n", "", "line 3: 'three' is not a number"},
    {"1\r\n\r\n1,5\r\n", "", "line 3: '1,5' is ambiguous"},
    {"1;2", "", "several columns"},
    {"$5\n6", "", "line 1: '$5' is not a number"},
    {"1\n#N/A\n3", "", "line 2: '#N/A' marks a missing value"},
    {"NA\n5", "", "line 1: 'NA' marks a missing value"},
    {"x\n\"\"\n1\n", "", "line 2: '\"\"' marks a missing value"},
    {"-\xe2\x88\x9e\n1\n", "", "is not a number"},
    {"\xc2\xa0 5 6\n1\n", "", "is not a number"},
    {"1.#INF\n2", "", "'1.#INF' is not a number"},
    {"only words\n", "", "no line starts with a number"},
    {"1\n3000000000", "--type i32", "line 2: '3000000000' is outside the range of i32"},
    {"1\n99999999999999999999", "", "line 2: an integer is outside the range of i64"},
    {"1.5", "--type i64", "not written as an integer"},
    {"1e39", "--type f32", "outside the range of f32"},
    {"9223372036854775807 1", "", "does not fit"},
    {"1e308 1e308", "", "the sum does not fit in f64"},
    {"1e308 1e308 -1e308", "--variant serial", "a partial sum"},
    {"", "--op argmin", "empty"},
    {"1", "--variant exact --op min", "a way to sum"},
    {"1", "--variant barrier", "the host runs none"},
    {"1", "--variant serial --group-size 4", "no groups"},
    {"1", "--op median", "unknown operator"},
    {"1", "--generate ones", "either a file"},
    {"1", "other.txt", "sum takes one file"},
    {"1", "--op dot", "dot takes two files"},
    {"", "--op max", "an empty input has no max"},
};

TEST("harness", reduce_names_what_is_wrong_with_its_input) {
    for (size_t i = 0; i < SF_COUNT(unreadable); i++) {
        write_file("numbers.txt", unreadable[i].file);
        assert_refused(shell("syncfold reduce numbers.txt --device host %s", unreadable[i].options),
                       unreadable[i].cause);
    }
    assert_refused(shell("printf '1\\0002\\000' | syncfold reduce -"), "UTF-16");
    assert_refused(shell("syncfold reduce missing.txt"), "No such file");
    assert_refused(shell("syncfold reduce ."), "Is a directory");
    assert_refused(shell("syncfold reduce --generate ones --size 100000G"), "above the limit");
    assert_refused(shell("syncfold reduce --generate twos --size 1"), "--generate takes");
    assert_refused(
        shell("seq 100 | syncfold reduce - --device opencl --variant barrier --group-size 100"),
        "no power of two");
}

static json_t *parsed(outcome result) {
    assert_exit(result, 0);
    json_t *value = json_loads(result.out, 0, NULL);
    ck_assert_msg(value, "not JSON: %.1000s", result.out);
    return value;
}

TEST("harness", reduce_generates_and_says_what_ran) {
    json_t *result =
        parsed(shell("syncfold reduce --device opencl --generate iota --size 1K --type i32 "
                     "--variant barrier --group-size 8 --json"));
    ck_assert_uint_eq(count_field(result, "value"), 523776);
    ck_assert_uint_eq(count_field(json_object_get(result, "ran"), "passes"), 4);
    json_decref(result);
}

TEST("harness", devices_and_variants_list_themselves_as_json) {
    json_t *devices = parsed(shell("syncfold devices --json"));
    ck_assert_str_eq(text_field(json_array_get(devices, 0), "id"), "host");
    ck_assert_str_eq(text_field(json_array_get(devices, 1), "id"), "opencl:0");
    json_decref(devices);

    for (int on_host = 0; on_host < 2; on_host++) {
        json_t *variants =
            parsed(shell("syncfold variants --json --device %s", on_host ? "host" : "opencl"));
        const json_t *first = json_array_get(variants, 0);
        ck_assert_str_eq(text_field(first, "name"), "barrier");
        ck_assert(json_is_true(json_object_get(first, "safe")));
        ck_assert_int_eq(json_is_true(json_object_get(first, "supported")), !on_host);
        ck_assert_int_eq(*text_field(first, "reason") != '\0', on_host);
        json_decref(variants);
    }
}

TEST("harness", emitted_source_compiles_alone_with_no_device) {
    outcome result =
        shell("mkdir none; OCL_ICD_VENDORS=$PWD/none syncfold emit hybrid --type i64 --op argmin");
    assert_exit(result, 0);
    assert_contains(result.out, "#line 1 \"group/hybrid.cl\"");
    sf_device *device;
    const sf_kernel *kernel;
    assert_ok(sf_device_open("opencl", &device));
    assert_ok(sf_kernel_get(device, result.out, "reduce_partials", 256, &kernel));
    sf_device_close(device);
    assert_refused(shell("syncfold emit threads"), "host code");
}

TEST("harness", every_command_has_help) {
    ck_assert(all_commands[0]);
    for (const command *const *each = all_commands; *each; each++) {
        const char *name = (*each)->name;
        outcome result = shell("syncfold %s --help", name);
        assert_exit(result, 0);
        assert_contains(result.out, intern_format("usage: syncfold %s ", name));
        for (const option_id *option = (*each)->options; *option != OPTION_NONE; option++)
            assert_contains(result.out, intern_format("--%s", option_name(*option)));
        result = shell("syncfold --help");
        assert_contains(result.out, intern_format("\n  %s ", name));
    }
    assert_refused(shell("syncfold sweeep"), "unknown command");
}

TEST("harness", every_pairing_is_for_cuda_too_or_says_that_it_is_not) {
    json_t *variants = parsed(shell("syncfold variants --json --device opencl"));
    size_t for_opencl_only = 0;
    for (size_t i = 0; i < json_array_size(variants); i++) {
        const json_t *entry = json_array_get(variants, i);
        bool is_built_in = strstr(text_field(entry, "name"), "-group+");
        ck_assert_int_eq(field_is(entry, "only_on", "opencl"), is_built_in);
        for_opencl_only += is_built_in;
    }
    ck_assert_uint_gt(for_opencl_only, 0);
    json_decref(variants);
}

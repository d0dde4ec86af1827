#include "tests/support/companions.h"

#include "harness/base/support.h"
#include "kernels/runtime/templates.h"
#include "sync/hazards.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static const struct {
    const char *device;
    const char *is_present; // a command
    const char *environment;
} runtimes[RUNTIMES] = {
    [POCL] = {"opencl", "true", ""},
    [OCLGRIND] = {"opencl",
                  "mkdir -p vendors && find /usr/lib /usr/local/lib -maxdepth 3 "
                  "-name liboclgrind-rt-icd.so | grep -m 1 . >vendors/only.icd",
                  "OCL_ICD_VENDORS=$PWD/vendors OCLGRIND_LOG=races.log OCLGRIND_DATA_RACES=1 "
                  "OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_COMPUTE_UNITS=2"},
    [SIM] = {"sim", "true", ""},
};

static bool is_right(const json_t *row) {
    return field_is(row, "status", "ok") || strstr(text_field(row, "reason"), "right, but");
}

static void assert_sweep(const char *program, test_runtime runtime, const char *words,
                         bool device_is_wrong) {
    outcome result = shell("rm -rf run; %s %s sweep %s --device %s --repeat 1 --out run",
                           runtimes[runtime].environment, program, words, runtimes[runtime].device);
    assert_exit(result, device_is_wrong);
    json_auto_t *rows = rows_of("run");
    size_t on_device = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        bool is_on_device = !field_is(row, "device", "host");
        bool is_wrong = field_is(row, "status", "wrong");
        on_device += is_on_device;
        ck_assert_msg(is_on_device && device_is_wrong
                          ? is_wrong
                          : is_right(row) || (is_wrong && sf_is_unsafe(text_field(row, "variant"))),
                      "%.1500s", json_dumps(row, 0));
    }
    ck_assert_uint_gt(on_device, 0);
}

bool assert_all_right(test_runtime runtime, const char *words) {
    if (shell("%s", runtimes[runtime].is_present).code != 0) {
        skip_test("its runtime is missing");
        return false;
    }
    assert_sweep("syncfold", runtime, words, false);
    if (runtime == OCLGRIND)
        ck_assert_msg(!*file_text("races.log"), "%.1500s", file_text("races.log"));
    return true;
}

void assert_fault_is_caught(const char *words, const char *template, const char *old,
                            const char *new) {
    assert_contains(sf_template_text(template), old);
    setenv("PLANTED_TEMPLATE", template, true);
    setenv("PLANTED_OLD", old, true);
    setenv("PLANTED_NEW", new, true);
    assert_sweep("planted-syncfold", POCL, words, true);
}

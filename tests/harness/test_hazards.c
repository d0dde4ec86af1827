#include "harness/base/support.h"
#include "sync/hazards.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// Whether a race goes wrong on the device is chance, so only the certain cells are asserted.
// The missing fence is right on x86 alone.
TEST("harness", the_hazards_are_exposed_and_their_twins_are_right) {
    static const char *const lines[] = {
        "| unsafe-volatile-simd | wrong | race | both | right | nothing |",
        "| unsafe-volatile-hybrid | wrong | race | both | right | nothing |",
        "| unsafe-missing-barrier | wrong | race | both | right | nothing |",
        "| divergent-barrier |",
        "| unsafe-odd-tree | wrong | nothing | the device | right | nothing |",

#ifdef __x86_64__
        "| race | nothing at hand | right | cannot run it |",
#endif

        "| unsafe-crowded-barrier | gives up | cannot run it | the device | right |",
        "| right | race |\n"};
    outcome result =
        shell("syncfold sweep hazards --device opencl --sizes 200K --repeat 1 --out run");
    assert_exit(result, 0);
    for (size_t i = 0; i < SF_COUNT(lines); i++)
        assert_contains(file_text("run/report.md"), lines[i]);
    assert_contains(shell("grep 'unfenced-last.*\"host\"' run/rows.jsonl").out,
                    "\"finding\":\"race\"");
    ck_assert_str_eq(shell("grep -c '\"host\".*_ns' run/rows.jsonl").out, "0\n");
}

TEST("harness", without_the_detector_a_hazard_that_seems_right_is_said_to_be_unexposed) {
    outcome result = shell("mkdir bin; ln -s $(command -v ld) bin; PATH=$PROGRAMS:$PWD/bin "
                           "syncfold sweep hazards --device opencl "
                           "--sizes 100 --repeat 1 --variants unsafe-unfenced-last --out run");
    assert_exit(result, 0);
    assert_contains(file_text("run/report.md"), "| right | cannot run it | nothing at hand |");
    assert_contains(file_text("run/report.md"), "Oclgrind is not installed");
}

TEST("harness", a_hazard_is_marked_and_wins_no_table) {
    const sf_hazard *hazard;
    for (size_t i = 0; (hazard = sf_hazard_at(i)); i++) {
        outcome result = shell("syncfold emit %s", hazard->variant.name);
        assert_exit(result, 0);
        assert_contains(result.out, "// UNSAFE");
    }
    ck_assert_str_eq(
        shell("syncfold variants --json | grep -B 1 '\"safe\": false' | grep -c unsafe-").out,
        "7\n");
    // One group cannot race with another.
    outcome result = shell(
        "syncfold sweep sync --device opencl --sizes 100 --types i32 --repeat 1 --timing resident "
        "--variants unsafe-unfenced-last --out run");
    assert_exit(result, 0);
    assert_contains(file_text("run/report.csv"), "100,ok,");
    ck_assert(!strstr(file_text("run/report.csv"), "fastest"));
}

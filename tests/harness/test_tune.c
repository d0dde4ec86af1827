#include "harness/base/support.h"
#include "reduce/tuning.h"
#include "tests/support/bench.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#define SUM_ONES                                                                                   \
    "syncfold reduce --device opencl --generate ones --type i32 --variant auto --json --size "

static void store_winner(const char *stages, uint64_t count) {
    bench stand = open_bench("opencl");
    sf_choice winner = {"", 16, 32, 3};
    snprintf(winner.stages, sizeof winner.stages, "%s", stages);
    assert_ok(sf_tuning_store(stand.info, operator_named("sum", SF_I32), count, &winner));
    close_bench(&stand);
}

TEST("harness", tune_stores_a_checked_winner_that_auto_runs) {
    outcome result =
        shell("syncfold tune --device opencl --types i32 --sizes 4K >table && "
              "awk 'NR == 2 { printf \"\\\"stages\\\": \\\"%%s\\\"\", $4 }' table >stages");
    assert_exit(result, 0);
    result = shell(SUM_ONES "4K");
    assert_contains(result.out, "\"tuned\": true");
    assert_contains(file_text("stages"), "+");
    assert_contains(result.out, file_text("stages"));
    assert_contains(result.out, "\"value\": 4096");
}

TEST("harness", a_winner_serves_sizes_near_its_own) {
    store_winner("stride+barrier+host", 4096);
    store_winner("chunk+leader+host", 4096); // replaces it
    store_winner("chunk+barrier+two-pass", 65536);
    outcome result = shell(SUM_ONES "5000");
    assert_contains(result.out, "chunk+leader+host");
    assert_contains(result.out, "\"groups\": 3");
    assert_contains(shell(SUM_ONES "30000").out, "chunk+barrier+two-pass");
    ck_assert(!strstr(shell(SUM_ONES "1M").out, "tuned"));
    ck_assert(!strstr(shell(SUM_ONES "5000 --group-size 1").out, "tuned"));
    assert_contains(shell("syncfold emit auto --device opencl --type i32 --size 4K").out,
                    "chunk+leader+host");
}

TEST("harness", a_run_records_its_tuning_and_does_not_resume_under_another) {
    const char *sweep = "syncfold sweep sync --device opencl --sizes 4K --types i32 --repeat 1 "
                        "--timing resident --variants auto --out run";
    shell("%s; sed -i 's/\"finished\": true/\"finished\": false/' run/run.json", sweep);
    store_winner("chunk+leader+host", 4096);
    assert_contains(shell("%s", sweep).err, "set-aside-1");
    assert_contains(file_text("run/run.json"), "\"stages\": \"chunk+leader+host\"");
    const json_t *ran = json_object_get(row_of("run", "auto", 4096, "resident"), "ran");
    ck_assert(json_is_true(json_object_get(ran, "tuned")));
}

static const struct {
    const char *edit; // of the file $f
    const char *note;
    const char *files_left;
} harms[] = {
    {"truncate -s 90 $f", "damaged", "set-aside-1"},
    {": >$f", "damaged", "set-aside-1"},
    {"sed -i 's/\"groups\": 3/\"groups\": -3/' $f", "out of range", "set-aside-1"},
    {"sed -i 's/leader/no-such/' $f", "no group stage", "set-aside-1"},
    {"sed -i 's/+host/+single/' $f", "stall", "set-aside-1"},
    {"sed -i 's/\"driver\": \"/&old /' $f", "stale", "set-aside-1"},
    {"mv $f ${f%-*}-00000000.json", "stale", "00000000.json\n"},
    {"sed -i 's/\"format\": 1/\"format\": 2/' $f", "newer syncfold", ".json\n"},
};

TEST_EACH("harness", a_stale_or_damaged_tuning_is_kept_but_not_used, SF_COUNT(harms)) {
    store_winner("chunk+leader+host", 4096);
    outcome result = shell("f=$(ls tunings/*); %s; " SUM_ONES "4K", harms[_i].edit);
    assert_exit(result, 0);
    assert_contains(result.err, harms[_i].note);
    assert_contains(result.out, "chunk+barrier+host");
    assert_contains(shell("ls tunings").out, harms[_i].files_left);

    store_winner("chunk+leader+host", 4096);
    ck_assert_str_eq(shell(SUM_ONES "4K").err, "");
    ck_assert_str_eq(shell("ls tunings | wc -l").out, "2\n");
}

TEST("harness", a_tuning_that_was_saved_on_windows_is_used) {
    store_winner("chunk+leader+host", 4096);
    assert_contains(shell("sed -i '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' tunings/*; " SUM_ONES "4K").out,
                    "tuned");
}

TEST("harness", tune_refuses_what_it_cannot_do_at_once) {
    assert_refused(shell("syncfold tune --device host"), "nothing to tune");
    assert_refused(shell("syncfold tune --device opencl --sizes 0"), "1 to 4G");
    assert_refused(shell("syncfold tune --device opencl --ops median"), "unknown operator");
    assert_refused(shell("touch tunings; syncfold tune --device opencl"), "cannot write");
}

TEST_EACH("harness", a_winner_that_cannot_run_is_passed_over_and_the_others_stay, 2) {
    store_winner("chunk+leader+recursive", 4096);
    store_winner("chunk+leader+host", 1 << 20);
    shell(_i ? "sed -i '0,/\"group_size\": 16/s//\"group_size\": 1048576/' tunings/*"
             : "sed -i '0,/\"group_size\": 16/s//\"group_size\": 1/; 0,/\"items\": "
               "32/s//\"items\": 1/' tunings/*");
    assert_contains(shell(SUM_ONES "4K").out, "chunk+barrier+host");
    assert_contains(shell(SUM_ONES "1M").out, "chunk+leader+host");
}

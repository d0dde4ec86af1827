// The lint of the layers fails on each thing that it forbids.
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static const struct {
    const char *change;
    const char *complaint;
} changes[] = {
    {"uses reduce/a.c sync/a.h; uses harness/cli/a.c harness/base/a.h", NULL},
    {"echo 'sf_device_launch(' | tee sync/executor.c kernels/runtime/a.c", NULL},
    {"uses sync/a.c reduce/a.h", "sync/a.c includes reduce/a.h"},
    {"uses reduce/a.c pointer_jump/a.h", "reduce/a.c includes pointer_jump/a.h"},
    {"uses api/a.c harness/base/a.h", "api/a.c includes harness/base/a.h"},
    {"uses harness/cli/a.c api/a.h", "harness/cli/a.c includes api/a.h"},
    {"uses harness/sweep/a/b.c harness/report/a.h", "against the order"},
    {"uses harness/ninth/a.c sync/a.h", "in no layer"},
    {"uses sync/a.h sync/b.h; uses sync/b.h sync/a.h", "those files"},
    {"uses harness/cli/a.c harness/cli/b.h; uses harness/cli/b.c harness/cli/a.h", "those files"},
    {"uses sync/a.c sync/sub/b.h; uses sync/sub/c.c sync/d.h", "those folders"},
    {"echo 'sf_device_launch(' >reduce/a.c", "only the executor"},
};

TEST_EACH("harness", lint_holds_the_layers, SF_COUNT(changes)) {
    outcome result =
        shell("uses() { mkdir -p ${1%%/*}; echo \"#include \\\"$2\\\"\" >>$1; }; "
              "mkdir -p api harness include kernels/runtime pointer_jump reduce sync; "
              "uses sync/z.c kernels/runtime/z.h; %s; '" SOURCE_FOLDER "/scripts/check-layers.sh'",
              changes[_i].change);
    assert_exit(result, changes[_i].complaint ? 1 : 0);
    if (changes[_i].complaint)
        assert_contains(result.err, changes[_i].complaint);
}

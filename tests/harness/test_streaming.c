// `reduce` on inputs of several batches and pieces.
#include "tests/support/shell.h"
#include "tests/support/suite.h"

// A batch holds 2M numbers.
#define PAST_A_BATCH "yes 1 | head -n 2100000"

static const struct {
    const char *command;
    const char *result;
} results[] = {
    {"{ " PAST_A_BATCH "; } | syncfold reduce - --device host", "2100000\n"},
    {"{ echo 9007199254740992; " PAST_A_BATCH "; echo -9007199254740992 0.5; } | syncfold reduce -",
     "2100000.5\n"},
    {"{ " PAST_A_BATCH "; echo 2 2; } | syncfold reduce - --op argmax --device opencl",
     "2100000\n"},
    {"{ echo -0; " PAST_A_BATCH "; echo 0.5; } | syncfold reduce - --op min --device host", "-0\n"},
    {"syncfold reduce --generate iota --size 5000001 --type i32 --device host", "12500002500000\n"},
    {"echo 1 2 3 >a; echo 4 5 6 | syncfold reduce a - --op dot --device host", "32\n"},
    {"echo 1 2 3 >a; echo 4 5 6.5 >b; syncfold reduce a b --op dot --device host", "33.5\n"},
    {"echo 2 -1 1 | syncfold rank - --out a.npy; echo 0.5 0 2 | syncfold reduce a.npy - --op dot "
     "--device host",
     "3\n"},
    {"echo 9007199254740993 -9007199254740992 >a; echo 1.0 1.0 | syncfold reduce a - --op dot "
     "--device host --json | grep -E '\"(text|n)\"' | tr -d ' \\n'",
     "\"text\":\"1\",\"n\":2,"},
    {"echo 9007199254740993 -9007199254740992 >a; echo inf 1 | syncfold reduce - a --op dot",
     "inf\n"},
    {"{ echo NA 7; " PAST_A_BATCH "; echo NA 7.5; } | syncfold reduce - --op argmax --skip-missing "
     "--device host",
     "2100003\n"},
    {"echo 1 1 1 >a; echo 1e16 1 -1e16 | syncfold reduce - a --op dot", "1\n"},
    {"echo 3e30 -3e30 2 >a; echo 1e10 1e10 4 | syncfold reduce a - --op dot --type f32", "8\n"},
    {"echo 1e16 1 -1e16 | syncfold reduce - --device opencl", "1\n"},
    {"echo 1e16 1 -1e16 | syncfold reduce - --device host --variant compensated", "1\n"},
    {"echo inf 1 | syncfold reduce - --device host --variant compensated", "inf\n"},
    {"printf '\"x1\"\\n(m2)\\n\xc2\xb5g/m3\\n-----\\n1\\n2\\n' | syncfold reduce - --device host",
     "3\n"},
    {"{ echo 1e16; " PAST_A_BATCH
     "; echo 1 -1e16; } | syncfold reduce - --device host --variant compensated",
     "2100001\n"},
    {"echo 1 2 | syncfold reduce - --device host --variant exact", "3\n"},
};

TEST_EACH("harness", reduce_streams_to_the_right_result, SF_COUNT(results)) {
    outcome result = shell("%s", results[_i].command);
    assert_exit(result, 0);
    ck_assert_str_eq(result.out, results[_i].result);
}

TEST("harness", the_inputs_of_a_dot_product_must_match) {
    assert_refused(shell("echo 1 2 3 >a; echo 1 2 >b; syncfold reduce a b --op dot"),
                   "b ends first");
    assert_refused(shell("echo 1 | syncfold reduce - - --op dot"), "both");
    assert_refused(shell("echo 1e200 >a; syncfold reduce a a --op dot --device host"),
                   "does not fit");
}

// A sparse file, which takes no disk.
TEST("harness", memory_does_not_grow_with_the_file) {
    outcome result = shell("truncate -s 700M zeros.bin && ASAN_OPTIONS=hard_rss_limit_mb=256 "
                           "syncfold reduce zeros.bin --type f64 --json");
    assert_exit(result, 0);
    assert_contains(result.out, "\"n\": 91750400");
}

#include "tests/harness/verdicts.h"

#include "tests/support/suite.h"

const json_t *verdict_of(outcome result, const char *expected) {
    static json_t *verdict;
    json_decref(verdict);
    assert_exit(result, strcmp(expected, "pass") == 0 ? 0 : 1);
    verdict = json_loads(result.out, 0, NULL);
    ck_assert_msg(field_is(verdict, "verdict", expected), "not %s: %.1500s", expected, result.out);
    return verdict;
}

// Ranks with f64 weights near the top of their range.
#include "pointer_jump/jump.h"
#include "sync/hazards.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void check_variant(const bench *stand, const char *variant) {
    enum { COUNT = 700 };
    static int32_t next[COUNT];
    static double weights[COUNT];
    static double ranks[COUNT];
    // A walk in whole steps of 9 * 2^1018, so that every sum is exact unless it overflows. It
    // passes 7 steps, where f64 ends, and comes back.
    int height[COUNT] = {0};
    uint64_t state = 17;
    for (int32_t node = 0; node < COUNT; node++) {
        int step = (int)(next_random(&state) % 15) - 7;
        next[node] = node - 1;
        if (node && abs(height[node - 1] + step) > 12)
            step = -step;
        height[node] = node ? height[node - 1] + step : 0;
        weights[node] = ldexp(9 * step, 1018);
    }
    assert_ok(
        sf_jump_solve(stand->device, SF_F64_WEIGHTED_RANKS, variant, next, weights, COUNT, ranks));
    for (int node = 0; node < COUNT; node++)
        if (ranks[node] != ldexp(9 * height[node], 1018))
            ck_abort_msg("%s, node %d: %a, not %d steps", variant, node, ranks[node], height[node]);
}

TEST_EACH("device", a_rank_overflows_only_if_the_true_one_does, 2) {
    bench stand = open_bench(_i ? "host" : NULL);
    if (!needs_type(stand.info, SF_F64)) {
        close_bench(&stand);
        return;
    }
    const int32_t next[] = {1, 2, 3, -1};
    double ranks[4];
    assert_ok(sf_rank_weighted(stand.device, next, SF_F64, (double[]){1e308, 1e308, -1e308, 0}, 4,
                               ranks));
    ck_assert(ranks[0] == 1e308 && ranks[1] == 0 && ranks[2] == -1e308 && ranks[3] == 0);
    // The first two round up to 2^1024, which the third cannot undo.
    assert_ok(sf_rank_weighted(stand.device, next, SF_F64, (double[]){DBL_MAX, 0x1p970, -1, 0}, 4,
                               ranks));
    ck_assert(ranks[0] == DBL_MAX);
    assert_ok(sf_rank_weighted(stand.device, next, SF_F64, (double[]){NAN, -INFINITY, 5e-324, 0}, 4,
                               ranks));
    ck_assert(isnan(ranks[0]) && ranks[1] == -INFINITY && ranks[2] == 5e-324);
    // test_jump.c holds each variant to the tasks that it must take.
    const sf_jump_lesson *variant;
    for (size_t i = 0; (variant = sf_jump_variant_at(i)); i++)
        if (!sf_is_unsafe(variant->name) &&
            sf_jump_check(stand.info, SF_F64_WEIGHTED_RANKS, variant->name) == SF_OK)
            check_variant(&stand, variant->name);
    close_bench(&stand);
}

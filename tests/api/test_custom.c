// Operators that users give as text.
#include "harness/base/support.h"
#include "kernels/runtime/sim/sim.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <stdlib.h>

// Maps x -> scale * x + shift, with a count of them: 12 bytes, and they do not commute.
typedef struct {
    uint32_t scale, shift, count;
} map;

static const sf_custom_op composition = {
    "struct { unsigned scale, shift, count; }", sizeof(map), "{1, 0, 0}",
    "T both = {left.scale * right.scale, right.scale * left.shift + right.shift,\n"
    "          left.count + right.count};\n"
    "return both; // a comment at the end, and 100% text",
    false};

static map *random_maps(uint64_t count) {
    map *maps = allocate(count, sizeof *maps);
    uint64_t state = count;
    for (uint64_t i = 0; i < count; i++)
        maps[i] = (map){(uint32_t)next_random(&state) | 1, (uint32_t)next_random(&state), 1};
    return maps;
}

static void assert_composed(map found, const map *maps, uint64_t count) {
    uint32_t traveller = 7;
    for (uint64_t i = 0; i < count; i++)
        traveller = maps[i].scale * traveller + maps[i].shift;
    ck_assert_uint_eq(found.count, count);
    ck_assert_uint_eq(found.scale * 7 + found.shift, traveller);
}

TEST("device", auto_keeps_the_order_of_a_custom_operator_across_pieces) {
    bench stand = open_bench(NULL);
    for (uint64_t count = stand.largest / 4;; count /= 7) {
        map *maps = random_maps(count);
        map found;
        assert_ok(sf_reduce_custom(stand.device, &composition, maps, count, &found));
        assert_composed(found, maps, count);
        free(maps);
        if (count == 0)
            break;
        if (count < 20000)
            ((sf_device_info *)stand.info)->max_buffer_bytes = 20 * sizeof(map);
    }
    close_bench(&stand);
}

TEST("device", a_custom_plan_declines_variants_that_reorder_or_end_on_the_host) {
    enum { COUNT = 500 };
    bench stand = open_bench(NULL);
    sf_plan *plan;
    assert_fails(
        sf_plan_create_custom(stand.device, &composition, "stride+barrier+recursive", 9, &plan),
        SF_UNSUPPORTED, "does not commute");
    assert_fails(sf_plan_create_custom(stand.device, &composition, "one+barrier+host", 9, &plan),
                 SF_UNSUPPORTED, "ends on the host");
    assert_fails(sf_plan_create_custom(stand.host, &composition, NULL, 9, &plan), SF_UNSUPPORTED,
                 "needs a compiler");
    map *maps = random_maps(COUNT);
    map found;
    sf_buffer buffer;
    assert_ok(sf_buffer_share(stand.device, maps, COUNT * sizeof *maps, &buffer));
    assert_ok(sf_plan_create_custom(stand.device, &composition, "simd", COUNT, &plan));
    assert_ok(sf_plan_run_custom(plan, &(sf_input){buffer.handle, 5}, COUNT - 9, &found));
    assert_composed(found, maps + 5, COUNT - 9);
    sf_plan_destroy(plan);
    sf_buffer_free(&buffer);
    free(maps);
    close_bench(&stand);
}

TEST("device", a_custom_operator_that_commutes_takes_any_stage_that_carries_it) {
    static const sf_custom_op bounds = {
        "struct { int low, high; }", 8, "{2147483647, -2147483647 - 1}",
        "T both = {left.low < right.low ? left.low : right.low,\n"
        "          left.high > right.high ? left.high : right.high}; return both;",
        true};
    int32_t ranges[301][2] = {[77] = {-5, 0}, [300] = {0, 9}};
    int32_t found[2];
    bench stand = open_bench(NULL);
    sf_plan *plan;
    sf_buffer buffer;
    assert_ok(sf_buffer_share(stand.device, ranges, sizeof ranges, &buffer));
    assert_ok(sf_plan_create_custom(
        stand.device, &bounds, stand.info->features & SF_FEATURE_ATOMIC_64 ? "wide+cas+cas" : NULL,
        301, &plan));
    assert_ok(sf_plan_run_custom(plan, &(sf_input){buffer.handle, 0}, 301, found));
    ck_assert(found[0] == -5 && found[1] == 9);
    sf_plan_destroy(plan);
    sf_buffer_free(&buffer);
    close_bench(&stand);
}

TEST("device", a_faulty_custom_operator_is_explained) {
    bench stand = open_bench(NULL);
    sf_custom_op faulty = composition;
    map found;
    faulty.bytes = 10;
    assert_fails(sf_reduce_custom(stand.device, &faulty, NULL, 0, &found), SF_INVALID,
                 "multiple of 4");
    faulty.bytes = 8;
    assert_fails(sf_reduce_custom(stand.device, &faulty, NULL, 0, &found), SF_DEVICE_ERROR,
                 "must_have_the_declared_bytes");
    faulty = (sf_custom_op){"u32", 4, "0", "left + right;", true};
    assert_fails(sf_reduce_custom(stand.device, &faulty, NULL, 0, &found), SF_DEVICE_ERROR,
                 strstr(stand.info->driver, "NVIDIA") ? "end of non-void" : "return");
    stand.expects_races = sf_sim_first_fault(stand.device); // the simulated GPU makes it a finding
    close_bench(&stand);
}

TEST("device", the_largest_type_works_in_large_groups_and_at_any_address) {
    enum { COUNT = 300, WORDS = 64 };
    static const sf_custom_op sums = {
        "struct __attribute__((aligned(64))) { u32 of[64]; }", 256, "{{0}}",
        "for (int i = 0; i < 64; i++) left.of[i] += right.of[i]; return left;", true};
    static _Alignas(64) uint32_t words[1 + COUNT * WORDS];
    uint32_t found[WORDS] = {0};
    for (int i = 0; i < COUNT * WORDS; i++)
        words[1 + i] = i % WORDS;
    bench stand = open_bench(NULL);
    assert_ok(sf_reduce_custom(stand.device, &sums, words + 1, COUNT, found));
    ck_assert_uint_eq(found[WORDS - 1], (WORDS - 1) * COUNT);
    sf_plan *plan;
    sf_buffer buffer;
    assert_ok(sf_buffer_share(stand.device, words + 1, sizeof words - sizeof *words, &buffer));
    assert_ok(sf_plan_create_custom(stand.device, &sums, "hybrid", COUNT, &plan));
    assert_ok(sf_plan_run_custom(plan, &(sf_input){buffer.handle, 1}, COUNT - 1, found));
    ck_assert_uint_eq(found[WORDS - 1], (WORDS - 1) * (COUNT - 1));
    sf_plan_destroy(plan);
    sf_buffer_free(&buffer);
    close_bench(&stand);
}

// The counts of the simulated GPU, against formulas worked out by hand for a sum of f32 with one
// element per thread.
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdint.h>

enum { WARP = 32, LOG_WARP = 5, PER_SECTOR = 8 };

typedef struct {
    uint64_t launches, group_barriers, warp_syncs, global_sectors, bank_conflicts, divergent_warps,
        work, depth;
} counts;

typedef enum { HALVING, ONE_WARP, HYBRID, DIVERGENT, STRIDED } tree;

static const struct {
    const char *variant;
    tree shape;
    unsigned log_group;
} variants[] = {{"barrier", HALVING, 10}, {"simd", ONE_WARP, LOG_WARP}, {"hybrid", HYBRID, 10},
                {"step1", DIVERGENT, 7},  {"step2", STRIDED, 7},        {"step3", HALVING, 7}};

static uint64_t up(uint64_t count, uint64_t unit) { return (count + unit - 1) / unit; }
static uint64_t lesser(uint64_t one, uint64_t other) { return one < other ? one : other; }

// In the step at distance d, thread t of the first G/2d takes slots 2dt and 2dt + d. Its warp's
// slots fall into 32/2d banks, or one, and each of the step's three accesses pays for that.
static uint64_t strided_conflicts(uint64_t group) {
    uint64_t extra_passes = 0;
    for (uint64_t distance = 1; distance < group; distance *= 2) {
        uint64_t active = group / (2 * distance), lanes = lesser(active, WARP);
        extra_passes += 3 * up(active, WARP) * (up(lanes, up(WARP, 2 * distance)) - 1);
    }
    return extra_passes;
}

// One group that loads `count` elements. The tree makes G - 1 additions of three accesses each.
static void add_group(tree shape, unsigned log_group, uint64_t count, counts *total) {
    uint64_t group = UINT64_C(1) << log_group, warps = group / WARP;
    bool ends_in_a_warp = shape == ONE_WARP || shape == HYBRID;
    // One barrier follows the load, and one each step that is not the last warp's.
    total->group_barriers +=
        shape == ONE_WARP ? 0 : 1 + log_group - (shape == HYBRID ? LOG_WARP : 0);
    total->warp_syncs += ends_in_a_warp ? LOG_WARP : 0;
    total->global_sectors += up(count, PER_SECTOR) + 1;
    total->bank_conflicts += shape == STRIDED ? strided_conflicts(group) : 0;
    // Steps with fewer than 32 active threads diverge. With interleaved threads, every warp does in
    // five steps, and then half of them, a quarter, and so on.
    total->divergent_warps += shape == DIVERGENT ? LOG_WARP * warps + warps - 1 : LOG_WARP;
    total->divergent_warps += (count % WARP != 0) + !ends_in_a_warp; // the load, and the store
    // After a barrier every thread reads the total, and a warp has it in a register.
    total->work += count + group + 3 * (group - 1) + (ends_in_a_warp ? 0 : group) + 1;
}

static counts by_hand(tree shape, unsigned log_group, uint64_t count) {
    counts total = {0};
    uint64_t group = UINT64_C(1) << log_group;
    do {
        for (uint64_t first = 0; first < count; first += group)
            add_group(shape, log_group, lesser(group, count - first), &total);
        total.launches++;
        total.depth += 2 + 3 * log_group + (shape == ONE_WARP || shape == HYBRID ? 1 : 2);
        count = (count + group - 1) >> log_group;
    } while (count > 1);
    return total;
}

TEST_EACH("harness", counts_equal_their_formulas, SF_COUNT(variants)) {
    static const uint64_t sizes[] = {4096, 5003};
    const char *variant = variants[_i].variant;
    assert_exit(shell("syncfold sweep counts --variants %s --sizes 4096,5003 --types f32 --out run",
                      variant),
                0);
    for (size_t i = 0; i < SF_COUNT(sizes); i++) {
        const json_t *row = row_of("run", variant, (json_int_t)sizes[i], "resident");
        const json_t *found = json_object_get(json_object_get(row, "metrics"), "counts");
        counts expected = by_hand(variants[_i].shape, variants[_i].log_group, sizes[i]);
#define ASSERT_COUNT(name) ck_assert_uint_eq(count_field(found, #name), expected.name)
        ASSERT_COUNT(launches);
        ASSERT_COUNT(group_barriers);
        ASSERT_COUNT(warp_syncs);
        ASSERT_COUNT(global_sectors);
        ASSERT_COUNT(bank_conflicts);
        ASSERT_COUNT(divergent_warps);
        ASSERT_COUNT(work);
        ASSERT_COUNT(depth);
        ck_assert(field_is(row, "device", "sim") && !json_object_get(row, "median_ns"));
    }
}

// Each warp takes five shuffles, and a group's first warp five more. The last group does that
// twice. Each group takes one ticket, which is a fence too.
TEST("harness", shuffles_atomics_and_fences_are_counted) {
    assert_exit(
        shell(
            "syncfold sweep counts --variants one+shuffle+last --sizes 4096 --types f32 --out run"),
        0);
    const json_t *row = row_of("run", "one+shuffle+last", 4096, "resident");
    const json_t *found = json_object_get(json_object_get(row, "metrics"), "counts");
    uint64_t group = count_field(json_object_get(row, "ran"), "group_size"), groups = 4096 / group;
    ck_assert_uint_eq(count_field(found, "shuffles"), (groups + 1) * (group / WARP + 1) * LOG_WARP);
    ck_assert_uint_eq(count_field(found, "atomics"), groups);
    ck_assert_uint_eq(count_field(found, "fences"), groups);
}

TEST("harness", the_report_has_the_mechanisms_and_the_counts_beside_the_times) {
    outcome result = shell("syncfold sweep counts ladder --variants step1,step2,step3 --sizes 4096 "
                           "--repeat 1 --out run");
    assert_exit(result, 0);
    assert_contains(result.out, "on the simulated GPU");
    ck_assert_str_eq(shell("grep -c 'Step [23] removes.*| holds |' run/report.md").out, "2\n");
    ck_assert_str_eq(shell("grep -c 'step[123] at 4K |.*| 4K f32 |' run/report.md").out, "3\n");
}

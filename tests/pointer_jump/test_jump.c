// Every variant of pointer jumping, on the device under test and on the host.
#include "harness/experiments/walk.h"
#include "pointer_jump/engine.h"
#include "pointer_jump/reference.h"
#include "sync/hazards.h"
#include "tests/support/bench.h"
#include "tests/support/pairings.h"
#include "tests/support/suite.h"

#include <float.h>
#include <stdlib.h>

enum {
    TASKS = SF_F64_WEIGHTED_RANKS + 1,
    SUBTREE_TASKS = 3,
    SUBTREE_VARIANTS = 5,
    SUBTREE_METHODS = 3,
    MOST_NODES = 70001
};

static bench stand;
static const char *variant;
static sf_jump_task task;
static int32_t next[MOST_NODES];
static int32_t order[MOST_NODES];
static union {
    int64_t integers[MOST_NODES];
    double reals[MOST_NODES];
} weights, results;
static uint64_t state;

// The safe ones come first.
static int variant_count(void) {
    int count = 0;
    while (sf_jump_variant_at(count) && !sf_is_unsafe(sf_jump_variant_at(count)->name))
        count++;
    return count;
}

// Any other variant must do every task on every device, given the arithmetic.
static const struct {
    const char *variant;
    sf_jump_task last_task;
    bool needs_groups;
    unsigned features;
} limits[] = {
    {"wyllie-async", .last_task = SF_ROOTS},
    {"wyllie-grid", SF_F64_WEIGHTED_RANKS, true, SF_FEATURE_DEVICE_FENCE},
    {"wyllie-local", SF_F64_WEIGHTED_RANKS, .needs_groups = true},
    {"claims", .last_task = SF_ROOTS},
    {"sublists", .last_task = SF_I64_WEIGHTED_RANKS},
    {"counters", SF_F64_SUBTREE_SUMS, .features = SF_FEATURE_DEVICE_FENCE},
};

static bool should_run(void) {
    unsigned features = features_of_type(sf_jump_result_type(task));
    for (size_t i = 0; i < SF_COUNT(limits); i++) {
        if (strcmp(limits[i].variant, variant) != 0)
            continue;
        if (task > limits[i].last_task || (limits[i].needs_groups && !stand.info->prelude))
            return false;
        features |= stand.info->prelude ? limits[i].features : 0;
    }
    return has_features(stand.info, features);
}

// Returns false, after saying why, if the variant declines.
static bool choose(const char *device, int position, sf_jump_task chosen) {
    const sf_jump_lesson *about = sf_task_variant_at(chosen, (size_t)position);
    stand = open_bench(about->on_host ? "host" : device);
    variant = about->name;
    task = chosen;
    state = (uint64_t)position;
    // OpenCL 1.2 has no relaxed atomics with which to say that a race is meant.
    stand.expects_races = stand.is_oclgrind &&
                          strstr("wyllie-async claims splitters auto euler counters", variant) &&
                          strcmp(variant, "wyllie") != 0;
    if (is_accepted(stand.info, sf_jump_check(stand.info, task, variant), should_run(), variant))
        return true;
    skip_as_expected(sf_last_error());
    close_bench(&stand);
    return false;
}

static sf_buffer uploaded(const void *memory, uint64_t bytes) {
    sf_buffer buffer;
    assert_ok(sf_buffer_allocate(stand.device, bytes, SF_MEMORY_SCATTERED, &buffer));
    assert_ok(sf_buffer_write(&buffer, memory, bytes));
    return buffer;
}

// Runs twice on one plan, the second time on poisoned scratch. A simulator runs only that one.
static sf_status solve(uint32_t count, sf_jump_facts *facts) {
    uint64_t bytes = count * sf_type_bytes(sf_jump_result_type(task));
    sf_buffer buffers[] = {uploaded(next, count * sizeof *next), uploaded(&weights, bytes),
                           uploaded(&results, bytes)};
    sf_jump_plan *plan;
    sf_status status = SF_OK;
    assert_ok(sf_jump_create(stand.device, task, count, &plan));
    for (int run = stand.info->is_simulated; run < 2; run++) {
        assert_ok(sf_jump_poison(plan));
        assert_ok(sf_buffer_fill(&buffers[2], SF_POISON));
        status = sf_jump_run(plan, variant, &buffers[0], &buffers[1], &buffers[2]);
    }
    assert_ok(sf_buffer_read(&buffers[2], &results, bytes));
    *facts = *sf_jump_describe(plan);
    sf_jump_destroy(plan);
    for (size_t i = 0; i < SF_COUNT(buffers); i++)
        sf_buffer_free(&buffers[i]);
    return status;
}

static sf_jump_facts assert_solved(uint32_t count, bool may_be_forest) {
    sf_jump_facts facts;
    sf_status status = solve(count, &facts);
    if (may_be_forest && status == SF_UNSUPPORTED && strcmp(variant, "sublists") == 0) {
        assert_contains(sf_last_error(), "lists only");
        return facts;
    }
    ck_assert_msg(status == SF_OK, "%s, task %d, %u nodes: %s", variant, task, count,
                  sf_last_error());
    uint64_t node;
    assert_ok(sf_jump_compare(task, next, &weights, count, &results, &node));
    ck_assert_msg(node == count, "%s, task %d: node %u of %u is wrong", variant, task,
                  (unsigned)node, count);
    if (sf_jump_result_type(task) != SF_F64) {
        static int64_t walked[MOST_NODES];
        static int32_t path[MOST_NODES];
        walk_forest(task, next, &weights, (int32_t)count, walked, path);
        ck_assert(memcmp(walked, &results, count * sf_type_bytes(sf_jump_result_type(task))) == 0);
    }
    return facts;
}

static void draw_order(uint32_t count, bool shuffled) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = shuffled ? (uint32_t)(next_random(&state) % (i + 1)) : i;
        order[i] = order[other];
        order[other] = (int32_t)i;
        int64_t weight = (int64_t)next_random(&state) >> 20;
        if (sf_jump_result_type(task) == SF_F64)
            weights.reals[i] = (double)weight / 1e9;
        else
            weights.integers[i] = weight;
    }
}

// Each node of the order points at one of the `reach` before it, and about one in `tree_size` at
// none.
static void link_order(uint32_t count, uint32_t reach, uint32_t tree_size) {
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || next_random(&state) % tree_size == 0)
            next[order[i]] = next_random(&state) % 2 ? -1 : order[i];
        else
            next[order[i]] = order[i - 1 - next_random(&state) % (reach < i ? reach : i)];
    }
}

static uint32_t largest_count(void) {
    if (stand.is_oclgrind)
        return 700;
    return stand.largest / 16 < MOST_NODES ? (uint32_t)stand.largest / 16 : MOST_NODES;
}

static void check_seeded_inputs(void) {
    static const uint32_t kinds[][2] = {{1, UINT32_MAX}, {1, 400},        {1, 3},
                                        {1, 1},          {2, UINT32_MAX}, {UINT32_MAX, 500}};
    uint32_t counts[] = {0,
                         1,
                         2,
                         3,
                         256,
                         257,
                         largest_count() / 2 +
                             (uint32_t)(next_random(&state) % (largest_count() / 2))};
    for (size_t size = 0; size < SF_COUNT(counts); size++) {
        for (size_t kind = 0; kind < SF_COUNT(kinds); kind++) {
            if (stand.info->is_simulated && (counts[size] == 256 || counts[size] == 257) &&
                kind > 0)
                continue;
            bool takes_turns = sf_jump_sums_subtrees(task) || (stand.is_oclgrind && !is_full_run());
            if (stand.info->is_simulated && takes_turns && (size + kind + task) % 3)
                continue;
            draw_order(counts[size], (size + kind) % 4 != 3);
            link_order(counts[size], kinds[kind][0], kinds[kind][1]);
            assert_solved(counts[size], kinds[kind][0] > 1);
        }
    }
    close_bench(&stand);
}

TEST_EACH("device", seeded_lists_and_forests_are_solved, variant_count() * TASKS) {
    if (choose(NULL, _i / TASKS, _i % TASKS))
        check_seeded_inputs();
}

TEST_EACH("pointer_jump", seeded_lists_and_forests_are_solved_on_the_host,
          variant_count() * TASKS) {
    if (choose("host", _i / TASKS, _i % TASKS))
        check_seeded_inputs();
}

// On a device `auto` is the first of them.
TEST_EACH("device", seeded_subtrees_are_summed, SUBTREE_METHODS *SUBTREE_TASKS) {
    ck_assert_ptr_null(sf_task_variant_at(SF_SUBTREE_SIZES, SUBTREE_VARIANTS));
    if (choose(NULL, _i / SUBTREE_TASKS, SF_SUBTREE_SIZES + _i % SUBTREE_TASKS))
        check_seeded_inputs();
}

TEST_EACH("pointer_jump", seeded_subtrees_are_summed_on_the_host, SUBTREE_VARIANTS *SUBTREE_TASKS) {
    if (choose("host", _i / SUBTREE_TASKS, SF_SUBTREE_SIZES + _i % SUBTREE_TASKS))
        check_seeded_inputs();
}

static void assert_refused_at(uint32_t count, const char *cause, uint32_t first, uint32_t last) {
    sf_jump_facts facts;
    assert_fails(solve(count, &facts), SF_INVALID, cause);
    long node = strtol(strstr(sf_last_error(), "node ") + strlen("node "), NULL, 10);
    bool is_at_fault = false;
    for (uint32_t i = first; i <= last; i++)
        is_at_fault |= order[i] == node;
    ck_assert_msg(is_at_fault, "%s", sf_last_error());
}

static void check_faults(void) {
    uint32_t count = stand.info->is_simulated ? 300 : 5000;
    // The cycle's first and last place in the order. Behind it is a list, and a tail leads into it
    // unless it is cut off.
    uint32_t cycles[][3] = {{0, count - 1, false},
                            {count - 2, count - 1, false},
                            {count - 64, count - 1, false},
                            {100, 199, true},
                            {100, 199, false},
                            {0, 1, false}};
    for (size_t i = 0; i < SF_COUNT(cycles); i++) {
        draw_order(count, true);
        link_order(count, 1, UINT32_MAX);
        next[order[cycles[i][0]]] = order[cycles[i][1]];
        if (cycles[i][2])
            next[order[cycles[i][1] + 1]] = -1;
        assert_refused_at(count, "on a cycle", cycles[i][0], cycles[i][1]);
    }
    int32_t strays[] = {(int32_t)count, -2, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < SF_COUNT(strays); i++) {
        link_order(count, 1, UINT32_MAX);
        next[order[i * 70]] = strays[i];
        assert_refused_at(count, "out of range", i * 70, i * 70);
    }
    close_bench(&stand);
}

TEST_EACH("device", a_cycle_or_a_stray_link_names_its_node, variant_count()) {
    if (choose(NULL, _i, SF_RANKS))
        check_faults();
}

TEST_EACH("pointer_jump", a_cycle_or_a_stray_link_names_its_node_on_the_host, variant_count()) {
    if (choose("host", _i, SF_ROOTS))
        check_faults();
}

TEST_EACH("device", a_fault_under_a_subtree_names_its_node, SUBTREE_METHODS) {
    if (choose(NULL, _i, _i % 2 ? SF_SUBTREE_SIZES : SF_I64_SUBTREE_SUMS))
        check_faults();
}

// The other variants may decline.
static bool takes_large_weights(uint32_t count) {
    sf_jump_facts facts;
    if (!strstr("rake-compress counters", variant))
        return true;
    assert_fails(solve(count, &facts), SF_UNSUPPORTED, "euler can");
    return false;
}

TEST_EACH("device", a_subtree_sum_never_wraps, 2 * SUBTREE_VARIANTS) {
    if (!choose(_i % 2 ? "host" : NULL, _i / 2, SF_I64_SUBTREE_SUMS))
        return;
    draw_order(4, false);
    // Only the root's own weight brings its sum back.
    memcpy(next, (int32_t[]){-1, 0, 0, 0}, 4 * sizeof *next);
    memcpy(weights.integers, (int64_t[]){INT64_MIN, INT64_MAX, INT64_MAX, 1}, 4 * sizeof(int64_t));
    sf_jump_facts facts;
    if (takes_large_weights(4)) {
        assert_ok(solve(4, &facts));
        ck_assert_int_eq(results.integers[0], INT64_MAX);
    }
    weights.integers[3] = 2;
    assert_refused_at(4, "does not fit", 0, 0);
    close_bench(&stand);
}

// The comparison allows each sum only the roundings of its own terms.
TEST_EACH("device", a_small_subtree_does_not_drown_beside_a_large_one, 2 * SUBTREE_VARIANTS) {
    enum { COUNT = 300 };
    if (!choose(_i % 2 ? "host" : NULL, _i / 2, SF_F64_SUBTREE_SUMS))
        return;
    draw_order(COUNT, true);
    link_order(COUNT, 20, UINT32_MAX);
    for (uint32_t node = 0; node < COUNT; node++)
        weights.reals[node] *= node % 30 ? 1e-200 : 1e200;
    assert_solved(COUNT, false);
    memcpy(next, (int32_t[]){-1, 0, 0, 0}, 4 * sizeof *next);
    memcpy(weights.reals, (double[]){-DBL_MAX, DBL_MAX, 5e-324, DBL_MAX}, 4 * sizeof(double));
    if (takes_large_weights(4)) {
        assert_solved(4, false);
        ck_assert(results.reals[0] == DBL_MAX && results.reals[2] == 5e-324);
    }
    close_bench(&stand);
}

TEST_EACH("device", a_weighted_rank_never_wraps, variant_count()) {
    if (!choose(NULL, _i, SF_I64_WEIGHTED_RANKS))
        return;
    draw_order(4, false);
    link_order(4, 1, UINT32_MAX);
    // Nodes 3 and 2 together do not fit, but every rank does.
    memcpy(weights.integers, (int64_t[]){9, INT64_MIN, INT64_MAX, INT64_MAX}, 4 * sizeof(int64_t));
    assert_ok(solve(4, &(sf_jump_facts){0}));
    ck_assert_int_eq(results.integers[3], INT64_MAX - 1);
    weights.integers[1] = 1;
    assert_refused_at(4, "does not fit", 2, 2);
    close_bench(&stand);
}

static int position_of(const char *name) {
    int position = 0;
    while (strcmp(sf_jump_variant_at((size_t)position)->name, name) != 0)
        position++;
    return position;
}

TEST_EACH("device", a_walk_may_outgrow_its_tag, 2) {
    enum { COUNT = 6000 };
    if (!choose(NULL, position_of("sublists"), _i ? SF_I64_WEIGHTED_RANKS : SF_RANKS))
        return;
    draw_order(COUNT, false);
    // All splitters come last, for a CPU's spacing and a GPU's.
    uint32_t first = 0;
    uint32_t last = COUNT;
    for (uint32_t node = 0; node < COUNT; node++)
        order[node == splitter_of(node >> 4, (settings_t){.spacing_bits = 4}) ||
                      node == splitter_of(node >> 5, (settings_t){.spacing_bits = 5})
                  ? first++
                  : --last] = (int32_t)node;
    link_order(COUNT, 1, UINT32_MAX);
    assert_solved(COUNT, false);
    close_bench(&stand);
}

static sf_jump_facts facts_for(const char *name, uint32_t reach, uint32_t tree_size) {
    choose("host", position_of(name), SF_RANKS);
    draw_order(1 << 16, true);
    link_order(1 << 16, reach, tree_size);
    sf_jump_facts facts = assert_solved(1 << 16, false);
    close_bench(&stand);
    return facts;
}

TEST("pointer_jump", the_work_is_what_each_method_promises) {
    uint64_t count = 1 << 16;
    sf_jump_facts wyllie = facts_for("wyllie", 1, UINT32_MAX);
    ck_assert_uint_eq(wyllie.rounds, 16);
    // In round r, all jump but the 2^r nearest the tail.
    ck_assert_uint_eq(wyllie.jumps, 16 * count - (count - 1));
    ck_assert_uint_le(facts_for("wyllie", 1, 3).rounds, 6);
    ck_assert_uint_lt(facts_for("sublists", 1, UINT32_MAX).jumps, count + count / 8);
    ck_assert_uint_lt(facts_for("claims", 1, UINT32_MAX).jumps, 2 * count);
    ck_assert_uint_lt(facts_for("claims", 2, UINT32_MAX).jumps, 3 * count);
    ck_assert_uint_lt(facts_for("splitters", 1, UINT32_MAX).jumps, count + count / 4);
    ck_assert_uint_lt(facts_for("splitters", 2, UINT32_MAX).jumps, count + count / 2);
    ck_assert_uint_le(facts_for("random-mate", 1, UINT32_MAX).jumps, 2 * count);
}

TEST("pointer_jump", auto_has_one_method_for_every_large_shape) {
    static const uint32_t kinds[][2] = {
        {1, UINT32_MAX}, {1, 3}, {UINT32_MAX, 500}, {2, UINT32_MAX}};
    for (size_t i = 0; i < SF_COUNT(kinds); i++)
        ck_assert_str_eq(facts_for("auto", kinds[i][0], kinds[i][1]).method, "splitters");
}

TEST("device", sublists_decline_a_forest_with_the_checksums_of_a_list) {
    enum { COUNT = 300, LEAF = 0, HEAD = 214, FORK = 107 };
    if (!choose(NULL, position_of("sublists"), SF_RANKS))
        return;
    ck_assert_uint_eq(node_hash(LEAF) + node_hash(HEAD) - node_hash(FORK),
                      node_hash(LEAF + HEAD - FORK));
    next[LEAF] = next[HEAD] = FORK;
    int32_t last = FORK;
    for (int32_t node = 1; node < COUNT; node++)
        if (node != HEAD && node != FORK) {
            next[last] = node;
            last = node;
        }
    next[last] = -1;
    stand.expects_races =
        stand.info->is_cpu; // two walks may meet before the survey's mistake shows
    assert_fails(solve(COUNT, &(sf_jump_facts){0}), SF_UNSUPPORTED, "lists only");
    close_bench(&stand);
}

TEST("pointer_jump", a_strided_order_meets_splitters_all_the_way) {
    enum { COUNT = 1 << 22, BITS = 9 };
    settings_t settings = {.count = COUNT, .spacing_bits = BITS};
    static const u32 strides[] = {2, 3, 512, 1024, 4096, 512 * 377, 512 * 987, 100003};
    for (size_t i = 0; i < SF_COUNT(strides); i++) {
        u32 stride = strides[i];
        u32 longest = 0;
        u32 length = 0;
        for (u32 column = 0; column < stride; column++) {
            for (u32 node = column; node < COUNT; node += stride) {
                length = is_splitter(node, settings) ? 0 : length + 1;
                longest = length > longest ? length : longest;
            }
        }
        ck_assert_msg(longest < 32 << BITS, "stride %u has a walk of %u", stride, longest);
    }
}

TEST("pointer_jump", the_comparison_finds_the_wrong_node_and_the_limit_holds) {
    int32_t links[] = {3, 5, 2, 1, 0, 2};
    uint64_t node;
    assert_ok(sf_jump_compare(SF_RANKS, links, NULL, 6, (int32_t[]){4, 2, 0, 3, 5, 1}, &node));
    ck_assert_uint_eq(node, 6);
    assert_ok(sf_jump_compare(SF_RANKS, links, NULL, 6, (int32_t[]){4, 2, 0, 3, 4, 1}, &node));
    ck_assert_uint_eq(node, 4);
    double halves[] = {0.5, 0.5, 0.5, 0.5, 0.5, 0.5};
    assert_ok(sf_jump_compare(SF_F64_WEIGHTED_RANKS, links, halves, 6,
                              (double[]){2, 1, 0, 1.5 + 1e-9, 2.5, 0.5}, &node));
    ck_assert_uint_eq(node, 3);

    sf_jump_plan *plan;
    stand = open_bench("host");
    assert_fails(sf_jump_create(stand.device, SF_RANKS, SF_MAX_NODES + 1, &plan), SF_INVALID,
                 "limit of 2^30");
    close_bench(&stand);
}

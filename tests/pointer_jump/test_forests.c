// The public calls on forests of every shape, at the sizes where the host changes its method, and
// the proof of their results.
#include "harness/experiments/shapes.h"
#include "harness/experiments/walk.h"
#include "pointer_jump/proof.h"
#include "pointer_jump/reference.h"
#include "tests/support/bench.h"
#include "tests/support/suite.h"

#include <math.h>
#include <omp.h>

enum { MOST = (1 << 20) + 77 };

static int32_t next[MOST], path[MOST];
static union {
    int32_t narrow[MOST];
    int64_t integers[MOST];
    double reals[MOST];
} weights, results, expected;

static sf_status call(sf_device *device, sf_jump_task task, uint32_t count, void *into) {
    sf_type type = sf_jump_result_type(task);
    if (sf_jump_sums_subtrees(task))
        return sf_subtree_sums(device, next, type, type == SF_I32 ? NULL : &weights, count, into);
    if (type != SF_I32)
        return sf_rank_weighted(device, next, type, &weights, count, into);
    return (task == SF_ROOTS ? sf_roots : sf_rank)(device, next, count, into);
}

static size_t bytes_of(sf_jump_task task, uint32_t count) {
    return count * sf_type_bytes(sf_jump_result_type(task));
}

static void draw(sf_jump_task task, const shape *form, uint32_t count) {
    shape_generate(form, count, count + task, next, path);
    shape_weigh(sf_jump_result_type(task), count, count, &weights);
}

static void assert_as_walked(sf_device *device, sf_jump_task task, uint32_t count,
                             const char *name) {
    walk_forest(task, next, &weights, (int32_t)count, &expected, path);
    memset(&results, 0x55, bytes_of(task, count));
    assert_ok(call(device, task, count, &results));
    ck_assert_msg(memcmp(&results, &expected, bytes_of(task, count)) == 0, "task %d, %s of %u",
                  task, name, count);
}

TEST_EACH("pointer_jump", the_host_agrees_with_the_walk_on_every_shape, SF_JUMP_TASKS) {
    bench stand = open_bench("host");
    const shape *form;
    for (size_t position = 0; (form = shape_at(position)); position++) {
        const uint32_t counts[] = {1, 100, 5000, (position + _i) % 2 ? 60001 : 140001};
        for (size_t i = 0; i < SF_COUNT(counts); i++) {
            draw(_i, form, counts[i]);
            assert_as_walked(stand.device, _i, counts[i], shape_name(form));
        }
    }
    close_bench(&stand);
}

// Its halves are a river and a random list, whose tail drains into the river.
TEST_EACH("pointer_jump", a_large_forest_may_be_near_and_scattered_at_once, SF_JUMP_TASKS) {
    bench stand = open_bench("host");
    uint32_t river = _i % 2 ? MOST / 8 : MOST - MOST / 8;
    draw(_i, shape_find("river"), river);
    shape_generate(shape_find("random"), MOST - river, 1, next + river, path);
    for (uint32_t node = river; node < MOST; node++)
        next[node] = next[node] < 0 ? 0 : next[node] + (int32_t)river;
    shape_weigh(sf_jump_result_type(_i), MOST, 1, &weights);
    assert_as_walked(stand.device, _i, MOST, "a mixture");
    close_bench(&stand);
}

TEST_EACH("pointer_jump", a_failure_leaves_the_results_and_success_may_overwrite_the_input,
          SF_JUMP_TASKS) {
    static const struct {
        const char *shape;
        uint32_t count;
    } inputs[] = {{"reversed", 900}, {"river", 900}, {"deep", 140001}};
    bench stand = open_bench("host");
    for (size_t i = 0; i < SF_COUNT(inputs); i++) {
        uint32_t count = inputs[i].count;
        size_t bytes = bytes_of(_i, count);
        draw(_i, shape_find(inputs[i].shape), count);
        int32_t last = (int32_t)count - 1, saved[] = {next[last - 1], next[last]};
        memset(&results, 0x55, bytes);
        memset(&expected, 0x55, bytes);
        next[last] = last + 1;
        assert_fails(call(stand.device, _i, count, &results), SF_INVALID, "out of range");
        memcpy(next + last - 1, (int32_t[]){last, last - 1}, sizeof saved);
        assert_fails(call(stand.device, _i, count, &results), SF_INVALID, "on a cycle");
        ck_assert(memcmp(&results, &expected, bytes) == 0);
        memcpy(next + last - 1, saved, sizeof saved);
        assert_as_walked(stand.device, _i, count, inputs[i].shape);
        void *input = sf_jump_has_weights(_i) ? (void *)&weights : next;
        assert_ok(call(stand.device, _i, count, input));
        ck_assert(memcmp(input, &expected, bytes) == 0);
    }
    close_bench(&stand);
}

TEST_EACH("pointer_jump", rounded_results_repeat_with_any_number_of_threads, 2) {
    enum { COUNT = 140001 };
    sf_jump_task task = _i ? SF_F64_SUBTREE_SUMS : SF_F64_WEIGHTED_RANKS;
    draw(task, shape_find("forked"), COUNT);
    for (uint32_t node = 0; node < COUNT; node++)
        weights.reals[node] = (weights.reals[node] - 500) / 7;
    for (int threads = 1; threads <= 5; threads += 2) {
        sf_device *host;
        omp_set_num_threads(threads);
        assert_ok(sf_device_open("host", &host));
        assert_ok(call(host, task, COUNT, threads == 1 ? &expected : &results));
        ck_assert(threads == 1 || memcmp(&results, &expected, bytes_of(task, COUNT)) == 0);
        sf_device_close(host);
    }
    uint64_t node;
    assert_ok(sf_jump_compare(task, next, &weights, COUNT, &results, &node));
    ck_assert_uint_eq(node, COUNT);
}

TEST("pointer_jump", ranks_need_little_memory_and_subtree_sums_check_their_arguments) {
    bench stand = open_bench("host");
    sf_jump_plan *plan;
    assert_ok(sf_jump_plan_create(stand.device, SF_RANKS, MOST, &plan));
    ck_assert_uint_lt(sf_jump_held_bytes(plan), (12 - sizeof(int32_t)) * MOST);
    sf_jump_plan_destroy(plan);
    assert_fails(sf_subtree_sums(stand.device, next, SF_I32, &weights, 1, &results), SF_INVALID,
                 "takes none");
    assert_fails(sf_subtree_sums(stand.device, next, SF_F32, &weights, 1, &results), SF_INVALID,
                 "SF_F64");
    assert_fails(sf_subtree_sums(stand.device, next, SF_F64, NULL, 1, &results), SF_INVALID,
                 "is NULL");
    assert_fails(
        sf_subtree_sums(stand.device, next, SF_I32, NULL, SF_MAX_SUBTREE_NODES + 1, &results),
        SF_INVALID, "limit of 2^29");
    close_bench(&stand);
}

// Runs a plan on the host, and compares its results with the walk's.
static sf_jump_plan *planned_run(sf_device *host, sf_jump_task task, const char *variant,
                                 uint32_t count) {
    sf_jump_plan *plan;
    sf_buffer links, own_weights, own_results;
    assert_ok(sf_jump_create(host, task, count, &plan));
    assert_ok(sf_buffer_wrap(host, next, sizeof next, &links));
    assert_ok(sf_buffer_wrap(host, &weights, sizeof weights, &own_weights));
    assert_ok(sf_buffer_wrap(host, &results, sizeof results, &own_results));
    assert_ok(sf_jump_run(plan, variant, &links, &own_weights, &own_results));
    walk_forest(task, next, &weights, (int32_t)count, &expected, path);
    ck_assert(memcmp(&results, &expected, bytes_of(task, count)) == 0);
    return plan;
}

// The leaves are the second half of the nodes, or every tenth.
TEST_EACH("pointer_jump", far_leaves_do_not_walk_a_near_stem_again_and_again, 4) {
    enum { COUNT = 400000 };
    bench stand = open_bench("host");
    sf_type type = _i % 2 ? SF_F64 : SF_I64;
    uint64_t state = 1;
    for (int32_t node = COUNT - 1, stem = -1; node >= 0; node--) {
        if (_i < 2 ? node >= COUNT / 2 : node % 10 == 5) {
            next[node] = 10 * (int32_t)(next_random(&state) % (COUNT / 20));
        } else {
            next[node] = stem;
            stem = node;
        }
    }
    shape_weigh(type, COUNT, 1, &weights);
    sf_jump_plan *plan =
        planned_run(stand.device, sf_jump_task_for(false, type), "splitters", COUNT);
    ck_assert_uint_ge(sf_jump_describe(plan)->jumps, COUNT / 2);
    ck_assert_uint_lt(sf_jump_describe(plan)->jumps, 12 * (uint64_t)COUNT);
    sf_jump_destroy(plan);
    close_bench(&stand);
}

TEST_EACH("pointer_jump", the_tour_takes_over_the_room_of_a_rake_that_gives_up, 2) {
    enum { COUNT = 300001 };
    bench stand = open_bench("host");
    sf_jump_task task = _i ? SF_F64_SUBTREE_SUMS : SF_SUBTREE_SIZES;
    draw(task, shape_find("random"), COUNT);
    sf_jump_plan *plan = planned_run(stand.device, task, "auto", COUNT);
    ck_assert_str_eq(sf_jump_describe(plan)->method, "euler");
    ck_assert_uint_lt(sf_jump_held_bytes(plan) / COUNT, _i ? 40 : 8); // beside that room
    sf_jump_destroy(plan);
    assert_as_walked(stand.device, task, COUNT, "random");
    close_bench(&stand);
}

TEST("pointer_jump", no_subtree_sum_is_a_negative_zero) {
    bench stand = open_bench("host");
    const int32_t sorted[] = {-1, 0, 1}, unsorted[] = {1, -1, 1};
    const double zeros[] = {-0.0, -0.0, -0.0};
    const sf_jump_lesson *variant;
    for (size_t i = 0; (variant = sf_task_variant_at(SF_F64_SUBTREE_SUMS, i / 2)); i++) {
        double sums[] = {1, 1, 1};
        assert_ok(sf_jump_solve(stand.device, SF_F64_SUBTREE_SUMS, variant->name,
                                i % 2 ? sorted : unsorted, zeros, 3, sums));
        for (int node = 0; node < 3; node++)
            ck_assert_msg(sums[node] == 0 && !signbit(sums[node]), "%s", variant->name);
    }
    close_bench(&stand);
}

static uint64_t first_unproved(sf_device *host, sf_jump_task task, uint32_t count) {
    uint64_t node;
    assert_ok(sf_jump_prove(host, task, next, &weights, count, &results, &node));
    return node;
}

TEST_EACH("pointer_jump", the_proof_finds_any_wrong_result_and_any_cycle, SF_JUMP_TASKS) {
    enum { COUNT = 70001 };
    bench stand = open_bench("host");
    sf_type type = sf_jump_result_type(_i);
    draw(_i, shape_find("union-find"), COUNT);
    uint64_t state = (uint64_t)_i;
    for (int trial = 0; trial < 3; trial++) {
        uint64_t node = trial ? next_random(&state) % COUNT : COUNT - 1;
        assert_ok(call(stand.device, _i, COUNT, &results));
        ck_assert_uint_eq(first_unproved(stand.device, _i, COUNT), COUNT);
        if (type == SF_F64)
            results.reals[node] = trial ? results.reals[node] * (1 + 1e-9) + 1e-9 : NAN;
        else if (type == SF_I64)
            results.integers[node]++;
        else
            results.narrow[node]++;
        ck_assert_uint_eq(first_unproved(stand.device, _i, COUNT), node);
    }
    // With no weight, zeros agree all the way round.
    memcpy(next, (int32_t[]){-1, 2, 1}, 3 * sizeof *next);
    memset(&weights, 0, 3 * sizeof(double));
    memset(&results, 0, 3 * sizeof(double));
    assert_fails(sf_jump_prove(stand.device, _i, next, &weights, 3, &results, &state), SF_INVALID,
                 "on a cycle");
    close_bench(&stand);
}

// Each step is off by far less than the bound of a whole result.
TEST_EACH("pointer_jump", the_proof_adds_up_the_errors_of_all_steps, 2) {
    enum { COUNT = 100000, STUCK_FROM = 114 };
    bench stand = open_bench("host");
    sf_jump_task task = sf_jump_task_for(_i, SF_F64);
    for (int32_t node = 0; node < COUNT; node++) {
        next[node] = !_i ? node - 1 : node + 1 < COUNT ? node + 1 : -1;
        weights.reals[node] = node == 1 ? 2e13 : 1;
    }
    assert_ok(call(stand.device, task, COUNT, &results));
    ck_assert(sf_jump_is_proved(stand.device, task, next, &weights, COUNT, &results));
    for (int32_t node = STUCK_FROM; node < COUNT; node++)
        results.reals[node] = results.reals[STUCK_FROM];
    ck_assert_uint_lt(first_unproved(stand.device, task, COUNT), COUNT);
    close_bench(&stand);
}

TEST_EACH("pointer_jump", rounded_and_infinite_results_are_proved_without_the_reference, 2) {
    enum { COUNT = 20001 };
    bench stand = open_bench("host");
    sf_jump_task task = sf_jump_task_for(_i, SF_F64);
    const shape *form;
    for (size_t position = 0; (form = shape_at(position)); position++) {
        draw(task, form, COUNT);
        for (uint32_t node = 0; node < COUNT; node++)
            weights.reals[node] = (weights.reals[node] - 300) / 7;
        uint32_t odd = COUNT / 2;
        while (next[odd] < 0 || next[odd] == (int32_t)odd)
            odd++;
        weights.reals[odd] = (double[]){0.1, NAN, INFINITY}[position % 3];
        weights.reals[COUNT / 3] = position % 2 ? -INFINITY : 0.1;
        assert_ok(call(stand.device, task, COUNT, &results));
        ck_assert_msg(sf_jump_is_proved(stand.device, task, next, &weights, COUNT, &results), "%s",
                      shape_name(form));
        results.reals[odd] = isfinite(results.reals[odd]) ? INFINITY : 1;
        ck_assert_uint_eq(first_unproved(stand.device, task, COUNT), odd);
    }
    close_bench(&stand);
}

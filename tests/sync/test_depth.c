// An error bound rests on the depth that a plan states, so that must cover the longest real chain.
#include "reduce/method.h"
#include "sync/schedule.h"
#include "tests/support/bench.h"
#include "tests/support/depth.h"
#include "tests/support/pairings.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static const sf_operator *const meters[] = {&depth_meter_i32, &depth_meter_i64};

// How far the longest chain is above the stated depth.
static int64_t excess_at(const bench *stand, const sf_operator *meter, const sf_request *request,
                         uint64_t count) {
    void *elements = calloc(count, meter->element_bytes);
    sf_value chain;
    assert_ok(reduce_elements(stand, meter, request, elements, count, &chain));
    free(elements);
    ck_assert_int_ge(chain.integer, sf_tree_depth(count)); // as in any sum
    return chain.integer - (int64_t)facts_at(stand, meter, request, count).depth;
}

// The stage's partners state their own depths closely, so they have no slack that could hide its
// fault. A group stage gets one large, full group, and the others get few threads or many groups.
static int64_t excess_of_stage(const bench *stand, const sf_operator *meter,
                               const sf_stage *stage) {
    static const unsigned group_sizes[] = {[SF_LOAD] = 2, [SF_GROUP] = 512, [SF_GRID] = 4};
    static const struct {
        uint64_t count, wave;
    } runs[] = {{1024, 1}, {1, 1}, {127, 3}, {1022, 3}, {4095, 1}, {2047, 256}};
    sf_request request = {"stride+barrier+host", .lanes = stand->info->lanes, .replacement = stage};
    request.group_size = stage->warps == SF_ONE_WARP ? 0 : group_sizes[stage->kind];
    while (!stand->info->is_simulated && !stand->info->is_cpu && request.group_size > 256)
        request.group_size /= 2; // all that a GPU's OpenCL may allow
    request.least_items = stage->kind == SF_LOAD && sf_load_is_fixed(stage) ? 0 : 2;
    int64_t worst = INT64_MIN;
    for (size_t i = 0; i < (stage->kind == SF_GROUP ? 1 : SF_COUNT(runs)); i++) {
        request.wave = runs[i].wave;
        int64_t excess = excess_at(stand, meter, &request, runs[i].count);
        worst = excess > worst ? excess : worst;
    }
    return worst;
}

// A chain depends on the templates and not on the runtime, so one serves unless the run is full.
static bool is_measured_here(const sf_device_info *device, unsigned features) {
    size_t first = 0;
    while (features & ~runtime_at(first)->features)
        first++;
    return has_features(device, features) &&
           (is_full_run() || runtime_at(first) == runtime_of(device));
}

// A stage that takes no floats has no error to bound.
TEST_EACH("device", every_stage_states_a_depth_that_covers_its_longest_chain, SF_STAGE_KINDS) {
    bench stand = open_bench(NULL);
    unsigned measured = 0;
    const sf_stage *stage;
    for (size_t i = 0; (stage = sf_stage_at(i)); i++) {
        if (stage->kind != (sf_stage_kind)_i || !stage_takes(stage, meters[0]) ||
            !is_measured_here(stand.info, features_of_stage(stage, meters[0])))
            continue;
        for (size_t size = 0; size < (stage->kind == SF_LOAD ? SF_COUNT(meters) : 1); size++) {
            int64_t excess = excess_of_stage(&stand, meters[size], stage);
            ck_assert_msg(excess <= 0, "%s stage %s has a chain of %lld more than it states",
                          sf_stage_kind_name(stage->kind), stage->name, (long long)excess);
        }
        measured++;
    }
    if (!measured)
        skip_as_expected("other runtimes measure these stages");
    close_bench(&stand);
}

// From one task to more than the 64 at which tasks stop getting shorter.
TEST_EACH("sync", the_hosts_loops_state_a_depth_that_covers_their_longest_chain, SF_COUNT(meters)) {
    static const uint64_t bytes[] = {8, 504, 32760, (512 << 10) - 8, 512 << 10, (17 << 20) - 8};
    bench stand = open_bench("host");
    unsigned loops = 0;
    const sf_algorithm *loop;
    for (size_t i = 0; (loop = sf_algorithm_at(i)); i++) {
        if (loop->on_device) // it is one of the other loops with another operator, or exact
            continue;
        for (size_t size = 0; size < SF_COUNT(bytes); size++)
            ck_assert_int_le(excess_at(&stand, meters[_i], &(sf_request){.name = loop->name},
                                       bytes[size] / meters[_i]->element_bytes),
                             0);
        loops++;
    }
    ck_assert_uint_ge(loops, 2);
    close_bench(&stand);
}

static uint64_t forget_the_leftovers(uint64_t items, size_t element_bytes) {
    return sf_chunk_depth(items, element_bytes) - SF_CHUNK_STEP_BYTES / element_bytes;
}

static void forget_the_hosts_tree(const sf_grid_rule *rule, uint64_t count, sf_layout *layout) {
    sf_schedule_host.lay_out(rule, count, layout);
    layout->depth -= sf_tree_depth(layout->result_slots);
}

TEST("oclgrind", a_depth_that_is_stated_too_low_is_found) {
    bench stand = open_bench(NULL);
    sf_schedule forgetful = sf_schedule_host;
    forgetful.lay_out = forget_the_hosts_tree;
    sf_stage faulty[] = {*sf_stage_find(SF_LOAD, "chunk", strlen("chunk")),
                         *sf_stage_find(SF_GROUP, "raking", strlen("raking")),
                         *sf_stage_find(SF_GRID, "host", strlen("host"))};
    faulty[SF_LOAD].depth = forget_the_leftovers;
    faulty[SF_GROUP].depth = NULL;
    faulty[SF_GRID].schedule = &forgetful;
    for (size_t i = 0; i < SF_COUNT(faulty); i++)
        ck_assert_int_gt(excess_of_stage(&stand, meters[0], &faulty[i]), 0);
    close_bench(&stand);
}

TEST("sync", a_loop_of_the_host_that_is_deeper_than_stated_is_found) {
    bench stand = open_bench("host");
    sf_operator one_total = depth_meter_i32;
    one_total.fold_vector = one_total.fold_serial;
    ck_assert_int_gt(excess_at(&stand, &one_total, &(sf_request){.name = "threads"}, 1000), 0);
    close_bench(&stand);
}

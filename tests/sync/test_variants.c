// Every variant gives the exact answer on the device under test.
#include "tests/support/bench.h"
#include "tests/support/matrix_product.h"
#include "tests/support/pairings.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static const char *const short_names[] = {"barrier", "simd", "hybrid", "multipass", "auto"};
enum { NAMES = SF_COUNT(short_names) };

// The lanes that the device has, even emulated ones, which are never the default.
static sf_request request_for(const bench *stand, const char *name) {
    return (sf_request){name, .lanes = stand->info->lanes};
}

static uint64_t longest_for_boundaries(const bench *stand) {
    return stand->is_oclgrind ? 1100 : (stand->info->is_simulated ? stand->largest : 300000);
}

// Unless the run is full, the variants take turns at the operators, and all get the matrices.
TEST_EACH("device", every_operator_is_right_at_every_boundary,
          is_full_run() ? NAMES *operator_count() : operator_count() + NAMES - 1) {
    bench stand = open_bench(NULL);
    const sf_operator *op = operator_at(is_full_run() ? _i / NAMES : _i);
    sf_request request = request_for(&stand, short_names[_i % NAMES]);
    // Small groups bring the pass boundaries within reach.
    if (strcmp(request.name, "barrier") == 0)
        request.group_size = 8;
    if (strcmp(request.name, "hybrid") == 0)
        request.group_size = 2 * stand.info->warp_width;
    if (needs_type(stand.info, op->type))
        check_boundaries(&stand, op, &request, longest_for_boundaries(&stand));
    close_bench(&stand);
}

TEST_EACH("device", jumping_sums_keep_the_order_at_every_boundary, 6) {
    static const char *const names[] = {"jump", "jump-simd", "jump-hybrid"};
    bench stand = open_bench(NULL);
    sf_request request = request_for(&stand, names[_i / 2]);
    // The matrices get small groups for the sake of many passes, and the sum the default ones.
    if (_i % 2 && _i / 2 != 1)
        request.group_size = 4 * stand.info->warp_width;
    check_boundaries(&stand, _i % 2 ? &matrix_product : operator_named("sum", SF_F32), &request,
                     longest_for_boundaries(&stand));
    close_bench(&stand);
}

TEST_EACH("device", defaults_are_right_at_every_boundary, NAMES) {
    bench stand = open_bench(NULL);
    uint64_t group = stand.info->max_group_size;
    // Far enough for the third pass of the largest group, where that does not take too long.
    bool is_far =
        stand.is_oclgrind || ((stand.info->is_simulated || group > 4096) && !is_full_run());
    uint64_t largest = is_far ? stand.largest : group * group + 2;
    check_boundaries(&stand, operator_named("sum", SF_F32), &(sf_request){.name = short_names[_i]},
                     largest > stand.largest ? largest : stand.largest);
    close_bench(&stand);
}

TEST_EACH("device", vector_lanes_work_beside_real_ones, 2) {
    bench stand = open_bench(NULL);
    sf_request request = {_i ? "hybrid" : "simd", _i ? 64 : 0, .lanes = SF_LANES_VECTOR};
    check_boundaries(&stand, &matrix_product, &request, stand.largest / 4);
    close_bench(&stand);
}

// A CPU's `auto` is another variant, so its stages get their boundaries here too.
TEST_EACH("device", the_stages_of_a_gpus_auto_are_right_at_every_boundary, 4) {
    bench stand = open_bench(NULL);
    const sf_operator *op =
        operator_named(_i % 2 ? (_i < 2 ? "sum" : "dot") : "argmin", _i < 2 ? SF_F32 : SF_I64);
    sf_request request =
        request_for(&stand, stand.info->features & SF_FEATURE_SHUFFLE ? "wide+shuffle+last"
                                                                      : "wide+barrier+recursive");
    // With the largest group, each lane of the first warp has several warps' totals to fold.
    request.group_size = _i == 3 && !stand.is_oclgrind ? stand.info->max_group_size / 2 : 64;
    if (stand.info->is_cpu || strcmp(stand.info->backend, "opencl") != 0 || _i < 3)
        check_boundaries(&stand, op, &request, stand.largest);
    else
        skip_as_expected("a GPU's OpenCL driver may allow this kernel smaller groups only");
    close_bench(&stand);
}

TEST("device", a_hybrid_group_may_be_one_warp) {
    bench stand = open_bench(NULL);
    sf_request request = request_for(&stand, "hybrid");
    request.group_size = stand.info->warp_width;
    check_boundaries(&stand, &matrix_product, &request, 1100);
    close_bench(&stand);
}

TEST_EACH("device", pairings_are_right_at_seeded_lengths, tested_pairing_count()) {
    bench stand = open_bench(NULL);
    pairing chosen = tested_pairing_at(stand.info, (size_t)_i);
    sf_request request = pairing_request(stand.info, &chosen);
    uint64_t state = (uint64_t)_i;
    if (!chosen.op)
        skip_as_expected(sf_last_error());
    // Even a CPU gets several groups, and more of them than run at once.
    if (chosen.op && !sf_load_is_fixed(chosen.stages[SF_LOAD])) {
        request.least_items = 8;
        request.wave = 2 * stand.info->compute_units + 1;
    }
    uint64_t largest = stand.is_oclgrind ? stand.largest / 2 : stand.largest / 8;
    for (int shift = 0; chosen.op && shift < 15; shift += 3)
        check_known_answer(&stand, chosen.op, &request,
                           (largest - next_random(&state) % (largest / 2)) >> shift, state);
    close_bench(&stand);
}

// These spell out an instruction or a built-in for each kind of accumulator.
TEST_EACH("device", built_ins_are_right_for_each_kind_of_scalar, 4 * 6) {
    static const char *const names[] = {"two+atomic+atomic", "two+sub-group+cas", "two+redux+cas",
                                        "two+work-group+lock"};
    static const struct {
        const char *op;
        sf_type type;
    } kinds[] = {{"sum", SF_F32}, {"sum", SF_F64}, {"sum", SF_I32},
                 {"dot", SF_I64}, {"min", SF_F32}, {"max", SF_I64}};
    bench stand = open_bench(NULL);
    const sf_operator *op = operator_named(kinds[_i % 6].op, kinds[_i % 6].type);
    sf_request request = request_for(&stand, names[_i / 6]);
    request.group_size = 2 * stand.info->warp_width;
    if (op->accumulator_bytes > 8 && strstr(request.name, "+cas"))
        request.replacement = sf_stage_find(SF_GRID, "host", strlen("host"));
    bool is_supported = needs_variant(stand.info, op, &request);
    for (uint64_t seed = 1; is_supported && seed < 5; seed++)
        check_known_answer(&stand, op, &request, 211 * seed, seed);
    close_bench(&stand);
}

TEST("device", a_group_above_the_limit_is_refused) {
    bench stand = open_bench(NULL);
    sf_piece_plan *plan;
    sf_request request = {"barrier",
                          .group_size = 1U << sf_tree_depth(stand.info->max_group_size + 1)};
    assert_fails(
        sf_piece_plan_create(stand.device, operator_named("sum", SF_F32), &request, 100, &plan),
        SF_UNSUPPORTED, "above the limit");
    close_bench(&stand);
}

#include "harness/kernel/variant_check.h"

#include "harness/base/support.h"
#include "harness/kernel/trial_input.h"
#include "kernels/runtime/sim/sim.h"
#include "pointer_jump/reference.h"
#include "reduce/piece_plan.h"
#include "reduce/reference.h"

#include <glib.h>

// The inputs are sound, so it is the variant's fault if a launch stops or a wait runs out.
static sf_status unless_variants_fault(sf_status status) {
    return status == SF_DEVICE_ERROR || status == SF_INVALID ? SF_OK : status;
}

static sf_status run_plan(sf_piece_plan *plan, const sf_operator *op, const sf_buffer *inputs,
                          sf_value *value) {
    sf_accumulator total;
    SF_TRY(sf_piece_plan_poison(plan));
    SF_TRY(sf_piece_plan_run(plan, inputs, &total));
    return op->finish(&total, value);
}

static sf_status judge_plan(sf_device *sim, sf_piece_plan *plan, const sf_operator *op,
                            uint64_t size, uint32_t seed, variant_outcome *outcome) {
    g_autofree void *elements = trial_input(op, size, seed);
    sf_buffer input;
    SF_TRY(sf_buffer_share(sim, elements, size * op->element_bytes, &input));
    sf_value actual;
    sf_status status = run_plan(plan, op, (sf_buffer[]){input, input}, &actual);
    sf_buffer_free(&input);
    if (status != SF_OK)
        return unless_variants_fault(status);
    sf_reference expected = sf_reference_of(op, elements, op->inputs > 1 ? elements : NULL, size);
    // Sums of these inputs are exact, but those of their squares are not.
    uint64_t depth = op->inputs > 1 ? sf_piece_plan_describe(plan)->depth : 0;
    outcome->is_right = sf_reference_judge(&expected, actual, depth).right;
    if (!outcome->is_right) {
        expected.value.type = actual.type;
        outcome->expected = value_text(expected.value);
        outcome->actual = value_text(actual);
    }
    return SF_OK;
}

// One list, in a random order.
static int32_t *trial_list(uint64_t size, uint32_t seed) {
    int32_t *next = allocate(size, sizeof *next);
    next[0] = -1;
    for (uint64_t node = 1; node < size; node++) {
        uint64_t before = trial_draw(seed, node) % node;
        next[node] = next[before];
        next[before] = (int32_t)node;
    }
    return next;
}

static sf_status try_ranking(sf_device *sim, const char *variant, uint64_t size, uint32_t seed,
                             variant_outcome *outcome) {
    SF_TRY(sf_jump_check(sf_device_describe(sim), SF_RANKS, variant));
    g_autofree int32_t *next = trial_list(size, seed);
    g_autofree int32_t *expected = allocate(size, sizeof *expected);
    g_autofree int32_t *actual = allocate(size, sizeof *actual);
    SF_TRY(sf_jump_reference(SF_RANKS, next, NULL, size, expected));
    sf_status status = sf_jump_solve(sim, SF_RANKS, variant, next, NULL, size, actual);
    if (status != SF_OK) // a text that does not compile leaves no finding
        return status == SF_INVALID || sf_sim_first_fault(sim) ? SF_OK : status;
    uint64_t node = 0;
    while (node < size && expected[node] == actual[node])
        node++;
    outcome->is_right = node == size;
    if (!outcome->is_right) {
        outcome->expected = value_text((sf_value){SF_I32, .integer = expected[node]});
        outcome->actual = value_text((sf_value){SF_I32, .integer = actual[node]});
    }
    return SF_OK;
}

sf_status try_variant(sf_device *sim, const sf_request *variant, const sf_operator *op,
                      uint64_t size, uint32_t seed, variant_outcome *outcome) {
    *outcome = (variant_outcome){0};
    if (!op)
        return try_ranking(sim, variant->name, size, seed, outcome);
    sf_piece_plan *plan;
    SF_TRY(sf_piece_plan_create(sim, op, variant, size, &plan));
    outcome->group_size = sf_piece_plan_describe(plan)->group_size;
    sf_status status = judge_plan(sim, plan, op, size, seed, outcome);
    sf_piece_plan_destroy(plan);
    return status;
}

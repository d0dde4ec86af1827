#include "harness/bench/reduction_case.h"

#include "harness/base/numbers.h"
#include "harness/base/support.h"
#include "harness/experiments/peers/module.h"
#include "harness/experiments/peers/peers.h"
#include "reduce/operators.h"

#include <float.h>
#include <math.h>

enum { LINE_BYTES = 64 };

static bool adds(const bench_case *input) {
    return text_is(input->op, "sum") || text_is(input->op, "dot");
}

bool data_matters(const bench_case *input) {
    if (text_is(input->data, "sorted"))
        return !text_is(input->op, "dot") && (!adds(input) || sf_type_is_float(input->type));
    return text_is(input->data, "uniform") ||
           (sf_type_is_float(input->type) && (adds(input) || text_is(input->data, "nan")));
}

sf_status open_reduction_case(bench_case *input) {
    reduction_case *state = input->state;
    SF_TRY(sf_operator_find(input->op, input->type, &state->op));
    while (sf_operator_at(state->which, input->type) != state->op)
        state->which++;
    bench_array *first = &input->inputs[0];
    SF_TRY(bench_allocate(first, input->type, state->op->inputs * input->count + LINE_BYTES));
    first->count = input->count;
    if (state->is_aligned)
        first->elements = (char *)first->elements + (0 - (uintptr_t)first->elements) % LINE_BYTES;
    // NumPy's dot product of integers would wrap.
    bool must_be_small = state->which == SF_DOT && !state->op->rounds;
    bool is_exact = text_is(input->data, "small"); // in any order, even in f32
    bench_fill(first, must_be_small ? "small" : input->data, input->seed);
    if (state->which == SF_DOT) {
        input->inputs[1] = *first;
        input->inputs[1].elements =
            (char *)first->elements + input->count * state->op->element_bytes;
        bench_fill(&input->inputs[1],
                   must_be_small                                    ? "small"
                   : is_exact || text_is(input->data, "cancelling") ? "ones"
                                                                    : "uniform",
                   ~input->seed);
    }
    state->reference =
        sf_reference_of(state->op, first->elements, input->inputs[1].elements, input->count);
    return bench_allocate(&input->output, state->reference.value.type == SF_I64 ? SF_I64 : SF_F64,
                          1);
}

void store_value(const bench_case *input, sf_value value) {
    if (input->output.type == SF_I64)
        *(int64_t *)input->output.elements = value.integer;
    else
        *(double *)input->output.elements = value.real;
}

static bool is_within(const bench_case *input, uint64_t depth) {
    const sf_reference *reference = &((const reduction_case *)input->state)->reference;
    sf_value value = {.type = reference->value.type};
    memcpy(value.type == SF_I64 ? (void *)&value.integer : &value.real, input->output.elements,
           sizeof value.real);
    // The bound for any order of additions soon exceeds a sum of f32 itself.
    sf_judgement found = sf_reference_judge(reference, value, depth);
    double usual =
        (double)(32 * FLT_EPSILON * reference->magnitude) + fabs(reference->value.real) / 100;
    if (found.right && (depth == 0 || found.error == 0 || found.error <= usual))
        return true;
    sf_set_error("it gave %s, and the reference is %s", value_text(value).text,
                 value_text(reference->value).text);
    return false;
}

bool verify_bounded(bench_turn *self) { return is_within(self->input, self->input->count); }

bool verify_rounded(bench_turn *self) {
    return self->runner->role == ROLE_OURS ? is_within(self->input, 0) : verify_bounded(self);
}

static sf_status prepare_xsum(bench_turn *self) {
    return adds(self->input) && sf_type_is_float(self->input->type) ? SF_OK : DOES_NOT_APPLY;
}

const bench_runner numpy_runner = {"numpy", ROLE_PEER, .python = "reductions.with_numpy"};
const bench_runner xsum_runner = {"xsum", ROLE_PEER, .python = "reductions.with_xsum",
                                  prepare_xsum};

static sf_status prepare_module(bench_turn *self) {
    if (!text_is(self->input->op, "sum") || self->input->type == SF_I64)
        return DOES_NOT_APPLY;
    SF_TRY(load_module(self->runner->name, self->runner->detail, "syncfold_peer",
                       (const void **)&self->state));
    self->version = ((const peer_module *)self->state)->version();
    return SF_OK;
}

static sf_status run_module(bench_turn *self) {
    const bench_case *input = self->input;
    any_element total;
    const char *failure =
        ((const peer_module *)self->state)
            ->run(&(peer_call){.type = input->type, input->count, input->inputs->elements, &total});
    store_value(input,
                (sf_value){.real = input->type == SF_F32 ? total.f32 : total.f64, total.i64});
    return failure ? sf_fail(SF_INVALID, "%s", failure) : SF_OK;
}

const bench_runner openmp_runner = {"openmp", ROLE_PEER, run_module, .prepare = prepare_module,
                                    .detail = "a compiler with OpenMP"};
const bench_runner tbb_runner = {"tbb", ROLE_PEER, run_module, .prepare = prepare_module,
                                 .detail = "libtbb-dev"};

// planted-syncfold: the command, with faulty variants added for the harness to catch.
#include "harness/base/support.h"
#include "harness/cli/commands.h"
#include "harness/experiments/variants.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define LOAD_THAT(body)                                                                            \
    "FUNCTION accumulator_t load(inputs_t inputs, index_t thread, index_t threads) {\n"            \
    "    accumulator_t mine = thread < inputs.count ? fetch(inputs, thread) : identity();\n"       \
    "    bool chosen = inputs.first_pass && thread == inputs.count / 2;\n"                         \
    "    " body "\n"                                                                               \
    "    return mine;\n"                                                                           \
    "}\n"

static const struct {
    const char *name;
    sf_stage_kind kind;
    const char *text;
} faulty_stages[] = {
    {"drops", SF_LOAD, LOAD_THAT("if (chosen) return identity();")},
    {"doubles", SF_LOAD, LOAD_THAT("if (chosen) return combine(mine, mine);")},
    {"loses-last", SF_LOAD,
     LOAD_THAT("if (inputs.first_pass && thread + 1 == inputs.count) return identity();")},
    {"zero", SF_LOAD, LOAD_THAT("mine = identity();")},
    {"nan", SF_LOAD, LOAD_THAT("if (chosen) return POSITIVE_INFINITY * (mine - mine);")},
    {"overruns", SF_LOAD,
     LOAD_THAT("if (chosen) return combine(mine, fetch(inputs, inputs.count));")},
    {"truncates", SF_LOAD, LOAD_THAT("mine = (i32)mine;")},
    {"crashes", SF_LOAD, LOAD_THAT("if (chosen) return fetch(inputs, (index_t)1 << 56);")},
    {"hangs", SF_LOAD,
     LOAD_THAT("while (chosen && *(volatile GLOBAL const element_t *)inputs.elements < 99) {}")},
    {"unwritten", SF_GRID,
     "KERNEL void reduce_partials(GLOBAL const accumulator_t *partials,\n"
     "                            index_t count, GLOBAL accumulator_t *results) {}\n"},
};

// As a driver that compiles a kernel at its first launch.
static sf_status run_compiling_first(variant_instance *self, const sf_buffer *input,
                                     sf_accumulator *total) {
    static bool has_compiled;
    if (!has_compiled)
        sleep(1);
    has_compiled = true;
    return plan_functions.run(self, input, total);
}

// These wrap a right f64 sum, and go wrong once both checks and several samples are behind them.
enum { RUNS_BEFORE_THE_FAULT = 40 };
static unsigned runs;

static sf_status prepare_counting(variant_instance *self, what_ran *ran) {
    runs = 0;
    return plan_functions.prepare(self, ran);
}

static sf_status run_wrong_later(variant_instance *self, const sf_buffer *input,
                                 sf_accumulator *total) {
    SF_TRY(plan_functions.run(self, input, total));
    double *sum = (double *)total;
    if (runs++ == RUNS_BEFORE_THE_FAULT)
        *sum = self->who->detail ? nextafter(*sum, 0) : *sum + 1;
    return SF_OK;
}

int main(int argc, char **argv) {
    static sf_stage stages[SF_COUNT(faulty_stages)];
    static reduction_variant registered[SF_COUNT(faulty_stages)];
    const sf_stage *classic[SF_STAGE_KINDS];
    sf_stages_parse("one+barrier+recursive", classic);
    for (size_t i = 0; i < SF_COUNT(faulty_stages); i++) {
        stages[i] = *classic[faulty_stages[i].kind];
        stages[i].template_text = faulty_stages[i].text;
        registered[i] = (reduction_variant){faulty_stages[i].name, .functions = &plan_functions,
                                            .request = {"barrier", 32, .replacement = &stages[i]}};
        variant_register(&registered[i]);
    }

    static variant_functions fickle;
    fickle = plan_functions;
    fickle.prepare = prepare_counting;
    fickle.run = run_wrong_later;
    static const reduction_variant wrong_later = {"wrong-later", .functions = &fickle,
                                                  .request = {"auto"}};
    static const reduction_variant drifts = {"drifts", .functions = &fickle, .request = {"auto"},
                                             .detail = "by one bit"};
    variant_register(&wrong_later);
    variant_register(&drifts);

    static variant_functions lazy;
    lazy = plan_functions;
    lazy.run = run_compiling_first;
    static const reduction_variant compiles_late = {"compiles-late", .functions = &lazy,
                                                    .request = {"auto"}};
    variant_register(&compiles_late);
    return run_command(argc, argv);
}

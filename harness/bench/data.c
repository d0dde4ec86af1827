// The kinds of data.
#include "harness/bench/job.h"
#include "reduce/generate.h"

#include <math.h>

static double real_at(const bench_array *array, uint64_t index) {
    return array->type == SF_F32 ? ((float *)array->elements)[index]
                                 : ((double *)array->elements)[index];
}

static void set_real(const bench_array *array, uint64_t index, double value) {
    if (array->type == SF_F32)
        ((float *)array->elements)[index] = (float)value;
    else
        ((double *)array->elements)[index] = value;
}

// Box and Muller's transform of two uniform numbers. Four deviations span 2^115, or 2^46 for f32.
static void make_log_normal(const bench_array *array) {
    double deviation = array->type == SF_F32 ? 4 : 10;
#pragma omp parallel for
    for (uint64_t pair = 0; pair < array->count / 2; pair++) {
        double radius = deviation * sqrt(-2 * log(1 - real_at(array, 2 * pair)));
        double angle = 2 * M_PI * real_at(array, 2 * pair + 1);
        set_real(array, 2 * pair, exp(radius * cos(angle)));
        set_real(array, 2 * pair + 1, exp(radius * sin(angle)));
    }
}

void bench_fill(const bench_array *array, const char *kind, uint64_t seed) {
    static const struct {
        const char *name;
        sf_pattern pattern;
    } patterns[] = {{"positive", SF_POSITIVE},    {"wide", SF_POSITIVE},
                    {"small", SF_SMALL_INTEGERS}, {"ones", SF_ONES},
                    {"sorted", SF_IOTA},          {"cancelling", SF_CANCELLING}};
    sf_recipe recipe = {array->type, SF_UNIFORM, seed, array->count, .shift = 80};
    for (size_t i = 0; i < SF_COUNT(patterns); i++)
        if (text_is(kind, patterns[i].name))
            recipe.pattern = patterns[i].pattern;
    sf_generate_on_host(&recipe, array->elements);
    if (text_is(kind, "wide"))
        make_log_normal(array);
    if (text_is(kind, "nan") && array->count)
        set_real(array, array->count - 1 - seed % (array->count / 16 + 1), NAN);
}

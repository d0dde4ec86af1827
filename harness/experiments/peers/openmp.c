#include "harness/experiments/peers/module.h"
#include "kernels/runtime/team.h"

#define DEFINE_SUM(name, element_t, accumulator_t)                                                 \
    SF_FOR_EACH_VECTOR_UNIT                                                                        \
    static void name(const peer_call *call) {                                                      \
        const element_t *elements = call->input;                                                   \
        uint64_t count = call->count;                                                              \
        accumulator_t sum = 0;                                                                     \
        _Pragma("omp parallel for simd reduction(+ : sum)") for (uint64_t i = 0; i < count; i++)   \
            sum += elements[i];                                                                    \
        *(accumulator_t *)call->result = sum;                                                      \
    }

DEFINE_SUM(sum_f32, float, float)
DEFINE_SUM(sum_f64, double, double)
DEFINE_SUM(sum_i32, int32_t, int64_t)

static const char *version(void) { return "OpenMP of compiler " __VERSION__; }

static const char *run(peer_call *call) {
    if (call->type == SF_F32)
        sum_f32(call);
    else if (call->type == SF_F64)
        sum_f64(call);
    else
        sum_i32(call);
    return NULL;
}

PEER_MODULE = {version, PEER_RESULT_ON_HOST, .run = run};

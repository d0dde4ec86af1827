// The steps of pointer jumping, compiled for the host.
#include "pointer_jump/engine.h"

#include "kernels/runtime/team.h"
#include "sync/element.h"

#define ON_CPU
#include "kernels/templates/jump/job.cl"
#include "kernels/templates/jump/values.cl"

#include "kernels/templates/jump/async.cl"
#include "kernels/templates/jump/gather.cl"
#include "kernels/templates/jump/heads.cl"
#include "kernels/templates/jump/mate.cl"
#include "kernels/templates/jump/nodes.cl"
#include "kernels/templates/jump/sublists.cl"
#include "kernels/templates/jump/wyllie.cl"

#define AS_FUNCTION(name, template)                                                                \
    SF_FOR_EACH_VECTOR_UNIT                                                                        \
    static void run_##name(const job_t *job) { name##_step(*job); }
SF_PORTABLE_STEPS(AS_FUNCTION)

#define AS_ADDRESS(type, name) addresses[SF_AT_##name],
#define AS_CASE(name, template)                                                                    \
    case SF_STEP_##name:                                                                           \
        run_##name(&job);                                                                          \
        break;

void FOR_TYPE(sf_host_steps)(sf_step step, void *const addresses[SF_PLACES], settings_t settings,
                             u32 thread, u32 threads) {
    job_t job = {JOB_BUFFERS(AS_ADDRESS) settings, thread, threads};
    switch (step) {
        SF_PORTABLE_STEPS(AS_CASE)
    default:
        break;
    }
}

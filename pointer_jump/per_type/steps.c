// The steps of pointer jumping, compiled for the host.
#include "pointer_jump/engine.h"

#include "kernels/runtime/team.h"
#include "sync/element.h"

#define ON_CPU
#define add_and_synchronize(counter, amount) __atomic_fetch_add(counter, amount, __ATOMIC_ACQ_REL)
#include "kernels/templates/jump/job.cl"
#include "kernels/templates/jump/values.cl"

#include "kernels/templates/jump/async.cl"
#include "kernels/templates/jump/children.cl"
#include "kernels/templates/jump/claims.cl"
#include "kernels/templates/jump/euler.cl"
#include "kernels/templates/jump/gather.cl"
#include "kernels/templates/jump/heads.cl"
#include "kernels/templates/jump/mate.cl"
#include "kernels/templates/jump/nodes.cl"
#include "kernels/templates/jump/sublists.cl"
#include "kernels/templates/jump/wyllie.cl"

#include "kernels/templates/jump/splitters.cl"
#include "kernels/templates/jump/unwatched.cl"
#include "kernels/templates/jump/words.cl"

#include "kernels/templates/jump/counters.cl"
#include "kernels/templates/jump/rake.cl"
#include "kernels/templates/jump/sweep.cl"
#include "kernels/templates/jump/trunks.cl"

#define AS_ADDRESS(type, name) launch->arguments[SF_AT_##name].buffer->handle,

static job_t job_of(const sf_launch *launch, uint64_t group) {
    return (job_t){JOB_BUFFERS(AS_ADDRESS) * (const settings_t *)launch->arguments[SF_PLACES].value,
                   (u32)group, (u32)launch->groups[0]};
}

#define AS_FUNCTION(name, template)                                                                \
    SF_FOR_EACH_VECTOR_UNIT                                                                        \
    static void name(const sf_launch *launch, uint64_t group) {                                    \
        name##_step(job_of(launch, group));                                                        \
    }
SF_PORTABLE_STEPS(AS_FUNCTION)

#define AS_KERNEL(name, template) [SF_STEP_##name] = SF_HOST_KERNEL(name),
const sf_kernel FOR_TYPE(sf_host_steps)[] = {SF_PORTABLE_STEPS(AS_KERNEL)};

#include "harness/experiments/companions/each_element.h"

enum { GPU_GROUP = 256 };

sf_status prepare_each_element(cell *self, sf_tool tool, const char *name, element_job *job) {
    bool is_cpu = sf_device_describe(self->device)->is_cpu;
    job->group_size = tool.group_size = is_cpu ? 1 : GPU_GROUP;
    job->share = is_cpu ? CPU_SHARE : 1;
    return get_kernel(self, &tool, name, &job->kernel);
}

sf_status launch_each_element(sf_device *device, const element_job *job) {
    return LAUNCH(device, job->kernel, sf_divide_up(job->count, job->share * job->group_size),
                  job->group_size, SF_BUFFER_ARGUMENT(job->input), SF_BUFFER_ARGUMENT(job->output),
                  SF_VALUE_ARGUMENT(job->count), SF_VALUE_ARGUMENT(job->share));
}

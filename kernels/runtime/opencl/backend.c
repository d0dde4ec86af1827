// The OpenCL back end, through the ICD loader.
#include "kernels/runtime/backend.h"
#include "kernels/runtime/opencl/errors.h"
#include "kernels/runtime/opencl/parameters.h"
#include "kernels/runtime/opencl/probe.h"
#include "kernels/runtime/opencl/programs.h"

#include <stdlib.h>

typedef struct {
    cl_event first_launch;
    cl_event last_launch;
} launch_events;

static sf_status get_to_know(sf_device *device) {
    device->state = calloc(1, sizeof(launch_events));
    if (!device->state)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    sf_opencl_describe(device->native.device, &device->info);
    sf_opencl_probe_subgroups(device);
    return SF_OK;
}

static sf_status opencl_open(sf_device *device, unsigned index) {
    cl_device_id id = device->native.device = sf_opencl_device(index);
    cl_int code;
    device->native.context = clCreateContext(NULL, 1, &id, NULL, NULL, &code);
    SF_TRY(sf_opencl_check(code, "clCreateContext"));
    device->native.queue =
        clCreateCommandQueue(device->native.context, id, CL_QUEUE_PROFILING_ENABLE, &code);
    SF_TRY(sf_opencl_check(code, "clCreateCommandQueue"));
    return get_to_know(device);
}

static sf_status opencl_adopt(sf_device *device, void *queue) {
    cl_command_queue_properties properties;
    sf_native native = {.queue = queue};
    if (!queue)
        return sf_fail(SF_INVALID, "the queue is NULL");
    SF_TRY(CALL(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                NULL));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return sf_fail(SF_INVALID,
                       "the queue is out of order, and a pass must wait for the one before");
    SF_TRY(CALL(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &native.device,
                NULL));
    SF_TRY(CALL(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &native.context,
                NULL));
    clRetainContext(native.context);
    clRetainCommandQueue(queue);
    device->native = native;
    return get_to_know(device);
}

static void forget_events(launch_events *events) {
    if (events->first_launch)
        clReleaseEvent(events->first_launch);
    if (events->last_launch)
        clReleaseEvent(events->last_launch);
    *events = (launch_events){0};
}

static void opencl_close(sf_device *device) {
    if (device->state)
        forget_events(device->state);
    if (device->native.queue)
        clReleaseCommandQueue(device->native.queue);
    if (device->native.context)
        clReleaseContext(device->native.context);
    free(device->state);
}

static sf_status create_buffer(sf_buffer *buffer, cl_mem_flags flags, void *memory) {
    cl_int code;
    buffer->handle =
        clCreateBuffer(buffer->device->native.context, flags, buffer->bytes, memory, &code);
    return sf_opencl_check(code, "clCreateBuffer");
}

static void CL_CALLBACK free_pages(cl_mem buffer, void *pages) {
    (void)buffer;
    free(pages);
}

static sf_status opencl_allocate(sf_buffer *buffer, sf_memory memory) {
    if (memory != SF_MEMORY_SCATTERED || !buffer->device->info.is_cpu)
        return create_buffer(buffer, CL_MEM_READ_WRITE, NULL);
    sf_buffer pages = {.bytes = buffer->bytes};
    SF_TRY(sf_host_backend.allocate(&pages, memory));
    sf_status status = create_buffer(buffer, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, pages.handle);
    if (status == SF_OK)
        clSetMemObjectDestructorCallback(buffer->handle, free_pages, pages.handle);
    else
        free(pages.handle);
    return status;
}

static sf_status opencl_wrap(sf_buffer *buffer, void *memory, bool is_writable) {
    cl_mem_flags access = is_writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    return create_buffer(buffer, access | CL_MEM_USE_HOST_PTR, memory);
}

static void opencl_release(sf_buffer *buffer) { clReleaseMemObject(buffer->handle); }

static sf_status opencl_measure(void *handle, uint64_t *bytes) {
    size_t size = 0;
    SF_TRY(CALL(clGetMemObjectInfo, handle, CL_MEM_SIZE, sizeof size, &size, NULL));
    *bytes = size;
    return SF_OK;
}

static sf_status opencl_finish(sf_device *device) { return CALL(clFinish, device->native.queue); }

static sf_status opencl_write(const sf_buffer *buffer, const void *source, uint64_t bytes) {
    SF_TRY(CALL(clEnqueueWriteBuffer, buffer->device->native.queue, buffer->handle, CL_FALSE,
                buffer->offset, bytes, source, 0, NULL, NULL));
    return opencl_finish(buffer->device);
}

static sf_status opencl_read(const sf_buffer *buffer, void *target, uint64_t bytes) {
    return CALL(clEnqueueReadBuffer, buffer->device->native.queue, buffer->handle, CL_TRUE,
                buffer->offset, bytes, target, 0, NULL, NULL);
}

static sf_status opencl_fill(const sf_buffer *buffer, uint32_t word) {
    return CALL(clEnqueueFillBuffer, buffer->device->native.queue, buffer->handle, &word,
                sizeof word, buffer->offset, buffer->bytes, 0, NULL, NULL);
}

static void keep_event(launch_events *events, cl_event event) {
    if (events->last_launch)
        clReleaseEvent(events->last_launch);
    *(events->first_launch ? &events->last_launch : &events->first_launch) = event;
}

static sf_status opencl_launch(sf_device *device, const sf_launch *launch, size_t argument_count) {
    cl_kernel kernel = launch->kernel->handle;
    for (cl_uint i = 0; i < argument_count; i++) {
        const sf_argument *argument = &launch->arguments[i];
        if (argument->buffer)
            SF_TRY(CALL(clSetKernelArg, kernel, i, sizeof(cl_mem), &argument->buffer->handle));
        else if (argument->is_local)
            SF_TRY(CALL(clSetKernelArg, kernel, i, launch->local_bytes, NULL));
        else
            SF_TRY(CALL(clSetKernelArg, kernel, i, argument->bytes, argument->value));
    }
    size_t local[2] = {launch->group_size[0], launch->group_size[1]};
    size_t global[2] = {launch->groups[0] * local[0], launch->groups[1] * local[1]};
    cl_event event = NULL;
    SF_TRY(CALL(clEnqueueNDRangeKernel, device->native.queue, kernel, global[1] > 1 ? 2 : 1, NULL,
                global, local, 0, NULL, device->timing ? &event : NULL));
    if (event)
        keep_event(device->state, event);
    return SF_OK;
}

static sf_status opencl_mark(sf_device *device) {
    cl_event event;
    SF_TRY(CALL(clEnqueueMarkerWithWaitList, device->native.queue, 0, NULL, &event));
    keep_event(device->state, event);
    return SF_OK;
}

static sf_status time_between(cl_event first, cl_event last, double *nanoseconds) {
    cl_ulong start = 0;
    cl_ulong end = 0;
    SF_TRY(CALL(clWaitForEvents, 1, &last));
    SF_TRY(CALL(clGetEventProfilingInfo, first, CL_PROFILING_COMMAND_START, sizeof start, &start,
                NULL));
    SF_TRY(CALL(clGetEventProfilingInfo, last, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    *nanoseconds = (double)(end - start);
    return SF_OK;
}

static sf_status opencl_elapsed(sf_device *device, double *nanoseconds) {
    launch_events *events = device->state;
    if (!events->first_launch)
        return SF_OK;
    cl_event last = events->last_launch ? events->last_launch : events->first_launch;
    sf_status status = time_between(events->first_launch, last, nanoseconds);
    forget_events(events);
    return status;
}

const sf_backend sf_opencl_backend = {
    .name = "opencl",
    // What OpenCL 1.2 runs anywhere.
    .typical = {.id = "opencl",
                .prelude = "prelude/opencl.cl",
                .features = SF_FEATURE_F64 | SF_FEATURE_F32_SUBNORMALS,
                .lanes = SF_LANES_VECTOR,
                .warp_width = 8,
                .vector_width = 8,
                .compute_units = 8,
                .threads_per_unit = 2048,
                .max_group_size = 256,
                .local_memory_bytes = 32 << 10},
    .optional_features = SF_FEATURE_SHUFFLE | SF_FEATURE_DEVICE_FENCE |
                         SF_FEATURE_SUB_GROUP_REDUCE | SF_FEATURE_WORK_GROUP_REDUCE |
                         SF_FEATURE_ATOMIC_64 | SF_FEATURE_ATOMIC_F32 | SF_FEATURE_ATOMIC_F64,
    .count = sf_opencl_count,
    .merit = sf_opencl_merit,
    .open = opencl_open,
    .adopt = opencl_adopt,
    .close = opencl_close,
    .allocate = opencl_allocate,
    .wrap = opencl_wrap,
    .release = opencl_release,
    .measure = opencl_measure,
    .write = opencl_write,
    .read = opencl_read,
    .fill = opencl_fill,
    .build = sf_opencl_build,
    .build_plain = sf_opencl_build_plain,
    .release_program = sf_opencl_release_program,
    .find_kernel = sf_opencl_find_kernel,
    .release_kernel = sf_opencl_release_kernel,
    .launch = opencl_launch,
    .finish = opencl_finish,
    .mark = opencl_mark,
    .elapsed = opencl_elapsed,
};

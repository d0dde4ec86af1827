// What a back end implements. Only device.c calls it, after checking sizes and arguments.
#pragma once

#include "kernels/runtime/plain_kernel.h"

typedef struct sf_backend sf_backend;

struct sf_device {
    const sf_backend *backend;
    sf_device_info info;
    sf_native native;
    void *state;     // the back end's own
    bool is_adopted; // so the context and the queue are the caller's
    bool timing;     // launches are to be recorded for sf_device_timer_stop
    struct sf_program *programs;
    struct sf_kept *kept;
    // The default device is the host, and opens the best device for kernels when one is needed.
    bool is_default;
    sf_device *for_kernels;
};

struct sf_backend {
    const char *name;
    sf_device_info typical;
    unsigned optional_features; // that some devices have beyond the typical one's

    sf_status (*count)(unsigned *count);
    // Cheap, and opens nothing: how good a default this device is. Higher is better.
    double (*merit)(unsigned index);
    // `close` follows even if `open` fails.
    sf_status (*open)(sf_device *device, unsigned index);
    sf_status (*adopt)(sf_device *device, void *queue); // likewise; NULL if there are no queues
    void (*close)(sf_device *device);

    // NULL on a back end where a thread has no current context, and the caller no work of its own.
    void *(*current_context)(void);
    void (*make_current)(void *context);
    sf_status (*wait_for_caller)(sf_device *device);

    sf_status (*allocate)(sf_buffer *buffer, sf_memory memory);
    sf_status (*wrap)(sf_buffer *buffer, void *memory, bool is_writable); // CPU devices only
    void (*release)(sf_buffer *buffer);
    sf_status (*measure)(void *handle, uint64_t *bytes); // NULL if a handle does not tell
    sf_status (*write)(const sf_buffer *buffer, const void *source,
                       uint64_t bytes); // need not wait
    sf_status (*read)(const sf_buffer *buffer, void *target, uint64_t bytes);
    sf_status (*fill)(const sf_buffer *buffer, uint32_t word); // need not wait
    sf_status (*launch)(sf_device *device, const sf_launch *launch, size_t argument_count);

    // The rest is NULL on a back end that compiles no kernels.
    sf_status (*build)(sf_device *device, const char *source, void **program);
    sf_status (*build_plain)(sf_device *device, const sf_plain_source *source,
                             sf_plain_kernel *plain);
    void (*release_program)(sf_device *device, void *program);
    sf_status (*find_kernel)(sf_device *device, void *program, const char *name,
                             unsigned group_size, sf_kernel *kernel);
    void (*release_kernel)(sf_kernel *kernel); // may be NULL
    sf_status (*finish)(sf_device *device);
    sf_status (*mark)(sf_device *device);
    sf_status (*elapsed)(sf_device *device, double *nanoseconds);

    // NULL on a back end without SF_FEATURE_GRAPHS.
    sf_status (*start_recording)(sf_device *device);
    sf_status (*stop_recording)(sf_device *device, void **recording);
    sf_status (*replay)(sf_device *device, void *recording);
    void (*discard)(sf_device *device, void *recording);
};

extern const sf_backend sf_host_backend;
extern const sf_backend sf_opencl_backend;
extern const sf_backend sf_cuda_backend;
extern const sf_backend sf_sim_backend;

void sf_release_programs(sf_device *device);

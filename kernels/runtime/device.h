// One interface to the host, OpenCL and CUDA. A device has one in-order queue and serves one
// thread at a time.
#pragma once

#include "kernels/runtime/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What stands for a warp.
typedef enum {
    SF_LANES_DEFAULT,
    SF_LANES_VECTOR,
    SF_LANES_SUBGROUP,
    SF_LANES_SUBGROUP_EMULATED,
    SF_LANES_WARP,
} sf_lanes;

enum {
    SF_FEATURE_F64 = 1 << 0,
    SF_FEATURE_F32_SUBNORMALS = 1 << 1,
    SF_FEATURE_SHUFFLE = 1 << 2,
    SF_FEATURE_DEVICE_FENCE = 1 << 3,   // one group can publish data to another within a launch
    SF_FEATURE_FIXED_SUBGROUP = 1 << 4, // a kernel can demand its sub-group size
    SF_FEATURE_INLINE_PTX = 1 << 5,
    SF_FEATURE_SUB_GROUP_REDUCE = 1 << 6,
    SF_FEATURE_WORK_GROUP_REDUCE = 1 << 7,
    SF_FEATURE_REDUX = 1 << 8,
    SF_FEATURE_ATOMIC_64 = 1 << 9, // these three in both global and local memory
    SF_FEATURE_ATOMIC_F32 = 1 << 10,
    SF_FEATURE_ATOMIC_F64 = 1 << 11,
    SF_FEATURE_COOPERATIVE = 1 << 12,
    SF_FEATURE_CLUSTERS = 1 << 13,
    SF_FEATURE_GRAPHS = 1 << 14,
};

typedef struct {
    char id[24]; // "host", "opencl:0"...
    char name[128];
    char driver[192];
    char passed_over[384]; // of a default device: why a better one could not be opened
    const char *backend;
    const char *prelude; // the template that spells the dialect; NULL where no kernels run
    bool is_cpu;         // works in the host's memory, and likes long contiguous reads
    bool is_simulated;   // its times say nothing about any hardware
    bool is_faulty;      // its driver cuts loops short, or miscompiles some of the proof
    bool has_watchdog;   // or may have: the system ends a launch that keeps a display waiting
    bool has_ecc;
    char driver_release[24];              // of NVIDIA's kernel module; else empty
    unsigned clock_mhz, memory_clock_mhz; // of a GPU, at their highest; 0 if unknown
    unsigned features;
    sf_lanes lanes;        // the best that it has
    unsigned warp_width;   // of those lanes
    unsigned vector_width; // of vector lanes, which every device has
    unsigned compute_units;
    unsigned threads_per_unit; // of a GPU: the most that one holds at once
    unsigned max_group_size;
    uint64_t max_groups;
    uint64_t max_threads; // in one launch
    uint64_t most_rounds; // that the driver lets a thread's loops take in all; 0 for any number
    uint64_t local_memory_bytes;
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    uint64_t cache_bytes;
} sf_device_info;

// How many items one thread may take. None of our kernels spends more than eight rounds on one.
static inline uint64_t sf_most_items(const sf_device_info *device) {
    return device->most_rounds ? device->most_rounds / 8 : UINT64_C(1) << 32;
}

typedef struct {
    sf_device *device;
    void *handle;    // a cl_mem, a CUdeviceptr or a host address
    void *mapped;    // where the host sees a result buffer, if it does
    uint64_t offset; // in bytes; kernels receive the handle alone, and the offset as an argument
    uint64_t bytes;
    bool borrowed; // somebody else frees the handle
} sf_buffer;

typedef enum {
    SF_MEMORY_DEVICE,
    SF_MEMORY_SCATTERED, // read at random places, so a CPU device wants huge pages
    SF_MEMORY_RESULT,    // small, written by kernels and read by the host after every run
} sf_memory;

// Owned by its device, and valid until that closes.
typedef struct {
    void *handle;
    unsigned max_group_size;
    unsigned resident_groups; // how many groups the whole device runs at once
    unsigned warp_width;      // as the driver reports it for this kernel; 0 if it does not
    bool is_proven;           // by known answers
} sf_kernel;

typedef struct {
    const sf_buffer *buffer; // or else:
    const void *value;
    size_t bytes;
    bool is_local; // or else a pointer to the launch's local memory
} sf_argument;

#define SF_BUFFER_ARGUMENT(pointer) ((sf_argument){.buffer = (pointer)})
#define SF_VALUE_ARGUMENT(variable) ((sf_argument){.value = &(variable), .bytes = sizeof(variable)})
#define SF_LOCAL_ARGUMENT ((sf_argument){.is_local = true})

enum { SF_MAX_ARGUMENTS = 16 };

typedef struct {
    const sf_kernel *kernel;
    uint64_t groups[2];
    unsigned group_size[2];
    sf_argument arguments[SF_MAX_ARGUMENTS]; // up to the first empty one
    bool cooperative;                        // all groups run at once, or the launch fails
    unsigned cluster_size;                   // in groups; 0 for no clusters
    size_t local_bytes;     // per group: behind a local argument, or as dynamic shared memory
    uint64_t touched_bytes; // about, by all groups; the host pins its threads for long work
} sf_launch;

// The host's kernels are functions, which its threads call once for each group.
typedef void sf_host_function(const sf_launch *launch, uint64_t group);
#define SF_HOST_KERNEL(function)                                                                   \
    { .handle = (void *)(function), .max_group_size = 1 }

static inline void *sf_host_address(const sf_buffer *buffer) {
    return buffer->handle ? (char *)buffer->handle + buffer->offset : NULL;
}

// For peers and for callers with work of their own. OpenCL: cl_device_id, cl_context and
// cl_command_queue. CUDA: a pointer to the CUdevice, CUcontext and CUstream.
typedef struct {
    void *device;
    void *context;
    void *queue;
} sf_native;

// Back ends by position; NULL past the last.
const char *sf_backend_name(size_t position);
// The back end whose kernels it takes: its own, except that `sim` takes those of `cuda`.
const char *sf_language_of(const char *backend);
// What any of its devices may have; 0 if it has no language of its own.
unsigned sf_backend_possible_features(size_t position);

// Fails with an explanation, and a count of 0, if the back end has no device here.
sf_status sf_device_count(const char *backend, unsigned *count);

// Like sf_device_open, but NULL opens the best device for kernels itself.
sf_status sf_open_for_kernels(const char *id, sf_device **device);
// Replaces the default device by the one that runs its kernels, and leaves any other.
sf_status sf_choose_kernel_device(sf_device **device);

const sf_device_info *sf_device_describe(const sf_device *device);
sf_native sf_device_native(const sf_device *device);

// Memory that stays with the device from call to call: zeros at first, and the same for the same
// `empty`, which is called when the device closes.
sf_status sf_device_keep(sf_device *device, size_t bytes, void (*empty)(void *kept), void **kept);

// SF_UNSUPPORTED, for work that could take more rounds than the driver allows.
sf_status sf_fail_on_rounds(const sf_device_info *device, const char *work);

// A typical device of a back end, for writing source with no device at hand.
sf_status sf_device_typical(const char *backend, sf_device_info *info);

// Each source is compiled once per device.
sf_status sf_kernel_get(sf_device *device, const char *source, const char *name,
                        unsigned group_size, const sf_kernel **kernel);
sf_status sf_device_launch(sf_device *device, const sf_launch *launch);
sf_status sf_device_finish(sf_device *device);

// With SF_FEATURE_GRAPHS. The launches in between do not run, but go into a recording, with their
// arguments as they are. Stop even after a failure.
sf_status sf_device_start_recording(sf_device *device);
sf_status sf_device_stop_recording(sf_device *device, void **recording);
sf_status sf_device_replay(sf_device *device, void *recording);
void sf_device_discard(sf_device *device, void *recording);

// The device's own clock, from the start of the first launch in between to the end of the last.
// Gives 0 if there was no launch.
void sf_device_timer_start(sf_device *device);
// Counts as a launch for the timer. It goes before and after work that others queue.
sf_status sf_device_timer_mark(sf_device *device);
sf_status sf_device_timer_stop(sf_device *device, double *nanoseconds);

sf_status sf_buffer_allocate(sf_device *device, uint64_t bytes, sf_memory memory,
                             sf_buffer *buffer);
// Shows host memory to a CPU device with no copy. The memory must not change while it is wrapped.
sf_status sf_buffer_wrap(sf_device *device, void *memory, uint64_t bytes, sf_buffer *buffer);
// Likewise, for kernels that also write it. A change passes from one side to the other by
// sf_buffer_write or sf_buffer_read with this same memory, which then copy nothing.
sf_status sf_buffer_lend(sf_device *device, void *memory, uint64_t bytes, sf_buffer *buffer);
// For input: wraps the memory on a CPU device, and uploads a copy to any other.
sf_status sf_buffer_share(sf_device *device, void *memory, uint64_t bytes, sf_buffer *buffer);
// These three are for a buffer that is used again and again, and starts as zeros. The first keeps
// it if it is large enough. The second is like sf_buffer_share, but its upload may still be under
// way. The third lets go of wrapped memory.
sf_status sf_buffer_reserve(sf_device *device, uint64_t bytes, sf_memory memory, sf_buffer *buffer);
sf_status sf_buffer_show(sf_device *device, const void *memory, uint64_t bytes, sf_buffer *buffer);
void sf_buffer_hide(sf_buffer *buffer);
// A part of somebody else's cl_mem, CUDA pointer or host address.
sf_status sf_buffer_borrow(sf_device *device, void *handle, uint64_t offset, uint64_t bytes,
                           sf_buffer *buffer);
// A borrowed view of a part.
sf_buffer sf_buffer_slice(const sf_buffer *buffer, uint64_t offset, uint64_t bytes);
void sf_buffer_free(sf_buffer *buffer);

// These wait for earlier launches, and return when they are done.
sf_status sf_buffer_write(const sf_buffer *buffer, const void *source, uint64_t bytes);
sf_status sf_buffer_read(const sf_buffer *buffer, void *target, uint64_t bytes);
sf_status sf_buffer_fill(const sf_buffer *buffer, uint32_t word);

// This one is only queued.
sf_status sf_buffer_enqueue_fill(const sf_buffer *buffer, uint32_t word);

// A NaN as f32 and f64, and far from any small answer as an integer.
#define SF_POISON 0xfff7a5a5u

const char *sf_lanes_name(sf_lanes lanes);

#include "harness/measure/conditions.h"

#include "harness/base/support.h"
#include "kernels/runtime/team.h"
#include "sync/compose.h"
#include "sync/executor.h"

#include <dirent.h>
#include <glib.h>
#include <malloc.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void ask_runtimes_to_pin(void) {
    // PoCL takes processors 0, 1, 2... whether or not they are this process's to use.
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
        CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_CONF))
        setenv("POCL_AFFINITY", "1", false);
}

static bool is_running(const char *thread) {
    char text[320];
    snprintf(text, sizeof text, "/proc/self/task/%s/stat", thread);
    FILE *file = fopen(text, "r");
    if (!file)
        return false;
    const char *name_end = fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    fclose(file);
    return name_end && strncmp(name_end, ") R", 3) == 0;
}

static int running_threads(void) {
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return 0;
    int running = 0;
    for (const struct dirent *entry; (entry = readdir(threads));)
        running += entry->d_name[0] != '.' && is_running(entry->d_name);
    closedir(threads);
    return running;
}

void wait_for_quiet(void) {
    // With OMP_WAIT_POLICY=active they never sleep.
    double give_up = now_ns() + 0.5e9;
    while (running_threads() > 1 && now_ns() < give_up)
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
}

void dismiss_host_threads(void) { omp_pause_resource_all(omp_pause_soft); }

void return_free_memory(void) { malloc_trim(0); }

enum { SLICE_BYTES = 1 << 20, CACHE_LINE_BYTES = 64 };

static void read_slice(void *ballast, uint64_t slice) {
    const volatile char *bytes = (const char *)ballast + slice * SLICE_BYTES;
    for (size_t at = 0; at < SLICE_BYTES; at += CACHE_LINE_BYTES)
        (void)bytes[at];
}

static sf_status evict_host_caches(sf_buffer *ballast, uint64_t bytes) {
    static sf_device *host; // outlives every ballast
    if (!host)
        SF_TRY(sf_device_open("host", &host));
    if (!ballast->handle) {
        SF_TRY(sf_buffer_allocate(host, bytes, SF_MEMORY_DEVICE, ballast));
        SF_TRY(sf_buffer_fill(ballast, SF_POISON));
    }
    sf_team_run(read_slice, ballast->handle, bytes / SLICE_BYTES, bytes);
    return SF_OK;
}

// Runs a kernel of probe/conditions.cl on a buffer that starts as zeros.
static sf_status launch_on(sf_device *device, const char *name, uint64_t threads, sf_buffer *buffer,
                           uint64_t bytes, uint64_t amount) {
    unsigned size = MIN(sf_device_describe(device)->max_group_size, threads > 1 ? 256 : 1);
    sf_launch launch = {.groups = {sf_divide_up(threads, size), 1},
                        .group_size = {size, 1},
                        .arguments = {SF_BUFFER_ARGUMENT(buffer), SF_VALUE_ARGUMENT(amount)}};
    SF_TRY(sf_tool_kernel(device, &(sf_tool){SF_I32, size, .templates = {"probe/conditions.cl"}},
                          name, &launch.kernel));
    if (buffer->device != device) {
        sf_buffer_free(buffer);
        SF_TRY(sf_buffer_allocate(device, bytes, SF_MEMORY_DEVICE, buffer));
        SF_TRY(sf_buffer_fill(buffer, 0));
    }
    return sf_enqueue_launch(device, &launch);
}

sf_status delay_queue(sf_device *device, sf_buffer *word) {
    enum { ROUNDS = 32 << 10 }; // of four cycles or more: the time of some twenty launches
    return launch_on(device, "delay", 1, word, sizeof(uint32_t), ROUNDS);
}

sf_status evict_caches(sf_device *device, sf_buffer *ballast) {
    // Replacement is not in strict order of age. The OpenCL of NVIDIA and of AMD reports a cache of
    // the first levels, and their last has up to 256 MiB.
    enum { TIMES_THE_CACHE = 4, LEAST_BYTES = 128 << 20, LEAST_GPU_BYTES = 512 << 20 };
    const sf_device_info *info = sf_device_describe(device);
    if (info->is_cpu)
        return evict_host_caches(
            ballast, MAX(TIMES_THE_CACHE * sf_host_topology()->cache_bytes, LEAST_BYTES));
    if (info->is_simulated)
        return SF_OK;
    uint64_t bytes = MAX(TIMES_THE_CACHE * info->cache_bytes, LEAST_GPU_BYTES);
    bytes = MIN(bytes, MIN(info->max_buffer_bytes, info->memory_bytes / 4));
    SF_TRY(launch_on(device, "evict", bytes / 16, ballast, bytes, bytes / 16));
    return sf_device_finish(device);
}

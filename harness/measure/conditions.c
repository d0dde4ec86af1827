#include "harness/measure/conditions.h"

#include "harness/base/support.h"
#include "kernels/runtime/team.h"

#include <dirent.h>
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

sf_status evict_caches(sf_device *device, sf_buffer *ballast) {
    // Replacement is not in strict order of age, and NVIDIA's OpenCL reports its L1 as the cache.
    enum { TIMES_THE_CACHE = 4, LEAST_BYTES = 128 << 20 };
    const sf_device_info *info = sf_device_describe(device);
    uint64_t cache_bytes = info->is_cpu ? sf_host_topology()->cache_bytes : info->cache_bytes;
    uint64_t bytes = TIMES_THE_CACHE * cache_bytes;
    bytes = bytes > LEAST_BYTES ? bytes : LEAST_BYTES;
    if (info->is_cpu)
        return evict_host_caches(ballast, bytes);
    if (!ballast->handle)
        SF_TRY(sf_buffer_allocate(device, bytes, SF_MEMORY_DEVICE, ballast));
    return sf_buffer_fill(ballast, SF_POISON);
}

// The host as a device: it has memory and threads, but no compiler.
#include "kernels/runtime/backend.h"
#include "kernels/runtime/team.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

static sf_status host_count(unsigned *count) {
    *count = 1;
    return SF_OK;
}

static double host_merit(unsigned index) {
    (void)index;
    return 0;
}

static sf_status host_open(sf_device *device, unsigned index) {
    (void)index;
    const sf_topology *topology = sf_host_topology();
    sf_device_info *info = &device->info;
    snprintf(info->id, sizeof info->id, "host");
    snprintf(info->name, sizeof info->name, "%s", topology->model);
    snprintf(info->driver, sizeof info->driver, "OpenMP %d", _OPENMP);
    info->is_cpu = true;
    info->features = SF_FEATURE_F64 | SF_FEATURE_F32_SUBNORMALS;
    info->compute_units = sf_team_size();
    info->memory_bytes = info->max_buffer_bytes = topology->memory_bytes;
    info->max_groups = info->max_threads = UINT64_MAX;
    info->cache_bytes = topology->cache_bytes;
    return SF_OK;
}

static void host_close(sf_device *device) { (void)device; }

static sf_status host_allocate(sf_buffer *buffer, sf_memory memory) {
    bool huge = buffer->bytes >= HUGE_PAGE_BYTES;
    size_t alignment = memory == SF_MEMORY_RESULT ? _Alignof(max_align_t) : PAGE_BYTES;
    if (posix_memalign(&buffer->handle, huge ? HUGE_PAGE_BYTES : alignment, buffer->bytes) != 0)
        return sf_fail(SF_NO_MEMORY, "out of host memory for %" PRIu64 " bytes", buffer->bytes);
    // A long read otherwise misses the TLB every 4 KiB. It is only advice, and may be refused.
    if (huge)
        madvise(buffer->handle, buffer->bytes, MADV_HUGEPAGE);
    return SF_OK;
}

static sf_status host_wrap(sf_buffer *buffer, void *memory, bool is_writable) {
    (void)is_writable;
    buffer->handle = memory;
    buffer->borrowed = true;
    return SF_OK;
}

static void host_release(sf_buffer *buffer) { free(buffer->handle); }

static sf_status host_write(const sf_buffer *buffer, const void *source, uint64_t bytes) {
    if (source != sf_host_address(buffer))
        memcpy(sf_host_address(buffer), source, bytes);
    return SF_OK;
}

static sf_status host_read(const sf_buffer *buffer, void *target, uint64_t bytes) {
    if (target != sf_host_address(buffer))
        memcpy(target, sf_host_address(buffer), bytes);
    return SF_OK;
}

static sf_status host_fill(const sf_buffer *buffer, uint32_t word) {
    uint32_t *words = sf_host_address(buffer);
    uint64_t count = buffer->bytes / sizeof word;
#pragma omp simd
    for (uint64_t i = 0; i < count; i++)
        memcpy(words + i, &word, sizeof word);
    return SF_OK;
}

static void run_group(void *context, uint64_t group) {
    const sf_launch *launch = context;
    ((sf_host_function *)launch->kernel->handle)(launch, group);
}

static sf_status host_launch(sf_device *device, const sf_launch *launch, size_t argument_count) {
    (void)device, (void)argument_count;
    sf_team_run(run_group, (void *)launch, launch->groups[0], launch->touched_bytes);
    return SF_OK;
}

const sf_backend sf_host_backend = {
    .name = "host",
    .count = host_count,
    .merit = host_merit,
    .open = host_open,
    .close = host_close,
    .allocate = host_allocate,
    .wrap = host_wrap,
    .release = host_release,
    .write = host_write,
    .read = host_read,
    .fill = host_fill,
    .launch = host_launch,
};

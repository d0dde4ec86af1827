// Finding and opening devices, and launching on them.
#include "kernels/runtime/caller.h"
#include "kernels/runtime/proof.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const sf_backend *const backends[] = {&sf_host_backend, &sf_opencl_backend, &sf_cuda_backend,
                                             &sf_sim_backend};

// A second thread can get a device from PoCL before the first has finished setting it up.
static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;

const char *sf_backend_name(size_t position) {
    return position < SF_COUNT(backends) ? backends[position]->name : NULL;
}

const char *sf_language_of(const char *backend) {
    return strcmp(backend, sf_sim_backend.name) == 0 ? sf_cuda_backend.name : backend;
}

unsigned sf_backend_possible_features(size_t position) {
    return backends[position]->typical.features | backends[position]->optional_features;
}

static sf_status find_backend(const char *name, size_t length, const sf_backend **found) {
    for (size_t i = 0; i < SF_COUNT(backends); i++) {
        if (strlen(backends[i]->name) == length && strncmp(backends[i]->name, name, length) == 0) {
            *found = backends[i];
            return SF_OK;
        }
    }
    return sf_fail(SF_INVALID, "unknown device '%s'; `syncfold devices` lists them", name);
}

sf_status sf_device_count(const char *backend, unsigned *count) {
    const sf_backend *found;
    *count = 0;
    SF_TRY(find_backend(backend, strlen(backend), &found));
    return found->count(count);
}

sf_status sf_device_typical(const char *backend, sf_device_info *info) {
    const sf_backend *found;
    if (find_backend(backend, strlen(backend), &found) != SF_OK || !found->typical.features)
        return sf_fail(SF_INVALID, "'%s' is not a back end that compiles kernels", backend);
    *info = found->typical;
    info->backend = found->name;
    return SF_OK;
}

sf_status sf_fail_on_rounds(const sf_device_info *device, const char *work) {
    return sf_fail(SF_UNSUPPORTED,
                   "the driver of %s cuts a thread's loops short after %" PRIu64
                   " rounds, and %s could take more",
                   device->id, device->most_rounds, work);
}

static sf_status find_named(const char *id, const sf_backend **backend, unsigned *index) {
    size_t length = strcspn(id, ":");
    SF_TRY(find_backend(id, length, backend));
    unsigned long number = 0;
    if (id[length] == ':') {
        char *end;
        number = strtoul(id + length + 1, &end, 10);
        if (!isdigit((unsigned char)id[length + 1]) || *end)
            return sf_fail(SF_INVALID, "device '%s' needs a number after the colon", id);
    }
    unsigned count = 0;
    SF_TRY((*backend)->count(&count));
    if (number >= count)
        return sf_fail(SF_INVALID, "there is no device '%s': %s has %u, numbered from 0", id,
                       (*backend)->name, count);
    *index = (unsigned)number;
    return SF_OK;
}

static sf_status begin_device(const sf_backend *backend, sf_device **device) {
    *device = calloc(1, sizeof **device);
    if (!*device)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    (*device)->backend = backend;
    (*device)->info.backend = backend->name;
    (*device)->info.prelude = backend->typical.prelude;
    return SF_OK;
}

// A simulator would take long over the proof, and a trace would show it.
static sf_status keep_if_opened(sf_status status, sf_device **device) {
    if (status == SF_OK && (*device)->info.prelude && !(*device)->info.is_simulated)
        status = sf_device_prove_once(*device);
    if (status != SF_OK) {
        sf_device_close(*device);
        *device = NULL;
    }
    return status;
}

static sf_status open_at(const sf_backend *backend, unsigned index, sf_device **device) {
    SF_KEEP_CALLERS_STATE(backend);
    SF_TRY(begin_device(backend, device));
    snprintf((*device)->info.id, sizeof(*device)->info.id, "%s:%u", backend->name, index);
    return keep_if_opened(backend->open(*device, index), device);
}

static sf_status adopt(const sf_backend *backend, void *queue, sf_device **device) {
    unsigned count;
    if (!device)
        return sf_fail(SF_INVALID, "`device` is NULL");
    *device = NULL;
    SF_TRY(backend->count(&count));
    SF_KEEP_CALLERS_STATE(backend);
    SF_TRY(begin_device(backend, device));
    snprintf((*device)->info.id, sizeof(*device)->info.id, "the %s device", backend->name);
    (*device)->is_adopted = true;
    return keep_if_opened(backend->adopt(*device, queue), device);
}

sf_status sf_device_adopt_opencl(void *queue, sf_device **device) {
    return adopt(&sf_opencl_backend, queue, device);
}

sf_status sf_device_adopt_cuda(void *stream, sf_device **device) {
    return adopt(&sf_cuda_backend, stream, device);
}

// The device of the highest merit below `limit`; the host's is the lowest, 0.
static double find_best(double limit, const sf_backend **best, unsigned *best_index) {
    double best_merit = 0;
    *best = &sf_host_backend;
    *best_index = 0;
    for (size_t i = 0; i < SF_COUNT(backends); i++) {
        unsigned count = 0;
        if (backends[i]->count(&count) != SF_OK)
            continue;
        for (unsigned index = 0; index < count; index++) {
            double merit = backends[i]->merit(index);
            if (merit > best_merit && merit < limit) {
                best_merit = merit;
                *best = backends[i];
                *best_index = index;
            }
        }
    }
    return best_merit;
}

static sf_status open_best(sf_device **device) {
    char passed_over[sizeof(*device)->info.passed_over] = "";
    for (double merit = INFINITY;;) {
        const sf_backend *backend;
        unsigned index;
        merit = find_best(merit, &backend, &index);
        sf_status status = open_at(backend, index, device);
        if (status == SF_OK)
            memcpy((*device)->info.passed_over, passed_over, sizeof passed_over);
        if (status == SF_OK || backend == &sf_host_backend)
            return status;
        if (!passed_over[0])
            snprintf(passed_over, sizeof passed_over, "%s:%u cannot be used: %s", backend->name,
                     index, sf_last_error());
    }
}

static sf_status open_named(const char *id, sf_device **device) {
    const sf_backend *backend;
    unsigned index;
    SF_TRY(find_named(id, &backend, &index));
    return open_at(backend, index, device);
}

sf_status sf_open_for_kernels(const char *id, sf_device **device) {
    *device = NULL;
    SF_KEEP_CALLERS_STATE(&sf_host_backend); // a driver's threads inherit the floating-point mode
    pthread_mutex_lock(&opening);
    sf_status status = id ? open_named(id, device) : open_best(device);
    pthread_mutex_unlock(&opening);
    return status;
}

sf_status sf_device_open(const char *id, sf_device **device) {
    if (!device)
        return sf_fail(SF_INVALID, "`device` is NULL");
    SF_TRY(sf_open_for_kernels(id ? id : sf_host_backend.name, device));
    (*device)->is_default = !id;
    return SF_OK;
}

sf_status sf_choose_kernel_device(sf_device **device) {
    if (!(*device)->is_default)
        return SF_OK;
    if (!(*device)->for_kernels)
        SF_TRY(sf_open_for_kernels(NULL, &(*device)->for_kernels));
    *device = (*device)->for_kernels;
    return SF_OK;
}

typedef struct sf_kept {
    struct sf_kept *next;
    void (*empty)(void *kept);
    max_align_t memory[];
} sf_kept;

sf_status sf_device_keep(sf_device *device, size_t bytes, void (*empty)(void *kept), void **kept) {
    sf_kept **link = &device->kept;
    while (*link && (*link)->empty != empty)
        link = &(*link)->next;
    if (!*link && !(*link = calloc(1, sizeof **link + bytes)))
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    (*link)->empty = empty;
    *kept = (*link)->memory;
    return SF_OK;
}

void sf_device_close(sf_device *device) {
    if (!device)
        return;
    sf_device_close(device->for_kernels);
    SF_KEEP_CALLERS_STATE(device->backend);
    for (sf_kept *kept; (kept = device->kept); free(kept)) {
        device->kept = kept->next;
        kept->empty(kept->memory);
    }
    sf_release_programs(device);
    device->backend->close(device);
    free(device);
}

const sf_device_info *sf_device_describe(const sf_device *device) { return &device->info; }

const char *sf_device_name(const sf_device *device) {
    sf_device *named = (sf_device *)device;
    char *error = strdup(sf_last_error()); // which the caller may be about to print beside the name
    sf_choose_kernel_device(&named);       // after a failure it is still the host
    sf_set_error("%s", error ? error : "");
    free(error);
    return named->info.name;
}

sf_native sf_device_native(const sf_device *device) { return device->native; }

sf_status sf_device_launch(sf_device *device, const sf_launch *launch) {
    unsigned needs = (launch->cooperative ? SF_FEATURE_COOPERATIVE : 0) |
                     (launch->cluster_size ? SF_FEATURE_CLUSTERS : 0);
    if (needs & ~device->info.features)
        return sf_fail(SF_UNSUPPORTED, "%s has no such launch", device->info.id);
    size_t count = 0;
    while (count < SF_MAX_ARGUMENTS &&
           (launch->arguments[count].buffer || launch->arguments[count].value ||
            launch->arguments[count].is_local))
        count++;
    return device->backend->launch(device, launch, count);
}

sf_status sf_device_finish(sf_device *device) {
    return device->backend->finish ? device->backend->finish(device) : SF_OK;
}

sf_status sf_device_start_recording(sf_device *device) {
    if (!(device->info.features & SF_FEATURE_GRAPHS))
        return sf_fail(SF_UNSUPPORTED, "%s cannot record launches", device->info.id);
    return device->backend->start_recording(device);
}

sf_status sf_device_stop_recording(sf_device *device, void **recording) {
    *recording = NULL;
    return device->backend->stop_recording(device, recording);
}

sf_status sf_device_replay(sf_device *device, void *recording) {
    return device->backend->replay(device, recording);
}

void sf_device_discard(sf_device *device, void *recording) {
    if (recording)
        device->backend->discard(device, recording);
}

void sf_device_timer_start(sf_device *device) { device->timing = true; }

sf_status sf_device_timer_mark(sf_device *device) {
    return device->timing && device->backend->mark ? device->backend->mark(device) : SF_OK;
}

sf_status sf_device_timer_stop(sf_device *device, double *nanoseconds) {
    device->timing = false;
    *nanoseconds = 0;
    return device->backend->elapsed ? device->backend->elapsed(device, nanoseconds) : SF_OK;
}

const char *sf_lanes_name(sf_lanes lanes) {
    static const char *const names[] = {"none", "vector", "subgroup", "subgroup-emulated", "warp"};
    return names[lanes];
}

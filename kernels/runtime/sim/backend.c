// The simulated GPU as a back end. A launch runs at once, so nothing is ever queued.
#include "kernels/runtime/backend.h"
#include "kernels/runtime/cuda_text.h"
#include "kernels/runtime/cuda_typical.h"
#include "kernels/runtime/sim/machine.h"
#include "kernels/runtime/sim/tools.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// What is remembered of a buffer takes nine times its size.
enum { LARGEST_BUFFER_BYTES = 64 << 20, MOST_VALUE_BYTES = 64 };

typedef struct {
    const sf_sim_module *module;
    const syncfold_kernel *described;
    char name[];
} sim_kernel;

// A launch with copies of its values, as a graph keeps it.
typedef struct recorded {
    struct recorded *next;
    sf_launch launch;
    sf_buffer buffers[SF_MAX_ARGUMENTS];
    _Alignas(16) char values[SF_MAX_ARGUMENTS][MOST_VALUE_BYTES];
} recorded;

typedef struct {
    sim_machine machine;
    recorded *recording, **recording_end; // the latter is NULL unless it records
} sim_device;

static sim_machine *machine_of(const sf_device *device) {
    return &((sim_device *)device->state)->machine;
}

static sf_status sim_count(unsigned *count) {
    *count = sf_sim_find_tool(sf_sim_compiler(), NULL);
    return *count ? SF_OK
                  : sf_fail(SF_UNSUPPORTED,
                            "the simulated GPU needs %s, which is not installed (make deps)",
                            sf_sim_compiler());
}

static double sim_merit(unsigned index) {
    (void)index;
    return 0;
}

static sf_status sim_open(sf_device *device, unsigned index) {
    (void)index;
    if (!(device->state = calloc(1, sizeof(sim_device))))
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    const char *seed = getenv("SYNCFOLD_SIM_SEED"), *lock_step = getenv("SYNCFOLD_SIM_LOCK_STEP");
    const char *one_block = getenv("SYNCFOLD_SIM_ONE_BLOCK");
    machine_of(device)->settings =
        (sf_sim_settings){seed && *seed ? strtoull(seed, NULL, 10) : 1,
                          .is_lock_step = lock_step && *lock_step == '1',
                          .has_one_resident = one_block && *one_block == '1'};
    sf_device_info *info = &device->info;
    *info = (sf_device_info)SF_TYPICAL_CUDA_DEVICE;
    strcpy(info->id, "sim");
    strcpy(info->name, "simulated GPU");
    strcpy(info->driver, "syncfold " SYNCFOLD_VERSION);
    info->backend = sf_sim_backend.name;
    info->is_simulated = true;
    info->features |= SF_OPTIONAL_CUDA_FEATURES;
    info->compute_units = SF_SIM_RESIDENT_BLOCKS;
    info->max_groups = SIM_MOST_BLOCKS;
    info->max_threads = (uint64_t)SIM_MOST_BLOCKS * SIM_MOST_THREADS;
    info->max_buffer_bytes = LARGEST_BUFFER_BYTES;
    info->memory_bytes = 4 * info->max_buffer_bytes;
    return SF_OK;
}

static void sim_close(sf_device *device) {
    if (!device->state)
        return;
    sim_release_blocks(machine_of(device));
    sim_release_shared(machine_of(device));
    free(machine_of(device)->events);
    free(device->state);
}

static void sim_free(sf_buffer *buffer) {
    sim_remove_region(machine_of(buffer->device), buffer->handle);
    munmap((char *)buffer->handle - SIM_MARGIN_BYTES, buffer->bytes + 2 * SIM_MARGIN_BYTES);
}

static sf_status sim_allocate_buffer(sf_buffer *buffer, sf_memory memory) {
    (void)memory;
    char *start = mmap(NULL, buffer->bytes + 2 * SIM_MARGIN_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start != MAP_FAILED) {
        buffer->handle = memset(start + SIM_MARGIN_BYTES, SIM_POISON_BYTE, buffer->bytes);
        if (sim_add_region(machine_of(buffer->device), buffer->handle, buffer->bytes, NULL))
            return SF_OK;
        sim_free(buffer);
    }
    return sf_fail(SF_NO_MEMORY, "out of host memory for %" PRIu64 " bytes", buffer->bytes);
}

static sf_status mark(const sf_buffer *buffer, uint64_t bytes, bool is_written) {
    const char *address = sf_host_address(buffer);
    sim_region *region = sim_region_near(machine_of(buffer->device), address);
    uint64_t offset = region ? (uintptr_t)address - (uintptr_t)region->start : 0;
    if (!region || offset > region->bytes || bytes > region->bytes - offset)
        return sf_fail(SF_INVALID, "that is no memory of the simulated GPU");
    sim_mark_written(region, offset, bytes, is_written);
    return SF_OK;
}

static sf_status sim_write(const sf_buffer *buffer, const void *source, uint64_t bytes) {
    SF_TRY(mark(buffer, bytes, true));
    memcpy(sf_host_address(buffer), source, bytes);
    return SF_OK;
}

// Poison stands for nothing written.
static sf_status sim_fill(const sf_buffer *buffer, uint32_t word) {
    SF_TRY(mark(buffer, buffer->bytes, word != SF_POISON));
    return sf_host_backend.fill(buffer, word);
}

static sf_status sim_read(const sf_buffer *buffer, void *target, uint64_t bytes) {
    return sf_host_backend.read(buffer, target, bytes);
}

static sf_status check_launch(const sf_launch *launch, const sim_kernel *kernel,
                              size_t argument_count) {
    uint64_t groups = launch->groups[0] * launch->groups[1];
    if (groups > SIM_MOST_BLOCKS ||
        (uint64_t)launch->group_size[0] * launch->group_size[1] > SIM_MOST_THREADS ||
        launch->local_bytes > SYNCFOLD_SHARED_BYTES ||
        launch->cluster_size > SF_SIM_RESIDENT_BLOCKS ||
        (launch->cluster_size && groups % launch->cluster_size) ||
        (launch->cooperative && groups > SF_SIM_RESIDENT_BLOCKS))
        return sf_fail(SF_UNSUPPORTED, "the launch of %s is beyond the limits of the simulated GPU",
                       kernel->name);
    // As in CUDA, arguments beyond the kernel's are ignored.
    for (size_t i = 0; i < kernel->described->argument_count && i < argument_count; i++)
        if (launch->arguments[i].bytes > MOST_VALUE_BYTES)
            return sf_fail(SF_INVALID, "argument %zu of %s is too large", i + 1, kernel->name);
    return SF_OK;
}

static void copy_launch(const sf_launch *launch, size_t argument_count, recorded *copy) {
    *copy = (recorded){.launch = *launch};
    for (size_t i = 0; i < argument_count; i++) {
        const sf_argument *argument = &launch->arguments[i];
        if (argument->buffer) {
            copy->buffers[i] = *argument->buffer;
            copy->launch.arguments[i].buffer = &copy->buffers[i];
            memcpy(copy->values[i], &argument->buffer->handle, sizeof(void *));
        } else if (argument->value && argument->bytes <= MOST_VALUE_BYTES) {
            copy->launch.arguments[i].value =
                memcpy(copy->values[i], argument->value, argument->bytes);
        }
    }
}

static sf_status run(sim_machine *machine, recorded *copy) {
    const sim_kernel *kernel = copy->launch.kernel->handle;
    if (kernel->module->is_plain) // as the user's host code may
        sf_sim_module_reset(kernel->module);
    void *arguments[SF_MAX_ARGUMENTS];
    for (size_t i = 0; i < SF_MAX_ARGUMENTS; i++)
        arguments[i] = copy->values[i];
    machine->module = kernel->module;
    machine->kernel = kernel->described;
    machine->launch = &copy->launch;
    machine->arguments = arguments;
    sf_status status = sim_run_grid(machine);
    sim_tell_observer(machine, kernel->name);
    machine->launch = NULL;
    machine->arguments = NULL;
    return status;
}

static sf_status sim_launch(sf_device *device, const sf_launch *launch, size_t argument_count) {
    sim_device *own = device->state;
    SF_TRY(check_launch(launch, launch->kernel->handle, argument_count));
    recorded *copy = malloc(sizeof *copy);
    if (!copy)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    copy_launch(launch, argument_count, copy);
    if (own->recording_end) {
        *own->recording_end = copy;
        own->recording_end = &copy->next;
        return SF_OK;
    }
    sf_status status = run(&own->machine, copy);
    free(copy);
    return status;
}

static sf_status sim_start_recording(sf_device *device) {
    sim_device *own = device->state;
    own->recording = NULL;
    own->recording_end = &own->recording;
    return SF_OK;
}

static sf_status sim_stop_recording(sf_device *device, void **recording) {
    sim_device *own = device->state;
    *recording = own->recording;
    own->recording = NULL;
    own->recording_end = NULL;
    return SF_OK;
}

static sf_status sim_replay(sf_device *device, void *recording) {
    for (recorded *copy = recording; copy; copy = copy->next)
        SF_TRY(run(machine_of(device), copy));
    return SF_OK;
}

static void sim_discard(sf_device *device, void *recording) {
    (void)device;
    for (recorded *copy = recording, *next; copy; copy = next) {
        next = copy->next;
        free(copy);
    }
}

static sf_status sim_find_kernel(sf_device *device, void *program, const char *name,
                                 unsigned group_size, sf_kernel *kernel) {
    (void)device, (void)group_size;
    const syncfold_kernel *described = sf_sim_module_kernel(program, name);
    if (!described)
        return sf_fail(SF_DEVICE_ERROR, "the text has no kernel %s", name);
    sim_kernel *found = malloc(sizeof *found + strlen(name) + 1);
    if (!found)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    *found = (sim_kernel){program, described};
    memcpy(found->name, name, strlen(name) + 1);
    *kernel =
        (sf_kernel){found, SIM_MOST_THREADS, SF_SIM_RESIDENT_BLOCKS, .warp_width = SF_SIM_WARP};
    return SF_OK;
}

static void sim_release_kernel(sf_kernel *kernel) { free(kernel->handle); }

static void sim_release_program(sf_device *device, void *program) {
    sf_sim_module *module = program;
    sim_machine *machine = machine_of(device);
    if (machine->laid_out == module)
        sim_release_shared(machine);
    for (size_t i = 0; i < module->variable_count; i++)
        if (!module->variables[i].is_shared)
            sim_remove_region(machine, module->start + module->variables[i].offset);
    sf_sim_module_close(module);
    free(module);
}

// A compiler that left the accesses unwatched would make every kernel look clean.
static sf_status find_planted_race(sf_device *device, sf_sim_module *module) {
    sim_machine *machine = machine_of(device);
    sf_buffer word;
    SF_TRY(sf_buffer_allocate(device, sizeof(uint32_t), SF_MEMORY_DEVICE, &word));
    sf_sim_settings settings = machine->settings;
    sf_sim_counts counts = machine->report.counts;
    machine->settings = (sf_sim_settings){0};
    machine->module = module;
    machine->kernel = sf_sim_module_kernel(module, "syncfold_planted_race");
    machine->launch = &(sf_launch){.groups = {1, 1}, .group_size = {2, 1}};
    machine->arguments = (void *[]){&word.handle};
    machine->is_rehearsal = true;
    sf_status status = sim_run_grid(machine);
    machine->is_rehearsal = false;
    machine->settings = settings;
    machine->report.counts = counts;
    machine->launch = NULL;
    machine->arguments = NULL;
    sf_buffer_free(&word);
    if (status == SF_OK && machine->noted_count != 1)
        return sf_fail(SF_UNSUPPORTED,
                       "the simulated GPU misses a planted race in what %s compiles",
                       sf_sim_compiler());
    return status;
}

static sf_status take_in(sf_device *device, const char *source, sf_sim_module *module) {
    SF_TRY(sf_sim_module_open(source, module));
    for (const sf_sim_variable *variable = module->variables;
         variable < module->variables + module->variable_count; variable++) {
        if (variable->is_shared && variable->bytes > SYNCFOLD_SHARED_BYTES)
            return sf_fail(SF_UNSUPPORTED, "%s is larger than a block's %d bytes of shared memory",
                           variable->name, SYNCFOLD_SHARED_BYTES);
        if (variable->is_shared || variable->is_guard)
            continue;
        sim_region *region = sim_add_region(machine_of(device), module->start + variable->offset,
                                            variable->bytes, variable);
        if (!region)
            return sf_fail(SF_NO_MEMORY, "out of host memory");
        sim_mark_written(region, 0, variable->bytes, true);
    }
    return find_planted_race(device, module);
}

static sf_status sim_build(sf_device *device, const char *source, void **program) {
    sf_sim_module *module = malloc(sizeof *module);
    if (!module)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    sf_status status = take_in(device, source, module);
    if (status == SF_OK)
        *program = module;
    else
        sim_release_program(device, module);
    return status;
}

static sf_status sim_build_plain(sf_device *device, const sf_plain_source *source,
                                 sf_plain_kernel *plain) {
    sim_machine *machine = machine_of(device);
    // Asking the kernel for its parameters takes a launch, which is none of the user's.
    sf_sim_settings settings = machine->settings;
    sf_sim_counts counts = machine->report.counts;
    machine->settings.observer = NULL;
    machine->settings.listener = NULL;
    sf_status status = sf_cuda_build_plain(device, source, plain);
    machine->settings = settings;
    machine->report.counts = counts;
    sf_sim_module *module = plain->program;
    if (module) {
        module->is_plain = true;
        memcpy(module->plain_name, plain->name, sizeof plain->name);
        memcpy(module->plain_parameters.all, plain->parameter_names, sizeof plain->parameter_names);
    }
    return status;
}

const sf_backend sf_sim_backend = {
    .name = "sim",
    .typical = {.prelude = "prelude/cuda.cu"},
    .count = sim_count,
    .merit = sim_merit,
    .open = sim_open,
    .close = sim_close,
    .allocate = sim_allocate_buffer,
    .release = sim_free,
    .write = sim_write,
    .read = sim_read,
    .fill = sim_fill,
    .launch = sim_launch,
    .build = sim_build,
    .build_plain = sim_build_plain,
    .release_program = sim_release_program,
    .find_kernel = sim_find_kernel,
    .release_kernel = sim_release_kernel,
    .start_recording = sim_start_recording,
    .stop_recording = sim_stop_recording,
    .replay = sim_replay,
    .discard = sim_discard,
};

sf_sim_settings *sf_sim_settings_of(sf_device *device) {
    return device->backend == &sf_sim_backend ? &machine_of(device)->settings : NULL;
}

sf_sim_report *sf_sim_report_of(sf_device *device) {
    return device && device->backend == &sf_sim_backend ? &machine_of(device)->report : NULL;
}

const sf_sim_finding *sf_sim_first_fault(sf_device *device) {
    const sf_sim_report *report = sf_sim_report_of(device);
    const sf_sim_finding *unwritten = NULL; // which a race often causes
    for (size_t i = 0; report && i < report->finding_count; i++) {
        const sf_sim_finding *found = &report->findings[i];
        if (found->kind != SF_SIM_UNWRITTEN_READ && !found->may_be_harmless)
            return found;
        unwritten = unwritten || found->may_be_harmless ? unwritten : found;
    }
    return unwritten;
}

sf_status sf_sim_blame(sf_device *device, const char *subject, sf_status status) {
    const sf_sim_finding *fault = sf_sim_first_fault(device);
    if (!fault)
        return status;
    sf_sim_set_error(fault);
    return sf_fail(SF_INVALID, "%s is unsafe: %s", subject, sf_last_error());
}

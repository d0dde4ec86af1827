// A compiled text, loaded into this process.
#pragma once

#include "kernels/runtime/cuda_text.h"
#include "kernels/runtime/disk_cache.h"
#include "kernels/runtime/sim/sim.h"
#include "kernels/templates/sim/port.cu"

typedef struct {
    char name[48];   // "" for dynamic shared memory
    uint64_t offset; // in a block's shared memory, or else in the module
    uint64_t bytes;
    bool is_shared;
    bool is_guard; // the compiler's own, of a variable's initialization
    void *initial; // what a __device__ variable holds when it is loaded
} sf_sim_variable;

typedef struct {
    sf_image image;
    void *library;
    char *start, *end; // in memory
    syncfold_port_fields *port;
    sf_sim_variable *variables; // those that a kernel can write
    size_t variable_count;
    size_t shared_slots;
    struct sf_sim_located *located; // sites whose lines are known, as finding one starts a process
    bool is_plain;                  // a user's text
    // Of the user's kernel, which is called through one of ours.
    char plain_name[sizeof((sf_plain_kernel){0}.name)];
    sf_parameter_names plain_parameters;
} sf_sim_module;

// Close it even if this fails.
sf_status sf_sim_module_open(const char *source, sf_sim_module *module);
void sf_sim_module_close(sf_sim_module *module);
// Gives its __device__ variables their first values again.
void sf_sim_module_reset(const sf_sim_module *module);

// NULL if it has no such kernel.
const syncfold_kernel *sf_sim_module_kernel(const sf_sim_module *module, const char *name);

// Sets the file and the line of the call that returns to this offset in the module.
void sf_sim_module_locate(const sf_sim_module *module, uint32_t site, sf_sim_place *place);

// What an address belongs to.
#include "kernels/runtime/sim/compiler.h"
#include "kernels/runtime/sim/machine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { WORD_SHIFT = 2 };

static size_t granules_of(const sim_region *region, unsigned shift) {
    return (region->room >> shift) + 1;
}

static bool open_region(sim_region *region) {
    region->shift = WORD_SHIFT;
    region->is_written = calloc(granules_of(region, WORD_SHIFT), 1);
    region->shadows = calloc(granules_of(region, WORD_SHIFT), sizeof(sim_shadow));
    return region->is_written && region->shadows;
}

static void close_region(sim_region *region) {
    free(region->is_written);
    free(region->shadows);
    free(region->atomics);
}

sim_region *sim_add_region(sim_machine *machine, char *start, uint64_t bytes,
                           const sf_sim_variable *variable) {
    sim_region *region = calloc(1, sizeof *region);
    if (!region)
        return NULL;
    *region = (sim_region){start, bytes, bytes, variable, .next = machine->regions};
    machine->regions = region;
    if (open_region(region))
        return region;
    sim_remove_region(machine, start);
    return NULL;
}

void sim_remove_region(sim_machine *machine, const char *start) {
    sim_region **link = &machine->regions;
    while (*link && (*link)->start != start)
        link = &(*link)->next;
    sim_region *region = *link;
    if (!region)
        return;
    *link = region->next;
    machine->latest_region = NULL;
    close_region(region);
    free(region);
}

static bool holds(const sim_region *region, const char *address, uint64_t margin) {
    return (uintptr_t)address - (uintptr_t)region->start + margin < region->bytes + 2 * margin;
}

// Each block's row of slots has an empty one before it, and an address in the last part of a slot
// is taken to lie before the next variable.
static sim_region *shared_near(const sim_machine *machine, const char *address) {
    size_t slot = (size_t)(address - machine->shared) / SYNCFOLD_SLOT_BYTES;
    sim_region *own = &machine->shared_regions[slot];
    bool is_late = (size_t)(address - machine->shared) % SYNCFOLD_SLOT_BYTES >=
                   (SYNCFOLD_SLOT_BYTES + SYNCFOLD_SHARED_BYTES) / 2;
    if (is_late && own[1].start && !(own->start && holds(own, address, 0)))
        return own + 1;
    return own->start ? own : NULL;
}

sim_region *sim_region_near(sim_machine *machine, const char *address) {
    if ((uintptr_t)address - (uintptr_t)machine->shared < machine->shared_bytes)
        return shared_near(machine, address);
    if (machine->latest_region && holds(machine->latest_region, address, 0))
        return machine->latest_region;
    sim_region *near = NULL;
    for (sim_region *region = machine->regions; region; region = region->next) {
        if (holds(region, address, 0))
            return machine->latest_region = region;
        if (region->variable ? address > region->start && holds(region, address, SF_SIM_GAP_BYTES)
                             : holds(region, address, SIM_MARGIN_BYTES))
            near = region;
    }
    return near;
}

bool sim_split_granules(sim_region *region) {
    size_t count = granules_of(region, 0);
    unsigned char *is_written = malloc(count);
    sim_shadow *shadows = malloc(count * sizeof *shadows);
    bool has_room = is_written && shadows;
    for (size_t i = 0; has_room && i < count; i++) {
        is_written[i] = region->is_written[i >> region->shift];
        shadows[i] = region->shadows[i >> region->shift];
    }
    free(has_room ? region->is_written : is_written);
    free(has_room ? region->shadows : shadows);
    if (has_room) {
        region->is_written = is_written;
        region->shadows = shadows;
        region->shift = 0;
    }
    return has_room;
}

void sim_mark_written(sim_region *region, uint64_t offset, uint64_t bytes, bool is_written) {
    uint64_t first = offset >> region->shift;
    if (bytes)
        memset(region->is_written + first, is_written,
               ((offset + bytes - 1) >> region->shift) - first + 1);
}

static size_t slots_in_all(const sf_sim_module *module) {
    return SF_SIM_RESIDENT_BLOCKS * module->shared_slots + 1;
}

void sim_release_shared(sim_machine *machine) {
    for (size_t slot = 0; machine->shared_regions && slot < slots_in_all(machine->laid_out); slot++)
        close_region(&machine->shared_regions[slot]);
    free(machine->shared_regions);
    if (machine->shared)
        munmap(machine->shared, machine->shared_bytes + SYNCFOLD_SLOT_BYTES);
    machine->shared_regions = NULL;
    machine->shared = NULL;
    machine->shared_bytes = 0;
    machine->laid_out = NULL;
}

static bool lay_out(sim_machine *machine, const sf_sim_module *module) {
    size_t bytes = slots_in_all(module) * SYNCFOLD_SLOT_BYTES;
    machine->laid_out = module;
    char *memory = mmap(NULL, bytes + SYNCFOLD_SLOT_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    machine->shared = memory;
    machine->shared_bytes = bytes;
    if (!(machine->shared_regions = calloc(slots_in_all(module) + 1, sizeof(sim_region))))
        return false;
    for (size_t i = 0; i < SF_SIM_RESIDENT_BLOCKS * module->variable_count; i++) {
        const sf_sim_variable *variable = &module->variables[i % module->variable_count];
        if (!variable->is_shared || variable->is_guard)
            continue;
        size_t slot = 1 + i / module->variable_count * module->shared_slots +
                      variable->offset / SYNCFOLD_SLOT_BYTES;
        machine->shared_regions[slot] =
            (sim_region){memory + slot * SYNCFOLD_SLOT_BYTES, variable->bytes, variable->bytes,
                         .variable = variable};
        if (!open_region(&machine->shared_regions[slot]))
            return false;
    }
    return true;
}

sf_status sim_lay_out_shared(sim_machine *machine) {
    if (machine->laid_out == machine->module)
        return SF_OK;
    sim_release_shared(machine);
    if (lay_out(machine, machine->module))
        return SF_OK;
    sim_release_shared(machine);
    return sf_fail(SF_NO_MEMORY, "out of host memory");
}

void sim_clear_shared(sim_machine *machine, size_t place) {
    size_t first = 1 + place * machine->module->shared_slots;
    machine->blocks[place]->shared = machine->shared + first * SYNCFOLD_SLOT_BYTES;
    for (size_t slot = first; slot < first + machine->module->shared_slots; slot++) {
        sim_region *region = &machine->shared_regions[slot];
        if (!region->start)
            continue;
        region->owner = machine->blocks[place];
        if (!*region->variable->name)
            region->bytes = machine->launch->local_bytes;
        memset(region->start, SIM_POISON_BYTE, region->bytes);
        sim_mark_written(region, 0, region->bytes, false);
    }
}

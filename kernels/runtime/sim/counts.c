// What one instruction of a warp costs, when its lanes run in lock-step.
#include "kernels/runtime/sim/machine.h"

enum {
    WORD_BYTES = 4,
    WIDEST_ACCESS = 16,
    MOST_UNITS = SF_SIM_WARP * (WIDEST_ACCESS / WORD_BYTES + 1)
};

// The different sectors or words that some accesses touch.
typedef struct {
    uint64_t items[MOST_UNITS];
    size_t count;
} units;

static void add_units(units *touched, uint64_t address, uint64_t bytes, uint64_t unit_bytes) {
    for (uint64_t unit = address / unit_bytes; unit <= (address + bytes - 1) / unit_bytes; unit++) {
        size_t known = touched->count;
        while (known && touched->items[known - 1] != unit)
            known--;
        if (!known)
            touched->items[touched->count++] = unit;
    }
}

// A pass serves one word of each bank.
static uint64_t extra_passes(const units *words) {
    uint32_t in_bank[SF_SIM_BANKS] = {0}, most = 1;
    for (size_t i = 0; i < words->count; i++)
        most = sim_later(most, ++in_bank[words->items[i] % SF_SIM_BANKS]);
    return most - 1;
}

// Wide accesses go to shared memory by halves or quarters of the warp.
static void count_part(const sf_sim_warp_access *access, uint64_t offset, uint64_t bytes,
                       sf_sim_counts *counts) {
    uint32_t together =
        SF_SIM_WARP / (uint32_t)(bytes > 8 ? 4 : (bytes + WORD_BYTES - 1) / WORD_BYTES);
    units touched;
    for (uint32_t first = 0; first < SF_SIM_WARP; first += together) {
        touched.count = 0;
        SIM_EACH_LANE (lane, access->shared_lanes & UINT32_MAX >> (SF_SIM_WARP - together) << first)
            add_units(&touched, access->addresses[lane] + offset, bytes, WORD_BYTES);
        counts->bank_conflicts += extra_passes(&touched);
    }
    touched.count = 0;
    SIM_EACH_LANE (lane, access->global_lanes)
        add_units(&touched, access->addresses[lane] + offset, bytes, SF_SIM_SECTOR_BYTES);
    counts->global_sectors += touched.count;
}

void sf_sim_count_access(const sf_sim_warp_access *access, sf_sim_counts *counts) {
    uint64_t bytes = access->bytes;
    // A GPU moves a struct of any other size word by word.
    uint64_t part = bytes <= WIDEST_ACCESS && !(bytes & (bytes - 1)) ? bytes
                    : bytes % 8                                      ? WORD_BYTES
                                                                     : 8;
    for (uint64_t offset = 0; offset < bytes; offset += part)
        count_part(access, offset, part, counts);
}

void sim_count_instruction(sim_machine *machine, sim_thread *first_lane, uint32_t lanes) {
    const sim_thread *leader = &first_lane[__builtin_ctz(lanes)];
    syncfold_request request = leader->call.request;
    if (!leader->is_called ||
        (request != SYNCFOLD_READ && request != SYNCFOLD_WRITE && request != SYNCFOLD_ATOMIC))
        return;
    sf_sim_warp_access access = {.bytes = request != SYNCFOLD_ATOMIC ? leader->call.operands[1]
                                          : leader->call.how & SYNCFOLD_WIDE ? 8
                                                                             : 4};
    SIM_EACH_LANE (lane, lanes) {
        access.addresses[lane] = first_lane[lane].call.operands[0];
        const sim_region *region = sim_region_near(machine, sim_address(access.addresses[lane]));
        if (region)
            *(region->owner ? &access.shared_lanes : &access.global_lanes) |= 1U << lane;
    }
    sf_sim_count_access(&access, &machine->report.counts);
    first_lane->warp->has_diverged |=
        (access.shared_lanes || access.global_lanes) && lanes != first_lane->warp->present;
}

void sim_end_stretch(sim_machine *machine, sim_warp *warp) {
    machine->report.counts.divergent_warps += warp->has_diverged;
    warp->has_diverged = false;
}

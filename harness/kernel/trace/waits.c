// On the simulated GPU, threads also wait for each other between two barriers. This moves their
// operations to later steps, in the order in which they ran.
#include "harness/kernel/trace/trace.h"

typedef struct {
    unsigned launch, barriers, warp_syncs; // that it has passed
    unsigned floor;                        // the first level after its latest warp sync
    unsigned end;                          // the level after its latest
    unsigned offered;                      // the level after its latest offers
} warp_clock;

static bool share_phase(const trace_access *one, const trace_access *other) {
    return one->launch == other->launch && one->barriers == other->barriers;
}

// Atomics on one slot share a step. Whatever else uses another group's write comes after it.
static unsigned level_after_groups(const trace *run, trace_access *const *earlier, size_t count,
                                   trace_access *access) {
    unsigned level = 0;
    bool is_latest = true;
    if (run->arrays[access->array].space != SPACE_GLOBAL && access->owner == access->group)
        return level;
    while (count-- > 0 && earlier[count]->launch == access->launch) {
        const trace_access *write = earlier[count];
        if (write->kind == ACCESS_READ || write->array != access->array ||
            write->slot != access->slot || write->owner != access->owner)
            continue;
        access->is_handed_over |=
            is_latest && access->kind == ACCESS_READ && write->group != access->group;
        is_latest = false;
        bool are_atomic = write->kind == ACCESS_ATOMIC && access->kind == ACCESS_ATOMIC;
        if (write->group != access->group && share_phase(write, access))
            level = MAX(write->level + !are_atomic, level);
    }
    return level;
}

static unsigned level_in_warp(const trace *run, warp_clock *warp, trace_access *access) {
    if (warp->launch != access->launch || warp->barriers != access->barriers)
        *warp = (warp_clock){access->launch, .barriers = access->barriers};
    if (access->warp_syncs > warp->warp_syncs) {
        access->follows_warp_sync = true;
        warp->warp_syncs = access->warp_syncs;
        warp->floor = warp->end;
    }
    return MAX(warp->floor, trace_is_take(run, access) ? warp->offered : 0);
}

// A fence or a warp sync has ended the thread's previous stretch.
static unsigned level_in_thread(const trace *run, const trace_access *access) {
    const trace_access *last = access - 1;
    if (access == run->accesses || !share_phase(last, access) || last->group != access->group ||
        last->work_item != access->work_item || trace_share_stretch(last, access))
        return 0;
    return last->level + (last->kind != ACCESS_READ);
}

// With its operation's earlier reads, and with the rest of its stretch.
static void delay(const trace *run, trace_access *access, unsigned level) {
    if (level <= access->level)
        return;
    trace_access *moved = access;
    while (moved > run->accesses && trace_share_stretch(moved - 1, access) &&
           moved[-1].kind == ACCESS_READ)
        moved--;
    for (unsigned levels = level - access->level;
         moved < run->accesses + run->access_count && trace_share_stretch(moved, access); moved++)
        moved->level += levels;
}

void trace_find_waits(trace *run) {
    g_autofree trace_access **in_time = trace_accesses_in_time(run);
    g_autoptr(GHashTable) warps = trace_new_states();
    for (size_t time = 0; time < run->access_count; time++) {
        trace_access *access = in_time[time];
        warp_clock *warp = trace_state_of(
            warps, access->group, access->work_item / run->request.warp_width, sizeof *warp);
        delay(run, access, level_in_warp(run, warp, access));
        delay(run, access, level_in_thread(run, access));
        delay(run, access, level_after_groups(run, in_time, time, access));
        warp->end = MAX(access->level + 1, warp->end);
        if (trace_is_offer(run, access))
            warp->offered = MAX(access->level + 1, warp->offered);
    }
}

// Which accesses happen before which. Within a block that follows from the times of its barriers
// and warp calls. Between blocks it takes a fence, then an atomic write, and an atomic that reads
// it.
//
// Our own kernels are held to CUDA's formal model, in which the reader also needs a fence. A user's
// is held to the Programming Guide's example, which has the writer's alone, and that fence may be
// another thread's if a barrier lies between it and the atomic.
#include "kernels/runtime/sim/machine.h"

#include <string.h>

struct sim_release {
    struct sim_release *earlier;
    uint32_t time;
    struct sim_link link;
    uint32_t index; // of the thread
    sim_cover cover;
    const uint32_t *pooled_times;
};

uint32_t sim_tick(sim_machine *machine) {
    if (machine->now == UINT32_MAX - 1)
        sim_stop(machine, sf_fail(SF_UNSUPPORTED,
                                  "the simulated GPU follows 2^32 synchronizations; open it anew"));
    return machine->now < UINT32_MAX - 1 ? ++machine->now : machine->now;
}

static bool knows(const sim_knowledge *known, struct sim_link link) {
    uint32_t low = 0, high = known ? known->count : 0;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (known->links[middle].chain == link.chain)
            return known->links[middle].position >= link.position;
        if (known->links[middle].chain < link.chain)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static bool includes(const sim_knowledge *whole, const sim_knowledge *part) {
    for (uint32_t i = 0; part && part != whole && i < part->count; i++)
        if (!knows(whole, part->links[i]))
            return false;
    return true;
}

static const sim_knowledge *merge(sim_machine *machine, const sim_knowledge *known,
                                  const struct sim_link *links, uint32_t count) {
    uint32_t own = known ? known->count : 0;
    sim_knowledge *both = sim_allocate(machine, sizeof *both + (own + count) * sizeof *links);
    for (uint32_t i = 0, j = 0; both && (i < own || j < count);) {
        struct sim_link next = j == count || (i < own && known->links[i].chain <= links[j].chain)
                                   ? known->links[i++]
                                   : links[j++];
        struct sim_link *last = &both->links[both->count ? both->count - 1 : 0];
        if (both->count && last->chain == next.chain)
            last->position = sim_later(last->position, next.position);
        else
            both->links[both->count++] = next;
    }
    return both;
}

static const sim_knowledge *join(sim_machine *machine, const sim_knowledge *one,
                                 const sim_knowledge *other) {
    if (!other || includes(one, other))
        return one;
    return includes(other, one) ? other : merge(machine, one, other->links, other->count);
}

bool sim_is_ordered_nearby(const sim_thread *thread, sim_act earlier) {
    uint32_t index = sim_index_of(earlier);
    if (sim_block_of(earlier) != thread->block->number)
        return false;
    if (index == thread->index || earlier.time < thread->block->synced)
        return true;
    return index / SF_SIM_WARP == thread->index / SF_SIM_WARP &&
           (earlier.time < thread->warp->synced ||
            earlier.time < thread->warp->seen[sim_lane(thread)][index % SF_SIM_WARP]);
}

static uint32_t time_for_lane(const sim_cover *cover, uint32_t lane) {
    return sim_later(cover->warp_time, cover->lane_times ? cover->lane_times[lane] : 0);
}

static bool covers(const struct sim_release *release, sim_act earlier) {
    const sim_cover *cover = &release->cover;
    uint32_t index = sim_index_of(earlier);
    uint32_t time =
        sim_later(cover->block_time, release->pooled_times ? release->pooled_times[index] : 0);
    if (index == release->index)
        time = sim_later(time, cover->time);
    if (index / SF_SIM_WARP == release->index / SF_SIM_WARP)
        time = sim_later(time, time_for_lane(cover, index % SF_SIM_WARP));
    return earlier.time < time;
}

bool sim_is_ordered(const sim_machine *machine, const sim_thread *thread, sim_act earlier) {
    if (sim_is_ordered_nearby(thread, earlier))
        return true;
    if (!thread->known && !thread->block->known)
        return false;
    const struct sim_release *release = machine->histories[sim_block_of(earlier)].releases;
    for (; release && release->time > earlier.time; release = release->earlier)
        if (covers(release, earlier) &&
            (knows(thread->known, release->link) || knows(thread->block->known, release->link)))
            return true;
    return false;
}

// Whoever makes an atomic write after this barrier also publishes the thread's fence.
static void pool_fence(sim_machine *machine, const sim_thread *thread, uint32_t **fresh_times) {
    const sim_cover *cover = &thread->fenced[SIM_DEVICE_SCOPE];
    sim_block *block = thread->block;
    if (!machine->module->is_plain ||
        cover->time <= (block->pooled_times ? block->pooled_times[thread->index] : 0))
        return;
    size_t bytes = machine->block_size * sizeof **fresh_times;
    if (!*fresh_times) { // earlier releases keep the old ones
        if (!(*fresh_times = sim_allocate(machine, bytes)))
            return;
        if (block->pooled_times)
            memcpy(*fresh_times, block->pooled_times, bytes);
        block->pooled_times = *fresh_times;
    }
    uint32_t first = thread->index - sim_lane(thread);
    SIM_EACH_LANE (lane, thread->warp->present)
        (*fresh_times)[first + lane] =
            sim_later((*fresh_times)[first + lane], time_for_lane(cover, lane));
    (*fresh_times)[thread->index] = sim_later((*fresh_times)[thread->index], cover->time);
    block->pooled.block_time = sim_later(block->pooled.block_time, cover->block_time);
    block->pooled.known = join(machine, block->pooled.known, cover->known);
}

static bool share_their_fences(const sim_thread *first_lane, uint32_t lanes, sim_scope scope) {
    const uint32_t *times = first_lane[__builtin_ctz(lanes)].fenced[scope].lane_times;
    SIM_EACH_LANE (lane, lanes) {
        const sim_cover *cover = &first_lane[lane].fenced[scope];
        if (cover->lane_times != times || cover->time > (times ? times[lane] : 0))
            return false;
    }
    return true;
}

// Likewise after a call that some lanes make together, but only for those lanes.
static void share_fences(sim_machine *machine, sim_thread *first_lane, uint32_t lanes,
                         sim_scope scope) {
    if (!machine->module->is_plain || share_their_fences(first_lane, lanes, scope))
        return;
    uint32_t *times = sim_allocate(machine, SF_SIM_WARP * sizeof *times);
    if (!times)
        return;
    sim_cover all = {.lane_times = times};
    SIM_EACH_LANE (lane, lanes) {
        const sim_cover *cover = &first_lane[lane].fenced[scope];
        for (uint32_t other = 0; other < SF_SIM_WARP; other++)
            times[other] = sim_later(times[other], time_for_lane(cover, other));
        times[lane] = sim_later(times[lane], cover->time);
        all.block_time = sim_later(all.block_time, cover->block_time);
        all.known = join(machine, all.known, cover->known);
    }
    SIM_EACH_LANE (lane, lanes) {
        all.time = times[lane] = sim_later(times[lane], 1); // which covers nothing, but is a fence
        first_lane[lane].fenced[scope] = all;
    }
}

void sim_order_lanes(sim_machine *machine, sim_thread *first_lane, uint32_t lanes) {
    sim_warp *warp = first_lane->warp;
    uint32_t time = sim_tick(machine), seen[SF_SIM_WARP] = {0};
    bool is_whole = lanes == warp->present;
    const sim_knowledge *known = NULL;
    SIM_EACH_LANE (lane, lanes) {
        known = first_lane[lane].known ? join(machine, known, first_lane[lane].known) : known;
        for (uint32_t other = 0; !is_whole && other < SF_SIM_WARP; other++)
            seen[other] =
                lanes >> other & 1 ? time : sim_later(seen[other], warp->seen[lane][other]);
    }
    for (sim_scope scope = 0; scope < SIM_SCOPES; scope++)
        share_fences(machine, first_lane, lanes, scope);
    warp->synced = is_whole ? time : warp->synced;
    SIM_EACH_LANE (lane, lanes) {
        first_lane[lane].known = known;
        if (is_whole)
            continue;
        memcpy(warp->seen[lane], seen, sizeof seen);
        first_lane[lane].lanes_time = time;
    }
}

void sim_order_block(sim_machine *machine, sim_block *block) {
    uint32_t *fresh_times = NULL;
    for (sim_thread *thread = block->threads; thread < block->threads + machine->block_size;
         thread++) {
        if (thread->known)
            block->known = join(machine, block->known, thread->known);
        thread->known = NULL;
        pool_fence(machine, thread, &fresh_times);
    }
    block->synced = sim_tick(machine);
}

static void release(sim_machine *machine, const sim_thread *thread, sim_cover cover, bool pools,
                    sim_chain *chain) {
    const sim_block *block = thread->block;
    struct sim_release *made = sim_allocate(machine, sizeof *made);
    if (!made)
        return;
    if (!chain->number)
        *chain = (sim_chain){++machine->chains, .block = block->number};
    if (pools) {
        cover.block_time = sim_later(cover.block_time, block->pooled.block_time);
        cover.known = join(machine, cover.known, block->pooled.known);
    }
    sim_history *history = &machine->histories[block->number];
    *made = (struct sim_release){history->releases,
                                 sim_tick(machine),
                                 {chain->number, ++chain->position},
                                 thread->index,
                                 cover,
                                 pools ? block->pooled_times : NULL};
    history->releases = made;
    chain->known = merge(machine, join(machine, chain->known, cover.known), &made->link, 1);
}

void sim_order_blocks(sim_machine *machine, sim_block *const *blocks, size_t count) {
    sim_chain chain = {0};
    for (size_t i = 0; i < count; i++) {
        sim_order_block(machine, blocks[i]);
        release(machine, blocks[i]->threads,
                (sim_cover){.block_time = blocks[i]->synced, .known = blocks[i]->known}, false,
                &chain);
    }
    for (size_t i = 0; i < count; i++) {
        blocks[i]->known = chain.known;
        blocks[i]->cluster_synced = machine->now;
    }
}

static sim_cover cover_of(sim_machine *machine, const sim_thread *thread) {
    const sim_warp *warp = thread->warp;
    uint32_t *lane_times = thread->lanes_time > sim_later(warp->synced, thread->block->synced)
                               ? sim_allocate(machine, sizeof *warp->seen)
                               : NULL;
    if (lane_times)
        memcpy(lane_times, warp->seen[sim_lane(thread)], sizeof *warp->seen);
    return (sim_cover){sim_tick(machine), thread->block->synced, warp->synced, lane_times,
                       join(machine, thread->known, thread->block->known)};
}

void sim_fence(sim_machine *machine, sim_thread *thread, sim_scope scope) {
    for (sim_scope within = scope; within < SIM_SCOPES; within++)
        thread->known = join(machine, thread->known, thread->awaiting_fence[within]);
    sim_cover cover = cover_of(machine, thread);
    for (sim_scope within = scope; within < SIM_SCOPES; within++)
        thread->fenced[within] = cover;
    machine->histories[thread->block->number].fence_time[scope] = cover.time;
}

void sim_order_atomic(sim_machine *machine, sim_thread *thread, sim_atomic_shadow *word,
                      bool has_written) {
    unsigned how = thread->call.how;
    bool is_store = (how & SYNCFOLD_OPERATION) == SYNCFOLD_STORE;
    for (sim_scope scope = how & SYNCFOLD_IN_BLOCK ? SIM_BLOCK_SCOPE : SIM_DEVICE_SCOPE;
         scope < SIM_SCOPES; scope++) {
        sim_chain *chain = &word->chains[scope];
        // A store does not pass on what it overwrites.
        if (is_store ||
            (scope == SIM_BLOCK_SCOPE && chain->block != thread->block->number && has_written))
            *chain = (sim_chain){0};
        if (scope == SIM_DEVICE_SCOPE || chain->block == thread->block->number) {
            const sim_knowledge **known = how & SYNCFOLD_ACQUIRES || machine->module->is_plain
                                              ? &thread->known
                                              : &thread->awaiting_fence[scope];
            *known = join(machine, *known, chain->known);
        }
        sim_cover cover = has_written && how & SYNCFOLD_RELEASES ? cover_of(machine, thread)
                                                                 : thread->fenced[scope];
        bool pools = scope == SIM_DEVICE_SCOPE && thread->block->pooled_times;
        if (has_written && (cover.time || pools))
            release(machine, thread, cover, pools, chain);
    }
}

// Barriers, and the calls that a warp makes together.
#include "kernels/runtime/sim/machine.h"

#include <string.h>

static uint32_t warp_count(const sim_machine *machine) {
    return (machine->block_size + SF_SIM_WARP - 1) / SF_SIM_WARP;
}

static uint32_t mask_of(const sim_thread *thread) { return (uint32_t)thread->call.operands[0]; }
static unsigned operation_of(const sim_thread *thread) {
    return thread->call.how & SYNCFOLD_OPERATION;
}

// A minimum or a maximum passes over poison, which is a NaN. So some lanes give a value that wins.
static uint64_t idle_value(unsigned how, uint32_t source) {
    bool is_high = source % 3 == 1, is_wide = how & SYNCFOLD_WIDE;
    if (source % 3 == 0)
        return (uint64_t)SF_POISON << 32 | SF_POISON;
    uint64_t top = is_high ? 0xfe : 0x01;
    if (how & SYNCFOLD_SIGNED)
        top = is_high ? 0x7e : how & SYNCFOLD_FLOAT ? 0xfd : 0x81;
    return top << (is_wide ? 56 : 24);
}

static uint64_t shuffled(sim_machine *machine, const sim_thread *thread,
                         const sim_thread *first_lane, uint32_t lanes) {
    uint32_t source = (uint32_t)thread->call.operands[2] % SF_SIM_WARP;
    if (lanes >> source & 1)
        return first_lane[source].call.operands[1];
    sim_act act = sim_act_of(machine, thread, 0);
    if (!sim_is_noted(machine, act, (sim_act){0}))
        sim_note(machine, SIM_IDLE_SOURCE, act, (sim_act){0},
                 "%s reads lane %u, which takes no part in the shuffle", sim_name_thread(act).text,
                 source);
    return idle_value(thread->call.how, source);
}

static uint64_t answer_for(sim_machine *machine, const sim_thread *thread,
                           const sim_thread *first_lane, uint32_t lanes) {
    if (operation_of(thread) == SYNCFOLD_SHUFFLE)
        return shuffled(machine, thread, first_lane, lanes);
    uint64_t own = thread->call.operands[1], answer = 0;
    if (operation_of(thread) >= SYNCFOLD_ADD) {
        SIM_EACH_LANE (lane, lanes & ~(1U << sim_lane(thread)))
            own = sim_combine(thread->call.how, own, first_lane[lane].call.operands[1]);
        return own;
    }
    SIM_EACH_LANE (lane, lanes) {
        uint64_t value = first_lane[lane].call.operands[1];
        answer |= (uint64_t)(operation_of(thread) == SYNCFOLD_MATCH ? value == own : value != 0)
                  << lane;
    }
    return answer;
}

static void log_shuffle(sim_machine *machine, const sim_thread *thread) {
    sf_sim_event event = {SF_SIM_EVENT_VOTE, .source = thread->index,
                          .bytes = thread->call.how & SYNCFOLD_WIDE ? 8 : 4,
                          .offered = thread->call.operands[1]};
    if (operation_of(thread) == SYNCFOLD_SHUFFLE) {
        event.kind = SF_SIM_EVENT_SHUFFLE;
        event.source += (uint32_t)thread->call.operands[2] % SF_SIM_WARP - sim_lane(thread);
    }
    memcpy(event.value, &thread->answer, sizeof thread->answer);
    sim_log(machine, thread, event);
}

static void complete_call(sim_machine *machine, sim_thread *thread, uint32_t lanes) {
    sim_thread *first_lane = sim_first_lane(thread);
    bool only_waits = operation_of(thread) == SYNCFOLD_SYNC;
    uint32_t depth = 0;
    SIM_EACH_LANE (lane, lanes)
        depth = sim_later(depth, first_lane[lane].depth + !only_waits);
    SIM_EACH_LANE (lane, lanes) {
        first_lane[lane].depth = depth;
        if (only_waits)
            continue;
        first_lane[lane].answer = answer_for(machine, &first_lane[lane], first_lane, lanes);
        log_shuffle(machine, &first_lane[lane]);
    }
    sf_sim_counts *counts = &machine->report.counts;
    counts->warp_syncs += only_waits;
    counts->shuffles += !only_waits;
    counts->work += only_waits ? 0 : (uint64_t)__builtin_popcount(lanes);
    if (only_waits)
        sim_log(machine, &first_lane[__builtin_ctz(lanes)],
                (sf_sim_event){.kind = SF_SIM_EVENT_WARP_SYNC});
    sim_end_stretch(machine, thread->warp);
    sim_order_lanes(machine, first_lane, lanes);
    thread->warp->at_call &= ~lanes;
    sim_wake(thread->block, thread->warp, lanes);
}

static bool calls_match(const sim_thread *one, const sim_thread *other) {
    return mask_of(one) == mask_of(other) && operation_of(one) == operation_of(other);
}

// Lanes that have exited are not waited for.
static uint32_t lanes_wanted(const sim_thread *thread) {
    return mask_of(thread) & thread->warp->present & ~thread->warp->exited;
}

static void try_call(sim_machine *machine, sim_thread *thread) {
    uint32_t lanes = lanes_wanted(thread);
    if (operation_of(thread) == SYNCFOLD_ACTIVE_MASK || lanes & ~thread->warp->at_call)
        return;
    SIM_EACH_LANE (lane, lanes)
        if (!calls_match(thread, &sim_first_lane(thread)[lane]))
            return;
    complete_call(machine, thread, lanes);
}

// A real warp may give any part of these lanes. This gives all that have come to the same place.
void sim_answer_active_mask(sim_block *block, sim_warp *warp) {
    sim_thread *first_lane = &block->threads[(warp - block->warps) * SF_SIM_WARP];
    const char *earliest = NULL;
    uint32_t lanes = 0;
    SIM_EACH_LANE (lane, warp->at_call) {
        const char *site = first_lane[lane].call.site;
        if (operation_of(&first_lane[lane]) != SYNCFOLD_ACTIVE_MASK ||
            (earliest && site > earliest))
            continue;
        lanes = (site == earliest ? lanes : 0) | 1U << lane;
        earliest = site;
    }
    SIM_EACH_LANE (lane, lanes)
        first_lane[lane].answer = lanes;
    warp->at_call &= ~lanes;
    sim_wake(block, warp, lanes);
}

static sim_thread *first_waiting(const sim_machine *machine, sim_block *block) {
    for (uint32_t number = 0; number < warp_count(machine); number++)
        if (block->warps[number].at_barrier)
            return &block->threads[number * SF_SIM_WARP +
                                   __builtin_ctz(block->warps[number].at_barrier)];
    return NULL;
}

static bool is_waiting(const sim_thread *thread) {
    return thread->warp->at_barrier >> sim_lane(thread) & 1;
}

// A thread that ends before its block's first barrier is not waited for, as on a GPU. One that ends
// later has skipped a barrier.
static bool note_divergence(sim_machine *machine, sim_block *block, const sim_thread *first) {
    sim_act act = sim_act_of(machine, first, 0);
    for (const sim_thread *other = first; other < block->threads + machine->block_size; other++) {
        if (!is_waiting(other) || other->call.site == first->call.site)
            continue;
        sim_note(machine, SIM_DIVERGENT_BARRIER, act, sim_act_of(machine, other, 0),
                 "threads %u and %u of block %u wait at different barriers", first->index,
                 other->index, block->number);
        return true;
    }
    if (block->left.time)
        sim_note(machine, SIM_DIVERGENT_BARRIER, act, (sim_act){0},
                 "%u of the %u threads of block %u reached it, and thread %u ended without",
                 block->waiting, machine->block_size, block->number, sim_index_of(block->left));
    return block->left.time;
}

static void open_barrier(sim_machine *machine, sim_block *block, int kind, uint32_t depth) {
    const sim_thread *first = first_waiting(machine, block);
    sim_log(machine, first,
            (sf_sim_event){kind, .is_divergent = note_divergence(machine, block, first)});
    uint64_t votes = 0;
    for (sim_thread *thread = block->threads; thread < block->threads + machine->block_size;
         thread++) {
        votes += is_waiting(thread) && thread->call.operands[0];
        depth = sim_later(depth, thread->depth);
    }
    for (sim_thread *thread = block->threads; thread < block->threads + machine->block_size;
         thread++) {
        thread->answer = votes;
        thread->depth = depth;
    }
    for (sim_warp *warp = block->warps; warp < block->warps + warp_count(machine); warp++) {
        sim_end_stretch(machine, warp);
        sim_wake(block, warp, warp->at_barrier);
        warp->at_barrier = 0;
    }
    block->waiting = block->left.time = 0;
    block->has_met = true;
    machine->report.counts.group_barriers++;
}

static bool all_wait_for(const sim_machine *machine, sim_block *block, syncfold_request request) {
    return block->waiting == block->alive && first_waiting(machine, block)->call.request == request;
}

// Only a cooperative launch has all of its blocks resident for certain, but any that has them can
// pass the grid's barrier here.
static void try_wide_barrier(sim_machine *machine, const sim_block *own, syncfold_request request) {
    bool is_grid = request == SYNCFOLD_GRID_BARRIER;
    sim_block *members[SF_SIM_RESIDENT_BLOCKS];
    size_t count = 0;
    uint32_t depth = 0;
    if (is_grid && machine->blocks_started < machine->block_count)
        return;
    for (size_t place = 0; place < SF_SIM_RESIDENT_BLOCKS; place++) {
        sim_block *block = machine->blocks[place];
        if (!block || !block->alive ||
            (!is_grid &&
             block->number / machine->cluster_size != own->number / machine->cluster_size))
            continue;
        if (!all_wait_for(machine, block, request))
            return;
        members[count++] = block;
        for (uint32_t index = 0; index < machine->block_size; index++)
            depth = sim_later(depth, block->threads[index].depth);
    }
    sim_order_blocks(machine, members, count);
    for (size_t i = 0; i < count; i++)
        open_barrier(machine, members[i], SF_SIM_EVENT_GRID_BARRIER, depth);
    machine->gives_way = true;
}

static void try_barrier(sim_machine *machine, sim_block *block) {
    if (!block->alive || block->waiting < block->alive)
        return;
    syncfold_request request = first_waiting(machine, block)->call.request;
    if (request != SYNCFOLD_BLOCK_BARRIER) {
        try_wide_barrier(machine, block, request);
        return;
    }
    sim_order_block(machine, block);
    open_barrier(machine, block, SF_SIM_EVENT_BLOCK_BARRIER, 0);
}

uint64_t sim_meet(sim_machine *machine, sim_thread *thread) {
    sim_warp *warp = thread->warp;
    uint32_t own = 1U << sim_lane(thread);
    warp->running &= ~own;
    if (thread->call.request != SYNCFOLD_WARP_CALL) {
        warp->at_barrier |= own;
        thread->block->waiting++;
        try_barrier(machine, thread->block);
    } else {
        sim_act act = sim_act_of(machine, thread, 0);
        if (operation_of(thread) != SYNCFOLD_ACTIVE_MASK && !(mask_of(thread) & own))
            sim_note(machine, SIM_NOT_IN_OWN_MASK, act, (sim_act){0},
                     "%s is lane %u, which its mask, 0x%08x, leaves out", sim_name_thread(act).text,
                     sim_lane(thread), mask_of(thread));
        warp->at_call |= own;
        try_call(machine, thread);
    }
    sim_yield(machine);
    return thread->answer;
}

static void end_block(sim_machine *machine, sim_block *block, sim_act end) {
    if (block->visitor.time && block->visitor.time >= block->cluster_synced)
        sim_note(machine, SIM_BLOCK_IS_GONE, block->visitor, (sim_act){0},
                 "%s uses the shared memory of block %u, which may have ended by then",
                 sim_name_thread(block->visitor).text, sim_block_of(end));
    machine->gives_way = true;
    for (size_t place = 0; place < SF_SIM_RESIDENT_BLOCKS; place++)
        if (machine->blocks[place])
            try_barrier(machine, machine->blocks[place]);
}

void sim_leave(sim_machine *machine, sim_thread *thread) {
    sim_block *block = thread->block;
    sim_warp *warp = thread->warp;
    warp->running &= ~(1U << sim_lane(thread));
    warp->exited |= 1U << sim_lane(thread);
    if (warp->exited == warp->present)
        sim_end_stretch(machine, warp);
    if (block->has_met && !block->left.time)
        block->left = sim_act_of(machine, thread, 0);
    machine->depth = sim_later(machine->depth, thread->depth);
    machine->idleness = 0;
    SIM_EACH_LANE (lane, warp->at_call)
        if (warp->at_call >> lane & 1)
            try_call(machine, &sim_first_lane(thread)[lane]);
    if (--block->alive)
        try_barrier(machine, block);
    else
        end_block(machine, block, sim_act_of(machine, thread, 0));
}

static bool explain_warp(sim_machine *machine, sim_thread *first_lane) {
    SIM_EACH_LANE (lane, first_lane->warp->at_call) {
        const sim_thread *thread = &first_lane[lane];
        SIM_EACH_LANE (other_lane, lanes_wanted(thread)) {
            const sim_thread *other = &first_lane[other_lane];
            if (!is_waiting(other) && calls_match(thread, other))
                continue;
            sim_act act = sim_act_of(machine, thread, 0);
            sim_note(machine, SIM_MASKS_DIFFER, act, sim_act_of(machine, other, 0),
                     "the mask of %s, 0x%08x, names lane %u, which waits %s",
                     sim_name_thread(act).text, mask_of(thread), other_lane,
                     is_waiting(other) ? "at a barrier" : "in another call, or under another mask");
            return true;
        }
    }
    return false;
}

void sim_explain_standstill(sim_machine *machine) {
    const sim_thread *waiting = NULL;
    for (size_t place = 0; place < SF_SIM_RESIDENT_BLOCKS; place++) {
        sim_block *block = machine->blocks[place];
        for (uint32_t number = 0; block && block->alive && number < warp_count(machine); number++)
            if (explain_warp(machine, &block->threads[number * SF_SIM_WARP]))
                return;
        if (block && block->alive && !waiting)
            waiting = first_waiting(machine, block);
    }
    sim_act act = waiting ? sim_act_of(machine, waiting, 0) : (sim_act){0};
    bool is_crowded = machine->blocks_started < machine->block_count;
    // That is the fault of whoever launched it.
    if (is_crowded && waiting && waiting->call.request == SYNCFOLD_GRID_BARRIER)
        sim_stop(machine, sf_fail(SF_UNSUPPORTED,
                                  "the kernel synchronizes its grid, which takes a launch of at "
                                  "most %d blocks here, and this one has %u",
                                  SF_SIM_RESIDENT_BLOCKS, machine->block_count));
    else
        sim_note(machine, SIM_STANDSTILL, act, (sim_act){0},
                 "%s waits for blocks that wait elsewhere", sim_name_thread(act).text);
}

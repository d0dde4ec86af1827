// Runs a grid: a few blocks at a time, and each thread as a fiber. Lanes run apart, each until it
// synchronizes, unless lock-step is asked for.
#include "kernels/runtime/sim/machine.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ALLOCATED_BYTES = 1 << 30, LOOKS_AT_RANDOM = 64 };

struct sim_allocation {
    struct sim_allocation *next;
    max_align_t bytes[];
};

void *sim_allocate(sim_machine *machine, size_t bytes) {
    machine->allocated_bytes += bytes + sizeof(struct sim_allocation);
    struct sim_allocation *made =
        machine->allocated_bytes > MOST_ALLOCATED_BYTES ? NULL : calloc(1, sizeof *made + bytes);
    if (!made) {
        sim_stop(machine,
                 sf_fail(SF_NO_MEMORY,
                         "the simulated GPU has no memory left for following this launch"));
        return NULL;
    }
    made->next = machine->allocations;
    machine->allocations = made;
    return made->bytes;
}

static uint64_t random_below(sim_machine *machine, uint64_t limit) {
    machine->random =
        machine->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint64_t)((unsigned __int128)machine->random * limit >> 64);
}

static bool is_spinning(const sim_machine *machine) {
    return machine->idleness >= SIM_LOOK * LOOKS_AT_RANDOM;
}

// While threads spin they take turns, as the draw could pass over the one that they wait for.
static bool draws(const sim_machine *machine) {
    return machine->settings.seed && !is_spinning(machine);
}

// One of the bits that are set: at random, or else the next from `start` on.
static uint32_t choose(sim_machine *machine, uint32_t bits, uint32_t start) {
    start = draws(machine) ? (uint32_t)random_below(machine, 32) : start % 32;
    return (uint32_t)__builtin_ctz(bits >> start ? bits >> start << start : bits);
}

void sim_yield(sim_machine *machine) {
    sim_thread *thread = machine->thread;
    syncfold_port_fields *port = machine->module->port;
    const char *site = port->step_site, *frame = port->step_frame;
    sf_fiber_switch(&thread->fiber, &machine->scheduler);
    port = machine->module->port; // a fiber may wake in a later launch, of another module
    port->step_site = site;
    port->step_frame = frame;
}

void sim_wake(sim_block *block, sim_warp *warp, uint32_t lanes) {
    warp->running |= lanes;
    if (warp->running)
        block->running_warps |= 1U << (warp - block->warps);
}

void sim_stop(sim_machine *machine, sf_status status) {
    machine->status = machine->status == SF_OK ? status : machine->status;
    if (machine->thread)
        sim_yield(machine);
}

static uint64_t map_shared(sim_machine *machine, sim_thread *thread) {
    uint64_t member = thread->call.operands[1], address = thread->call.operands[0];
    if (member >= machine->cluster_size) {
        sim_note(machine, SIM_BLOCK_IS_GONE, sim_act_of(machine, thread, 0), (sim_act){0},
                 "a cluster of %u has no block %llu", machine->cluster_size,
                 (unsigned long long)member);
    }
    int64_t blocks_away = (int64_t)member - thread->block->number % machine->cluster_size;
    return address + (uint64_t)blocks_away * machine->module->shared_slots * SYNCFOLD_SLOT_BYTES;
}

static void note_fence(sim_machine *machine, sim_thread *thread) {
    machine->report.counts.fences++;
    sim_log(machine, thread, (sf_sim_event){.kind = SF_SIM_EVENT_FENCE});
}

static unsigned long long serve(void *context, const syncfold_call_record *call) {
    sim_machine *machine = context;
    sim_thread *thread = machine->thread;
    bool is_access = call->request == SYNCFOLD_READ || call->request == SYNCFOLD_WRITE;
    // A copy announces its write and its read before it makes either.
    if (thread->open_events && call->request != SYNCFOLD_READ)
        sim_complete_events(machine, thread);
    if (thread->overwrite.act.time)
        sim_judge_overwrite(machine, thread, call);
    if (is_access && sf_fiber_holds(&thread->fiber, sim_address(call->operands[0])))
        return 0;
    thread->call = *call;
    if (machine->settings.is_lock_step) {
        thread->is_called = true;
        sim_yield(machine);
    }
    sim_act act = sim_act_of(machine, thread, 0);
    switch (call->request) {
    case SYNCFOLD_STEP:
        return 0;
    case SYNCFOLD_READ:
    case SYNCFOLD_WRITE:
        sim_access(machine, thread);
        return 0;
    case SYNCFOLD_ATOMIC:
        if (call->how & SYNCFOLD_RELEASES) // which a GPU does with a fence
            note_fence(machine, thread);
        return sim_atomic(machine, thread);
    case SYNCFOLD_FENCE:
        note_fence(machine, thread);
        sim_fence(machine, thread, call->how ? SIM_BLOCK_SCOPE : SIM_DEVICE_SCOPE);
        return 0;
    case SYNCFOLD_MAP_SHARED:
        return map_shared(machine, thread);
    case SYNCFOLD_MISALIGNED:
        sim_note(machine, SIM_MISALIGNED, act, (sim_act){0}, "%s uses a misaligned address",
                 sim_name_thread(act).text);
        return 0;
    case SYNCFOLD_TRAP:
        sim_note(machine, SIM_TRAPPED, act, (sim_act){0}, "%s trapped", sim_name_thread(act).text);
        return 0;
    case SYNCFOLD_NO_RETURN:
        sim_note(machine, SIM_NO_RETURN, act, (sim_act){0},
                 "%s leaves a function without returning a value", sim_name_thread(act).text);
        return 0;
    default:
        return sim_meet(machine, thread);
    }
}

// A fiber outlives its thread, and serves the same one of a later block.
static void serve_threads(void *context) {
    sim_machine *machine = context;
    for (;;) {
        machine->kernel->call(machine->arguments);
        sim_complete_events(machine, machine->thread);
        if (machine->thread->overwrite.act.time)
            sim_judge_overwrite(machine, machine->thread, NULL);
        sim_leave(machine, machine->thread);
        sim_yield(machine);
    }
}

static void resume(sim_machine *machine, sim_thread *thread) {
    syncfold_port_fields *port = machine->module->port;
    uint32_t width = port->block_size.x;
    port->thread = port->block_size.y == 1
                       ? (syncfold_triple){thread->index, 0, 0}
                       : (syncfold_triple){thread->index % width, thread->index / width, 0};
    thread->is_called = false;
    machine->thread = thread;
    sf_fiber_enter(&machine->scheduler, &thread->fiber, serve_threads, machine);
    machine->thread = NULL;
}

// Lanes that are deeper in calls go first, and then those that are earlier in the code. So after a
// branch they wait for each other where its arms join.
static uint32_t lanes_to_run(const sim_thread *first_lane, uint32_t running) {
    uint64_t best = UINT64_MAX;
    uint32_t lanes = 0;
    SIM_EACH_LANE (lane, running) {
        const sim_thread *thread = &first_lane[lane];
        uint64_t height =
            thread->call.frame
                ? (uint64_t)(thread->call.frame - thread->fiber.stack) + thread->fiber.stagger
                : 0;
        uint64_t place = height << 40 | ((uintptr_t)thread->call.site & ((UINT64_C(1) << 40) - 1));
        lanes = place < best ? 1U << lane : lanes | (uint32_t)(place == best) << lane;
        best = place < best ? place : best;
    }
    return lanes;
}

static void run_warp(sim_machine *machine, sim_block *block, uint32_t number) {
    sim_warp *warp = &block->warps[number];
    sim_thread *first_lane = &block->threads[number * SF_SIM_WARP];
    if (!machine->settings.is_lock_step) {
        uint32_t lane = choose(machine, warp->running, warp->next_lane);
        warp->next_lane = lane + 1;
        resume(machine, &first_lane[lane]);
    }
    while (machine->settings.is_lock_step && warp->running && !machine->gives_way &&
           machine->status == SF_OK) {
        uint32_t lanes = lanes_to_run(first_lane, warp->running);
        sim_count_instruction(machine, first_lane, lanes);
        SIM_EACH_LANE (lane, lanes)
            if (machine->status == SF_OK)
                resume(machine, &first_lane[lane]);
        machine->gives_way &= !machine->has_progressed || !block->alive;
        machine->has_progressed = false;
    }
    if (warp->at_call && (!warp->running || is_spinning(machine)))
        sim_answer_active_mask(block, warp);
    if (!warp->running)
        block->running_warps &= ~(1U << number);
}

static void run_block(sim_machine *machine, sim_block *block) {
    syncfold_port_fields *port = machine->module->port;
    port->block =
        (syncfold_triple){block->number % port->grid_size.x, block->number / port->grid_size.x, 0};
    port->shared = block->shared;
    machine->gives_way = false;
    while (block->running_warps && !machine->gives_way && machine->status == SF_OK) {
        uint32_t number = choose(machine, block->running_warps, block->next_warp);
        run_warp(machine, block, number);
        block->next_warp = number + 1;
    }
}

static sf_status start_block(sim_machine *machine, size_t place, uint32_t number) {
    if (!machine->blocks[place] && !(machine->blocks[place] = calloc(1, sizeof(sim_block))))
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    sim_block *block = machine->blocks[place];
    memset(block, 0, offsetof(sim_block, warps));
    block->number = number;
    block->alive = machine->block_size;
    block->started = sim_tick(machine);
    sim_clear_shared(machine, place);
    for (uint32_t index = 0; index < machine->block_size; index++) {
        sim_thread *thread = &block->threads[index];
        sim_warp *warp = &block->warps[index / SF_SIM_WARP];
        if (!sf_fiber_prepare(&thread->fiber))
            return sf_fail(SF_NO_MEMORY, "out of host memory for the simulated threads' stacks");
        *thread = (sim_thread){thread->fiber, block, warp, .index = index};
        if (sim_lane(thread) == 0)
            memset(warp, 0, offsetof(sim_warp, seen));
        warp->present |= 1U << sim_lane(thread);
        sim_wake(block, warp, warp->present);
    }
    return SF_OK;
}

static bool is_vacant(const sim_machine *machine, size_t first, size_t count) {
    for (size_t place = first; place < first + count; place++)
        if (machine->blocks[place] && machine->blocks[place]->alive)
            return false;
    return true;
}

// A cluster starts as a whole, in places next to each other.
static sf_status fill_places(sim_machine *machine, uint64_t shift) {
    // A prime above any grid's size, so that stepping by it visits each cluster once.
    uint64_t step = machine->settings.seed ? UINT64_C(4294967311) : 1;
    uint32_t members = machine->cluster_size, clusters = machine->block_count / members;
    size_t places = machine->settings.has_one_resident ? members : SF_SIM_RESIDENT_BLOCKS;
    for (size_t first = 0;
         first + members <= places && machine->blocks_started < machine->block_count;
         first += members) {
        if (!is_vacant(machine, first, members))
            continue;
        uint32_t cluster =
            (uint32_t)((shift + machine->blocks_started / members * step) % clusters);
        for (uint32_t member = 0; member < members; member++)
            SF_TRY(start_block(machine, first + member, cluster * members + member));
        machine->blocks_started += members;
    }
    return SF_OK;
}

static sf_status run_blocks(sim_machine *machine) {
    uint64_t shift = machine->settings.seed ? random_below(machine, machine->block_count) : 0;
    for (uint32_t place = 0; machine->status == SF_OK; place++) {
        SF_TRY(fill_places(machine, shift));
        uint32_t running = 0;
        for (uint32_t i = 0; i < SF_SIM_RESIDENT_BLOCKS; i++)
            running |= (uint32_t)(machine->blocks[i] && machine->blocks[i]->running_warps) << i;
        if (!running) {
            if (!is_vacant(machine, 0, SF_SIM_RESIDENT_BLOCKS))
                sim_explain_standstill(machine);
            break;
        }
        if (draws(machine))
            place = (uint32_t)random_below(machine, SF_SIM_RESIDENT_BLOCKS);
        while (!(running >> (place %= SF_SIM_RESIDENT_BLOCKS) & 1))
            place++;
        run_block(machine, machine->blocks[place]);
    }
    return machine->status;
}

static void abandon_blocks(sim_machine *machine) {
    for (size_t place = 0; place < SF_SIM_RESIDENT_BLOCKS; place++) {
        sim_block *block = machine->blocks[place];
        for (size_t index = 0; block && index < SIM_MOST_THREADS; index++)
            block->threads[index].fiber.is_started = false;
        if (block)
            block->alive = block->waiting = block->running_warps = 0;
    }
}

static void begin_launch(sim_machine *machine) {
    const sf_launch *launch = machine->launch;
    machine->block_size = launch->group_size[0] * launch->group_size[1];
    machine->block_count = (uint32_t)(launch->groups[0] * launch->groups[1]);
    machine->cluster_size = launch->cluster_size ? launch->cluster_size : 1;
    *machine->module->port = (syncfold_port_fields){
        .block_size = {launch->group_size[0], launch->group_size[1], 1},
        .grid_size = {(unsigned)launch->groups[0], (unsigned)launch->groups[1], 1},
        machine->cluster_size,
        machine->settings.is_lock_step,
        .machine = machine,
        serve};
    machine->random =
        (machine->report.counts.launches ? machine->random : 0) + machine->settings.seed;
    machine->launched = sim_tick(machine);
    machine->chains = 0;
    machine->blocks_started = machine->depth = 0;
    machine->idleness = machine->noted_count = machine->event_count = 0;
    machine->status = SF_OK;
}

sf_status sim_run_grid(sim_machine *machine) {
    SF_TRY(sim_lay_out_shared(machine));
    begin_launch(machine);
    machine->histories = sim_allocate(machine, machine->block_count * sizeof(sim_history));
    if ((machine->status = run_blocks(machine)) != SF_OK)
        abandon_blocks(machine);
    while (machine->allocations) {
        struct sim_allocation *next = machine->allocations->next;
        free(machine->allocations);
        machine->allocations = next;
    }
    machine->allocated_bytes = 0;
    machine->report.counts.launches++;
    machine->report.counts.depth += machine->depth;
    return sim_report_findings(machine);
}

void sim_release_blocks(sim_machine *machine) {
    for (size_t place = 0; place < SF_SIM_RESIDENT_BLOCKS; place++) {
        for (size_t index = 0; machine->blocks[place] && index < SIM_MOST_THREADS; index++)
            sf_fiber_release(&machine->blocks[place]->threads[index].fiber);
        free(machine->blocks[place]);
        machine->blocks[place] = NULL;
    }
}

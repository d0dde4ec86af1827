// Reads, writes and atomics, and whether two of them race.
#include "kernels/runtime/sim/machine.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// A spin is given up after so many looks at the same words, for each thread that could run and
// besides. A plain read counts for less, as a long calculation may repeat one.
enum { LOOKS_IN_ANY_CASE = 4000, LOOKS_PER_THREAD = 64, PLAIN_LOOKS_PER_TURN = 64 };
// A spin on more words than are remembered must let others run too.
enum { READS_PER_TURN = 1024 };

static const char *address_of(const sim_thread *thread) {
    return sim_address(thread->call.operands[0]);
}

static const char *verb(sim_act act) {
    if (act.site & SIM_IS_ATOMIC)
        return act.site & SIM_WRITES ? "atomically updates" : "atomically reads";
    return act.site & SIM_WRITES ? "writes" : "reads";
}

static bool is_compilers_own(const sim_machine *machine, const sim_thread *thread, sim_act act,
                             const sim_region *near) {
    const sf_sim_module *module = machine->module;
    const char *address = address_of(thread);
    for (const sf_sim_variable *variable = module->variables;
         variable < module->variables + module->variable_count; variable++)
        if (variable->is_guard &&
            address ==
                (variable->is_shared ? thread->block->shared : module->start) + variable->offset)
            return true;
    return !near && !(act.site & SIM_WRITES) && address >= module->start &&
           address < module->end; // a constant
}

// NULL if the access needs no watching. One that is out of bounds ends the launch.
static sim_region *region_for(sim_machine *machine, sim_thread *thread, sim_act act,
                              uint64_t bytes) {
    const char *address = address_of(thread);
    sim_region *region = sim_region_near(machine, address);
    uint64_t offset = region ? (uintptr_t)address - (uintptr_t)region->start : 0;
    if (!region || offset >= region->bytes || bytes > region->bytes - offset) {
        if (is_compilers_own(machine, thread, act, region))
            return NULL;
        // Shared memory and buffers have room around them, where an access harms nothing.
        if (machine->settings.listener && region && (region->owner || !region->variable))
            sim_log_access(machine, thread, region,
                           act.site & SIM_WRITES ? SF_SIM_EVENT_WRITE : SF_SIM_EVENT_READ, bytes);
        else
            sim_note(machine, region && region->variable ? SIM_OUTSIDE_ARRAY : SIM_OUTSIDE_BUFFER,
                     act, (sim_act){0}, "%s %s %s", sim_name_thread(act).text, verb(act),
                     sim_name_place(machine, region, address, bytes).text);
        return NULL;
    }
    if (region->owner && region->owner != thread->block) {
        if (!region->owner->alive || region->owner->number / machine->cluster_size !=
                                         thread->block->number / machine->cluster_size)
            sim_note(machine, SIM_BLOCK_IS_GONE, act, (sim_act){0},
                     "%s %s the shared memory of a block that has ended, or is not of its cluster",
                     sim_name_thread(act).text, verb(act));
        region->owner->visitor = act;
    }
    if (!machine->settings.listener && (offset | bytes) & ((1U << region->shift) - 1) &&
        !sim_split_granules(region))
        sim_stop(machine, sf_fail(SF_NO_MEMORY, "out of host memory"));
    return region;
}

// CUDA's own manual starts a loop of compare-and-swaps with a plain read, so users' kernels do.
static bool is_guess(sim_act read, sim_act swap) {
    return !(read.site & (SIM_WRITES | SIM_IS_ATOMIC)) && swap.site & SIM_SWAPS;
}

// Atomics that both blocks have made since suggest a hand-over, in which a fence is amiss.
static sim_fault fault_between(const sim_machine *machine, sim_act act, sim_act earlier) {
    if (machine->module->is_plain && (is_guess(act, earlier) || is_guess(earlier, act)))
        return SIM_GUESS;
    if (sim_block_of(act) == sim_block_of(earlier))
        return sim_index_of(act) / SF_SIM_WARP == sim_index_of(earlier) / SF_SIM_WARP &&
                       (act.site | earlier.site) & SIM_IS_VOLATILE
                   ? SIM_RACE_IN_WARP
                   : SIM_RACE_IN_BLOCK;
    if (act.site & earlier.site & SIM_IS_ATOMIC)
        return SIM_NARROW_ATOMIC;
    const sim_history *own = &machine->histories[sim_block_of(act)],
                      *other = &machine->histories[sim_block_of(earlier)];
    if (act.site & SIM_IS_ATOMIC || earlier.site & SIM_IS_ATOMIC ||
        other->atomic_time < earlier.time || own->atomic_time < earlier.time)
        return SIM_RACE_ACROSS_BLOCKS;
    if (other->fence_time[SIM_DEVICE_SCOPE] > earlier.time)
        return machine->module->is_plain ? SIM_NO_RELEASE : SIM_NO_ACQUIRE;
    return other->fence_time[SIM_BLOCK_SCOPE] > earlier.time ? SIM_NARROW_FENCE : SIM_NO_RELEASE;
}

typedef struct {
    sim_machine *machine;
    sim_thread *thread;
    const sim_region *region;
    sim_act act;
    uint64_t bytes;
    uint32_t since; // older acts are of another launch or block
} access;

static void note_race(const access *own, const char *address, sim_act earlier) {
    sim_note(own->machine, fault_between(own->machine, own->act, earlier), own->act, earlier,
             "%s %s %s, which %s %s", sim_name_thread(own->act).text, verb(own->act),
             sim_name_place(own->machine, own->region, address, own->bytes).text,
             sim_name_thread(earlier).text, verb(earlier));
}

// The hook comes before the write, so its value is known only later.
static bool puts_off(const access *own, sim_act earlier) {
    sim_thread *thread = own->thread;
    if (!own->machine->module->is_plain || !(own->act.site & earlier.site & SIM_WRITES) ||
        (own->act.site | earlier.site) & SIM_IS_ATOMIC ||
        own->bytes > sizeof thread->overwrite.before)
        return false;
    thread->overwrite = (__typeof__(thread->overwrite)){
        own->act, earlier, own->region, address_of(thread), .bytes = own->bytes, true};
    memcpy(&thread->overwrite.before, address_of(thread), own->bytes);
    return true;
}

void sim_judge_overwrite(sim_machine *machine, sim_thread *thread,
                         const syncfold_call_record *next) {
    __typeof__(thread->overwrite) own = thread->overwrite;
    bool has_changed = memcmp(&own.before, own.address, own.bytes) != 0;
    thread->overwrite.may_be_copy = false;
    if (!has_changed && own.may_be_copy && next && next->request == SYNCFOLD_READ &&
        next->operands[1] == own.bytes)
        return;
    thread->overwrite.act.time = 0;
    if (has_changed)
        note_race(&(access){machine, thread, own.region, own.act, .bytes = own.bytes}, own.address,
                  own.earlier);
}

static void compare(const access *own, sim_act earlier) {
    if (earlier.time < own->since || earlier.thread == own->act.thread)
        return;
    if (own->act.site & earlier.site & SIM_IS_ATOMIC &&
        (!((own->act.site | earlier.site) & SIM_IN_BLOCK) ||
         sim_block_of(own->act) == sim_block_of(earlier)))
        return;
    if (sim_is_ordered(own->machine, own->thread, earlier) ||
        sim_is_noted(own->machine, own->act, earlier))
        return;
    if (!puts_off(own, earlier))
        note_race(own, address_of(own->thread), earlier);
}

// An atomic write comes before whatever follows an atomic that has read it, with no need of a
// fence.
static bool has_observed(const access *own, const sim_atomic_shadow *word) {
    for (int i = 0; i < 2 && !(own->act.site & SIM_IS_ATOMIC); i++)
        if (word->observers[i].time >= own->since &&
            sim_is_ordered(own->machine, own->thread, word->observers[i]))
            return true;
    return false;
}

static int distance(sim_act one, sim_act other) {
    return (one.thread / SF_SIM_WARP != other.thread / SF_SIM_WARP) +
           (sim_block_of(one) != sim_block_of(other));
}

static bool races_with_atomics(sim_act act) {
    return (act.site & (SIM_IS_ATOMIC | SIM_IN_BLOCK)) != SIM_IS_ATOMIC;
}

static void remember(const access *own, sim_act pair[2]) {
    bool is_exposed = races_with_atomics(own->act), is_old[2], was_exposed[2];
    for (int i = 0; i < 2; i++) {
        is_old[i] = pair[i].time < own->since;
        was_exposed[i] = !is_old[i] && races_with_atomics(pair[i]);
    }
    // One that could race with an atomic is always kept.
    if (is_old[0] ||
        ((is_exposed || !was_exposed[0]) && sim_is_ordered_nearby(own->thread, pair[0])))
        pair[0] = own->act;
    else if (!was_exposed[0] && is_exposed != was_exposed[1])
        pair[1] = is_exposed ? own->act : pair[1];
    else if (is_old[1] || sim_is_ordered_nearby(own->thread, pair[1]) ||
             distance(own->act, pair[0]) >= distance(pair[1], pair[0]))
        pair[1] = own->act;
}

static void watch(sim_machine *machine, sim_thread *thread, sim_region *region, sim_act act,
                  uint64_t bytes, bool needs_value) {
    if (machine->settings.listener)
        return;
    access own = {machine, thread, region,
                  act,     bytes,  region->owner ? region->owner->started : machine->launched};
    uint64_t offset = (uint64_t)(address_of(thread) - region->start);
    uint64_t first = offset >> region->shift, end = (offset + bytes) >> region->shift;
    bool writes = act.site & SIM_WRITES;
    // A struct's padding may be unwritten, but not its start.
    if (needs_value && !region->is_written[first] && !sim_is_noted(machine, act, (sim_act){0}))
        sim_note(machine, SIM_UNWRITTEN, act, (sim_act){0}, "%s %s %s, which nothing has written",
                 sim_name_thread(act).text, verb(act),
                 sim_name_place(machine, region, address_of(thread), bytes).text);
    for (uint64_t granule = first; granule < end; granule++) {
        sim_shadow *shadow = &region->shadows[granule];
        sim_atomic_shadow *word =
            region->atomics ? &region->atomics[(granule << region->shift) / 4] : NULL;
        compare(&own, shadow->write);
        for (int i = 0; i < 2 && writes; i++)
            compare(&own, shadow->reads[i]);
        if (word && !has_observed(&own, word)) {
            compare(&own, word->writes[0]);
            compare(&own, word->writes[1]);
        }
        region->is_written[granule] |= writes;
        if (!writes)
            remember(&own, shadow->reads);
        else if (word && act.site & SIM_IS_ATOMIC)
            remember(&own, word->writes);
        else
            shadow->write = act;
    }
    machine->report.counts.work++;
    thread->depth++;
}

static void give_up_spinning(sim_machine *machine, sim_thread *thread) {
    uint64_t could_run = 0;
    for (size_t place = 0; place < SF_SIM_RESIDENT_BLOCKS; place++)
        if (machine->blocks[place])
            could_run += machine->blocks[place]->alive - machine->blocks[place]->waiting;
    if (machine->idleness < SIM_LOOK * (LOOKS_IN_ANY_CASE + LOOKS_PER_THREAD * could_run))
        return;
    sim_act act = sim_act_of(machine, thread, 0);
    uint32_t outside = machine->block_count - machine->blocks_started;
    if (outside)
        sim_note(machine, SIM_NOT_RESIDENT, act, (sim_act){0},
                 "%s spins, and so keeps %u of the %u blocks from starting",
                 sim_name_thread(act).text, outside, machine->block_count);
    else
        sim_note(machine, SIM_ENDLESS_SPIN, act, (sim_act){0},
                 "%s spins on a word that no thread goes on to change", sim_name_thread(act).text);
}

static struct sim_look *recent_look(sim_thread *thread) {
    for (struct sim_look *look = thread->recent; look < thread->recent + SIM_RECENT; look++)
        if (look->address == thread->call.operands[0])
            return look;
    return NULL;
}

// A thread that keeps reading the same few words may be waiting for another, and lets that run.
static void notice_spinning(sim_machine *machine, sim_thread *thread, bool is_plain) {
    if (recent_look(thread)) {
        machine->idleness += is_plain ? 1 : SIM_LOOK;
        if (is_plain && machine->idleness % PLAIN_LOOKS_PER_TURN)
            return;
        if (machine->idleness >= SIM_LOOK * LOOKS_IN_ANY_CASE)
            give_up_spinning(machine, thread);
    } else {
        thread->recent[thread->reads++ % SIM_RECENT].address = thread->call.operands[0];
        machine->idleness = 0;
        if (thread->reads % READS_PER_TURN)
            return;
    }
    machine->gives_way = true;
    if (!machine->settings.is_lock_step)
        sim_yield(machine);
}

// A loop that reads new values is no spin, even if it keeps to the same words.
static void notice_change(sim_machine *machine, sim_thread *thread, uint64_t bytes) {
    struct sim_look *look = recent_look(thread);
    uint64_t value = 0;
    if (bytes >= sizeof value)
        memcpy(&value, address_of(thread), sizeof value);
    else
        memcpy(&value, address_of(thread), bytes);
    if (look && look->value != value) {
        look->value = value;
        machine->idleness = 0;
    }
}

void sim_access(sim_machine *machine, sim_thread *thread) {
    bool writes = thread->call.request == SYNCFOLD_WRITE;
    uint64_t bytes = thread->call.operands[1];
    if (!writes)
        notice_spinning(machine, thread, !thread->call.how);
    sim_act act =
        sim_act_of(machine, thread, writes * SIM_WRITES | (thread->call.how ? SIM_IS_VOLATILE : 0));
    sim_region *region = bytes ? region_for(machine, thread, act, bytes) : NULL;
    if (!region)
        return;
    if (!writes)
        notice_change(machine, thread, bytes);
    else if (!region->owner)
        machine->idleness = 0;
    watch(machine, thread, region, act, bytes, !writes);
    sim_log_access(machine, thread, region, writes ? SF_SIM_EVENT_WRITE : SF_SIM_EVENT_READ, bytes);
}

static uint64_t combine_floats(unsigned how, uint64_t left, uint64_t right) {
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } one = {left}, other = {right};
    double first = how & SYNCFOLD_WIDE ? one.wide : one.narrow,
           second = how & SYNCFOLD_WIDE ? other.wide : other.narrow;
    if ((how & SYNCFOLD_OPERATION) != SYNCFOLD_ADD)
        return ((how & SYNCFOLD_OPERATION) == SYNCFOLD_MIN ? second < first : second > first)
                   ? right
                   : left;
    if (how & SYNCFOLD_WIDE)
        one.wide += other.wide;
    else
        one.narrow += other.narrow;
    return one.bits;
}

uint64_t sim_combine(unsigned how, uint64_t left, uint64_t right) {
    // Numbers are compared at the top of a word, with the sign turned over.
    unsigned shift = how & SYNCFOLD_WIDE ? 0 : 32;
    uint64_t sign = (uint64_t)((how & SYNCFOLD_SIGNED) != 0) << 63;
    uint64_t one = left << shift ^ sign, other = right << shift ^ sign;
    if (how & SYNCFOLD_FLOAT && (how & SYNCFOLD_OPERATION) >= SYNCFOLD_ADD)
        return combine_floats(how, left, right);
    switch (how & SYNCFOLD_OPERATION) {
    case SYNCFOLD_LOAD:
        return left;
    case SYNCFOLD_INCREMENT:
        return one >= other ? 0 : left + 1;
    case SYNCFOLD_DECREMENT:
        return one == 0 || one > other ? right : left - 1;
    case SYNCFOLD_ADD:
        return left + right;
    case SYNCFOLD_MIN:
        return other < one ? right : left;
    case SYNCFOLD_MAX:
        return other > one ? right : left;
    case SYNCFOLD_AND:
        return left & right;
    case SYNCFOLD_OR:
        return left | right;
    case SYNCFOLD_XOR:
        return left ^ right;
    default:
        return right;
    }
}

static uint64_t flushed(uint64_t bits) { return bits & 0x7f800000 ? bits : bits & 0x80000000; }

static uint64_t updated(const sim_thread *thread, const sim_region *region, uint64_t before,
                        uint64_t used_bits) {
    unsigned how = thread->call.how;
    uint64_t operand = thread->call.operands[1];
    if ((how & SYNCFOLD_OPERATION) == SYNCFOLD_COMPARE_AND_SWAP)
        return (before ^ thread->call.operands[2]) & used_bits ? before : operand;
    // In global memory, NVIDIA's atomic addition takes a subnormal f32 for zero.
    if ((how & (SYNCFOLD_OPERATION | SYNCFOLD_FLOAT | SYNCFOLD_WIDE)) ==
            (SYNCFOLD_ADD | SYNCFOLD_FLOAT) &&
        !region->owner)
        return flushed(sim_combine(how, flushed(before), flushed(operand)));
    return sim_combine(how, before, operand);
}

uint64_t sim_atomic(sim_machine *machine, sim_thread *thread) {
    unsigned how = thread->call.how, operation = how & SYNCFOLD_OPERATION;
    uint64_t bytes = how & SYNCFOLD_WIDE ? 8 : 4, used_bits = UINT64_MAX >> (64 - 8 * bytes),
             before = 0;
    bool writes = operation != SYNCFOLD_LOAD;
    if (!machine->settings.is_lock_step) { // so that atomics come in any order
        machine->gives_way = true;
        sim_yield(machine);
    }
    sim_act act = sim_act_of(machine, thread,
                             SIM_IS_ATOMIC | writes * SIM_WRITES |
                                 (operation == SYNCFOLD_COMPARE_AND_SWAP ? SIM_SWAPS : 0) |
                                 (how & SYNCFOLD_IN_BLOCK ? SIM_IN_BLOCK : 0));
    char *address = (char *)address_of(thread);
    if ((uintptr_t)address % bytes)
        sim_note(machine, SIM_MISALIGNED, act, (sim_act){0}, "%s %s a misaligned address",
                 sim_name_thread(act).text, verb(act));
    bool is_private = sf_fiber_holds(&thread->fiber, address);
    sim_region *region = is_private ? NULL : region_for(machine, thread, act, bytes);
    if (!region) {
        sim_note(machine, SIM_OUTSIDE_BUFFER, act, (sim_act){0},
                 "%s %s a variable that is neither global nor shared", sim_name_thread(act).text,
                 verb(act));
        return 0;
    }
    if (!region->atomics &&
        !(region->atomics = calloc(region->room / 4 + 1, sizeof *region->atomics))) {
        sim_stop(machine, sf_fail(SF_NO_MEMORY, "out of host memory"));
        return 0;
    }
    memcpy(&before, address, bytes);
    uint64_t after = updated(thread, region, before, used_bits) & used_bits;
    sim_atomic_shadow *word = &region->atomics[(address - region->start) / 4];
    if (word->writes[0].time < (region->owner ? region->owner->started : machine->launched))
        *word = (sim_atomic_shadow){0};
    watch(machine, thread, region, act, bytes,
          operation != SYNCFOLD_STORE && operation != SYNCFOLD_EXCHANGE);
    memcpy(address, &after, bytes);
    for (sim_atomic_shadow *part = word; part < word + bytes / 4; part++) {
        part->observers[0] =
            writes ? (operation == SYNCFOLD_STORE ? (sim_act){0} : act) : part->observers[0];
        part->observers[1] = writes ? (sim_act){0} : act;
    }
    // It follows the earlier writes, but is not taken to queue behind them.
    uint32_t depth = sim_later(thread->depth, word->depth);
    word->depth = writes ? depth : word->depth;
    thread->depth = depth;
    machine->has_progressed |= after != before;
    machine->report.counts.atomics += operation > SYNCFOLD_STORE;
    machine->histories[thread->block->number].atomic_time = machine->now;
    sim_log_access(machine, thread, region, writes ? SF_SIM_EVENT_ATOMIC : SF_SIM_EVENT_READ,
                   bytes);
    sim_order_atomic(machine, thread, word,
                     writes && (operation != SYNCFOLD_COMPARE_AND_SWAP ||
                                !((before ^ thread->call.operands[2]) & used_bits)));
    if (after != before)
        machine->idleness = 0;
    else
        notice_spinning(machine, thread, false);
    return before;
}

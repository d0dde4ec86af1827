// What the steps would cost a machine with the chosen warps and banks.
#include "harness/kernel/trace/trace.h"

enum { BANK_BYTES = 4 };

typedef struct {
    trace_access *access;
    size_t word;
    unsigned pass; // in which its bank serves it, from 1
} word_use;

// Reads or writes of the same word are served together, but atomics one after the other.
static bool is_served(const word_use *uses, size_t position) {
    for (size_t i = 0; i < position; i++)
        if (uses[i].word == uses[position].word)
            return uses[position].access->kind != ACCESS_ATOMIC;
    return false;
}

// The passes that one turn of a warp takes, beyond those that so many words need in any case.
static unsigned conflicts_in_turn(const trace *run, trace_access *warp, size_t count,
                                  unsigned turn) {
    word_use *uses = g_new0(word_use, run->request.warp_width * sizeof(sf_accumulator));
    size_t used = 0, banks = run->request.banks;
    unsigned passes = 0;
    for (trace_access *access = warp; access < warp + count; access++) {
        if (access->turn != turn || run->arrays[access->array].space != SPACE_LOCAL)
            continue;
        size_t last = (access->offset + access->bytes - 1) / BANK_BYTES;
        for (size_t word = access->offset / BANK_BYTES; word <= last; word++) {
            uses[used] = (word_use){access, .word = word};
            if (is_served(uses, used))
                continue;
            unsigned pass = 1;
            for (size_t i = 0; i < used; i++)
                pass += uses[i].word % banks == word % banks;
            passes = MAX(pass, passes);
            uses[used++].pass = pass;
        }
    }
    unsigned needed = (used + banks - 1) / banks;
    for (size_t i = 0; i < used; i++)
        uses[i].access->conflicts |= uses[i].pass > needed;
    g_free(uses);
    return passes - needed;
}

static void count_warp(const trace *run, trace_step *step, size_t first, size_t end) {
    unsigned active = 0, most_turns = 0, turns_of_first = 0;
    bool uneven = false;
    for (size_t i = first; i < end; i++) {
        trace_access *access = &step->accesses[i];
        active += trace_opens_thread(step, i);
        access->turn = trace_opens_thread(step, i) ? 0 : access[-1].turn + 1;
        most_turns = MAX(access->turn + 1, most_turns);
        if (active == 1)
            turns_of_first = most_turns;
        if (i + 1 == end || trace_opens_thread(step, i + 1))
            uneven |= access->turn + 1 != turns_of_first;
    }
    // A group's last warp may be short of threads, and those are not idle.
    unsigned width = run->request.warp_width;
    unsigned threads = run->launches[step->launch].work_items;
    unsigned start = step->accesses[first].thread / width * width;
    if (threads > 1 || !run->request.has_vector_lanes)
        width = MIN(threads - start, width);
    bool diverges = uneven || active < width;
    for (size_t i = first; i < end; i++)
        step->accesses[i].diverges = diverges;
    for (unsigned turn = 0; turn < most_turns; turn++)
        step->bank_conflicts += conflicts_in_turn(run, step->accesses + first, end - first, turn);
    step->active += active;
    step->active_warps++;
    step->divergent_warps += diverges;
    step->depth = MAX(most_turns, step->depth);
}

// Only a barrier makes a thread wait for another's step.
static bool runs_too_early(const trace *run, const trace_step *step, const trace_access *read) {
    for (size_t before = step->accesses - run->accesses; before > 0; before--) {
        const trace_access *write = &run->accesses[before - 1];
        if (write->launch != read->launch || write->barriers != read->barriers)
            break;
        if (write->kind != ACCESS_READ && write->time > read->time && write->group == read->group &&
            write->owner == read->owner && write->array == read->array && write->slot == read->slot)
            return true;
    }
    return false;
}

static void count_step(const trace *run, trace_step *step) {
    size_t width = run->request.warp_width;
    for (size_t first = 0, end = 1; end <= step->count; end++) {
        trace_access *last = &step->accesses[end - 1], *next = last + 1;
        last->is_early = last->kind == ACCESS_READ && !trace_is_take(run, last) &&
                         runs_too_early(run, step, last);
        step->follows_warp_sync |= last->follows_warp_sync;
        step->follows_fence |= last->follows_fence;
        step->in_vector_lanes |=
            last->kind == ACCESS_WRITE && run->arrays[last->array].space == SPACE_PRIVATE;
        if (end == step->count || next->group != last->group ||
            next->thread / width != last->thread / width) {
            count_warp(run, step, first, end);
            first = end;
        }
    }
}

void trace_count(trace *run) {
    for (trace_step *step = run->steps; step < run->steps + run->step_count; step++) {
        count_step(run, step);
        run->total.depth += step->depth;
        run->total.divergent_warps += step->divergent_warps;
        run->total.bank_conflicts += step->bank_conflicts;
    }
    for (size_t i = 0; i < run->launch_count; i++)
        run->total.barriers += run->launches[i].barriers;
}

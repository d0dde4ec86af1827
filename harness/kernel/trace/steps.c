// Oclgrind runs one work-item after the other, each up to its next barrier. This sorts what they
// did into the steps that a parallel machine could take.
#include "harness/kernel/trace/trace.h"

#include <stdlib.h>
#include <string.h>

bool trace_share_stretch(const trace_access *one, const trace_access *other) {
    return one->launch == other->launch && one->group == other->group &&
           one->work_item == other->work_item && one->barriers == other->barriers;
}

// An access waits for its work-item's earlier writes to that slot, and never overtakes a read.
static unsigned earliest_level(const trace_access *stretch, size_t before,
                               const trace_access *access) {
    unsigned level = 0;
    for (const trace_access *earlier = stretch; earlier < stretch + before; earlier++) {
        unsigned needed = earlier->level + (earlier->kind != ACCESS_READ);
        if (earlier->array == access->array && earlier->slot == access->slot && needed > level)
            level = needed;
    }
    return level;
}

// A work-item that gathers several values before it stores any: each goes where it turns up again.
static void adopt_read(const trace *run, trace_access *stretch, trace_access *write) {
    if (run->arrays[write->array].holds == HOLDS_LINKS)
        return;
    for (trace_access *read = stretch; read < write; read++) {
        const trace_access *fed = &run->accesses[read->feeds];
        if (read->kind == ACCESS_READ && read->level == write->level &&
            fed->array == write->array &&
            (fed - 1 != read || strcmp(fed->value.text, read->value.text) != 0) &&
            strcmp(read->value.text, write->value.text) == 0) {
            read->feeds = write->order;
            read->thread = write->thread;
            return;
        }
    }
}

// An operation is a write with the reads since the write before it, or the reads that are left.
static void place_operation(const trace *run, trace_access *stretch, size_t first, size_t end) {
    trace_access *last = &stretch[end - 1];
    bool writes = last->kind != ACCESS_READ;
    bool fills_lane = writes && run->arrays[last->array].space == SPACE_PRIVATE;
    // Neither can it come before the operation that the work-item made just now.
    unsigned level = first ? stretch[first - 1].level : 0;
    for (size_t i = first; i < end; i++) {
        unsigned earliest = earliest_level(stretch, first, &stretch[i]);
        level = MAX(earliest, level);
    }
    for (size_t i = first; i < end; i++) {
        stretch[i].level = level;
        stretch[i].thread = fills_lane ? last->slot : last->work_item;
        stretch[i].feeds = writes ? last->order : stretch[i].order;
    }
    if (writes && end - first == 1)
        adopt_read(run, stretch, last);
}

// A stretch is what one work-item does between two barriers. Returns its length.
static size_t place_stretch(const trace *run, trace_access *stretch, size_t most) {
    size_t length = 0;
    while (length < most && trace_share_stretch(stretch, &stretch[length]))
        length++;
    for (size_t first = 0, end = 1; end <= length; end++) {
        if (stretch[end - 1].kind != ACCESS_READ || end == length) {
            place_operation(run, stretch, first, end);
            first = end;
        }
    }
    return length;
}

static int by_step_and_thread(const void *left, const void *right) {
    const trace_access *one = left, *other = right;
    const size_t keys[][2] = {{one->launch, other->launch}, {one->barriers, other->barriers},
                              {one->level, other->level},   {one->group, other->group},
                              {one->thread, other->thread}, {one->order, other->order}};
    for (size_t i = 0; i < SF_COUNT(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

void trace_find_steps(trace *run) {
    for (size_t done = 0; done < run->access_count;)
        done += place_stretch(run, run->accesses + done, run->access_count - done);
    qsort(run->accesses, run->access_count, sizeof *run->accesses, by_step_and_thread);

    run->steps = g_new(trace_step, run->access_count);
    for (size_t first = 0, end = 1; end <= run->access_count; end++) {
        const trace_access *last = &run->accesses[end - 1], *next = last + 1;
        bool launch_ends = end == run->access_count || next->launch != last->launch;
        if (!launch_ends && next->barriers == last->barriers && next->level == last->level)
            continue;
        unsigned barriers = launch_ends ? run->launches[last->launch].barriers : next->barriers;
        run->steps[run->step_count++] =
            (trace_step){run->accesses + first, end - first, last->launch,
                         .barriers_after = barriers - last->barriers};
        first = end;
    }
}

unsigned trace_divergent_barriers(const trace *run, const trace_step *step) {
    unsigned count = 0;
    for (unsigned i = 0; i < step->barriers_after; i++)
        count += run->launches[step->launch].diverges[step->accesses->barriers + i];
    return count;
}

bool trace_opens_thread(const trace_step *step, size_t position) {
    const trace_access *access = &step->accesses[position];
    return position == 0 || access[-1].group != access->group ||
           access[-1].thread != access->thread;
}

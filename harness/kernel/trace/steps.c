// Both devices run one work-item after the other, each until it has to wait. This sorts what they
// did into the steps that a parallel machine could take.
#include "harness/kernel/trace/trace.h"

#include <stdlib.h>
#include <string.h>

bool trace_share_stretch(const trace_access *one, const trace_access *other) {
    return one->launch == other->launch && one->group == other->group &&
           one->work_item == other->work_item && one->barriers == other->barriers &&
           one->warp_syncs == other->warp_syncs && one->fences == other->fences;
}

trace_access **trace_accesses_in_time(const trace *run) {
    trace_access **in_time = g_new(trace_access *, run->access_count);
    for (size_t i = 0; i < run->access_count; i++)
        in_time[run->accesses[i].time] = &run->accesses[i];
    return in_time;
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
    if (run->arrays[write->array].holds == HOLDS_LINKS || trace_is_offer(run, write))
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

// Returns its length.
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

static int compare_keys(const size_t keys[][2], size_t count) {
    for (size_t i = 0; i < count; i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static int by_work_item(const void *left, const void *right) {
    const trace_access *one = left, *other = right;
    const size_t keys[][2] = {{one->launch, other->launch},
                              {one->group, other->group},
                              {one->work_item, other->work_item},
                              {one->time, other->time}};
    return compare_keys(keys, SF_COUNT(keys));
}

void trace_gather_stretches(trace *run) {
    if (run->request.on_sim)
        qsort(run->accesses, run->access_count, sizeof *run->accesses, by_work_item);
    for (size_t i = 0; i < run->access_count; i++)
        run->accesses[i].order = i;
}

static int by_step_and_thread(const void *left, const void *right) {
    const trace_access *one = left, *other = right;
    const size_t keys[][2] = {{one->launch, other->launch}, {one->barriers, other->barriers},
                              {one->level, other->level},   {one->group, other->group},
                              {one->thread, other->thread}, {one->order, other->order}};
    return compare_keys(keys, SF_COUNT(keys));
}

// A launch that clears the result may come first.
static const trace_step *find_input_step(const trace *run) {
    for (const trace_step *step = run->steps; step < run->steps + run->step_count; step++)
        for (const trace_access *read = step->accesses; read < step->accesses + step->count; read++)
            if (read->kind == ACCESS_READ && run->arrays[read->array].space == SPACE_GLOBAL &&
                run->arrays[read->array].holds == HOLDS_ELEMENTS)
                return step;
    return run->steps;
}

void trace_find_steps(trace *run) {
    for (size_t done = 0; done < run->access_count;)
        done += place_stretch(run, run->accesses + done, run->access_count - done);
    if (run->request.on_sim) {
        trace_find_waits(run);
        trace_follow_lanes(run);
    }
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
    run->input_step = run->request.on_sim ? find_input_step(run) : run->steps;
}

const trace_barrier *trace_barriers_after(const trace *run, const trace_step *step) {
    return &run->launches[step->launch].passed[step->accesses->barriers];
}

unsigned trace_divergent_barriers(const trace *run, const trace_step *step) {
    unsigned count = 0;
    for (unsigned i = 0; i < step->barriers_after; i++)
        count += trace_barriers_after(run, step)[i].diverges;
    return count;
}

bool trace_ends_in_grid_barrier(const trace *run, const trace_step *step) {
    for (unsigned i = 0; i < step->barriers_after; i++)
        if (trace_barriers_after(run, step)[i].spans_groups)
            return true;
    return false;
}

bool trace_opens_thread(const trace_step *step, size_t position) {
    const trace_access *access = &step->accesses[position];
    return position == 0 || access[-1].group != access->group ||
           access[-1].thread != access->thread;
}

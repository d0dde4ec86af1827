// The even split gives every thread the same number of steps, whatever the segments, so no input
// can leave the device idle. The price is a search, and joining the segments that get cut.

// For a segment that crosses shares: the part that is open at the end of a share, and the part that
// closes it at the start of a later one.
enum { OPEN, CLOSING, CARRIES };

// Each thread's open part, joined with those of earlier threads in the same segment: a scan.
FUNCTION void join_open_parts(accumulator_t mine, u32 segment, LOCAL accumulator_t *open,
                              LOCAL u32 *segments) {
    u32 thread = thread_id();
    segments[thread] = segment;
    open[thread] = mine;
    group_barrier();
    KEEP_LOOP
    for (u32 distance = 1; distance < GROUP_SIZE; distance *= 2) {
        if (thread >= distance && segments[thread - distance] == segment)
            mine = combine(open[thread - distance], mine);
        group_barrier();
        open[thread] = mine;
        group_barrier();
    }
}

KERNEL void fold_shares(JOB_PARAMETERS, GLOBAL const u32 *firsts, GLOBAL accumulator_t *carries) {
    LOCAL_STORAGE accumulator_t open[GROUP_SIZE];
    LOCAL_STORAGE u32 open_segments[GROUP_SIZE];
    job_t job = JOB;
    u32 thread = thread_id();
    index_t share = group_id() * SHARE, begin = share + thread * STEPS, end = begin + STEPS;
    index_t low = firsts[group_id()], high = firsts[group_id() + 1];
    index_t first = faults[BAD_OFFSET] ? segments : segment_of(job, begin, low, high);

    // The first segment that ends here may have begun earlier. The others are this thread's alone.
    accumulator_t closing = identity(), mine = identity();
    index_t index = first;
    for (; index < segments && last_step(job, index) < end; index++) {
        accumulator_t total = fold_steps(job, index, begin, end, 1);
        if (index == first)
            closing = total;
        else
            deliver(job, index, total, STEPS);
    }
    if (index < segments) {
        bool reads_side_by_side =
            SIDE_BY_SIDE ? low == high : false; // the share is all one segment
        mine = reads_side_by_side
                   ? fold_steps(job, index, share + thread, share + SHARE, GROUP_SIZE)
                   : fold_steps(job, index, begin, end, 1);
    }

    join_open_parts(mine, (u32)index, open, open_segments);
    if (thread == GROUP_SIZE - 1)
        carries[CARRIES * group_id() + OPEN] = open[thread];
    if (index == first)
        return;
    if (thread > 0)
        closing = combine(open[thread - 1], closing);
    if (first_step(job, first) < share)
        carries[CARRIES * group_id() + CLOSING] = closing;
    else
        deliver(job, first, closing, STEPS + GROUP_SIZE);
}

// The last launch has a group for each share again, for the segment that closes in it.
KERNEL void join_shares(JOB_PARAMETERS, GLOBAL const u32 *firsts,
                        GLOBAL const accumulator_t *carries) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    job_t job = JOB;
    index_t index = firsts[group_id()];
    bool closes = !faults[BAD_OFFSET] && firsts[group_id() + 1] > index;
    index_t began = closes ? first_step(job, index) / SHARE : group_id();
    segment_t parts = {CARRIES * began + OPEN, group_id() - began, CARRIES};
    accumulator_t mine = fold_as(thread_id(), GROUP_SIZE, from_partials(carries, 0), parts);
    accumulator_t total = group_reduce(mine, slots);
    if (thread_id() == 0 && parts.length)
        deliver(job, index, combine(total, carries[CARRIES * group_id() + CLOSING]),
                STEPS + 2 * GROUP_SIZE + parts.length / GROUP_SIZE);
}

// All of Wyllie's rounds in one launch, with a barrier across the grid between them. Waiting for a
// group that has not started would hang, so only groups that answer an opening poll take part
// (occupancy discovery, after Sorensen et al.). Every wait has an end.
#define POLL_CLOSED 0x80000000u
#define POLL_PATIENCE 20000u

// Returns the counter's value once it has reached `goal`, or after `patience` looks.
FUNCTION u32 wait_for(GLOBAL u32 *counter, u32 goal, u64 patience) {
    u32 seen = add_and_synchronize(counter, 0);
    for (; seen < goal && patience > 0; patience--)
        seen = add_and_synchronize(counter, 0);
    return seen;
}

// Gives 0 members to a group that came too late.
FUNCTION void answer_poll(GLOBAL u32 *counters, u64 patience, LOCAL u32 *place,
                          LOCAL u32 *members) {
    *place = add_and_synchronize(counters + POLL, 1);
    if (*place == 0) {
        wait_for(counters + POLL, (u32)group_count(), POLL_PATIENCE);
        add_and_synchronize(counters + MEMBERS, add_and_synchronize(counters + POLL, POLL_CLOSED));
    }
    *members = *place < POLL_CLOSED ? wait_for(counters + MEMBERS, 1, patience) : 0;
    tally(counters + STUCK, *place < POLL_CLOSED && *members == 0);
}

// `settings.round` is the most rounds that an input without cycles can need.
JOB_KERNEL(jump_to_the_end) {
    LOCAL_STORAGE u32 place, members, unfinished;
    u64 patience = ((u64)1 << 26) + 16 * (u64)settings.count;
    if (local_id() == 0) {
        answer_poll(counters, patience, &place, &members);
        unfinished = members;
    }
    group_barrier_global();
    job_t job = THIS_JOB;
    job.thread = place * GROUP_SIZE + local_id();
    job.threads = members * GROUP_SIZE;

    for (u32 round = 0; round < settings.round && unfinished; round++) {
        job.settings.round = round;
        job.nodes = round % 2 ? next_nodes : nodes;
        job.next_nodes = round % 2 ? nodes : next_nodes;
        jump_once_step(job);
        group_barrier_global();
        if (local_id() == 0) {
            u32 goal = members * (round + 1);
            add_and_synchronize(counters + ARRIVED, 1);
            bool passed = wait_for(counters + ARRIVED, goal, patience) >= goal;
            tally(counters + STUCK, !passed);
            unfinished =
                passed ? add_and_synchronize(counters + UNFINISHED_AFTER_ROUND + round, 0) : 0;
        }
        group_barrier_global();
    }
}

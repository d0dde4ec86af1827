// All of Wyllie's rounds in one launch, with a barrier across the grid between them.
// `settings.round` is the most rounds that an input without cycles can need.
JOB_KERNEL(jump_to_the_end) {
    LOCAL_STORAGE membership_t own;
    LOCAL_STORAGE u32 unfinished;
    GLOBAL u32 *waiting = counters + GRID_BARRIER;
    u64 patience = PATIENCE(16 * (u64)settings.count);
    if (local_id() == 0) {
        own = join_grid(waiting, patience);
        unfinished = own.members;
    }
    group_barrier_global();
    job_t job = THIS_JOB;
    job.thread = own.place * GROUP_SIZE + local_id();
    job.threads = own.members * GROUP_SIZE;

    for (u32 round = 0; round < settings.round && unfinished; round++) {
        job.settings.round = round;
        job.nodes = round % 2 ? next_nodes : nodes;
        job.next_nodes = round % 2 ? nodes : next_nodes;
        jump_once_step(job);
        group_barrier_global();
        if (local_id() == 0)
            unfinished = grid_barrier(waiting, own.members, round, patience) &&
                         read_and_synchronize(counters + UNFINISHED_AFTER_ROUND + round);
        group_barrier_global();
    }
    if (local_id() == 0)
        tally(counters + STUCK, read_and_synchronize(waiting + GAVE_UP));
}

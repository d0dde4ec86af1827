// For a host that queues all its launches without looking at any counter.

// Wyllie's rounds go on for one more than they must, so that both buffers hold the finished nodes.
STEP(jump_unless_done) {
    u32 round = job.settings.round;
    if (round < 2 || job.counters[UNFINISHED_AFTER_ROUND + round - 2])
        jump_once_step(job);
}

// Writes an sf_outcome to `results`. `round` is the last of Wyllie's, if there were any.
STEP(report_outcome) {
    GLOBAL u64 *outcome = (GLOBAL u64 *)job.results + 2 * (u64)job.settings.outcome;
    if (job.thread != 0)
        return;
    outcome[0] = 0;
    outcome[1] = job.counters[STRAYS] || job.counters[STUCK] ||
                 job.counters[UNFINISHED_AFTER_ROUND + job.settings.round];
}

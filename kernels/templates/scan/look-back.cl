// Decoupled look-back waits for each total that is missing. The group that owes it has started, and
// waits for nobody before it publishes. But only some GPUs promise that such a group keeps running.
FUNCTION accumulator_t total_of(job_t job, index_t wanted, index_t tile, LOCAL room_t *room) {
    return wanted < tile ? await(job, job.totals, wanted) : identity();
}

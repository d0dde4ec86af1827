// Each group has a share of neighbouring tiles. One launch totals the shares. In a second, each
// group adds up the shares before its own, and scans its tiles in turn. The input is read twice.
FUNCTION index_t first_tile(job_t job, index_t share) {
    return (job.count + TILE - 1) / TILE * share / group_count();
}

KERNEL void total_shares(SCAN_PARAMETERS) {
    LOCAL_STORAGE room_t room;
    job_t job = JOB;
    accumulator_t total = identity();
    for (index_t tile = first_tile(job, group_id()); tile < first_tile(job, group_id() + 1); tile++)
        total = combine(total, read_tile(job, tile, &room).total);
    if (thread_id() == 0)
        totals[group_id()] = total;
}

KERNEL void scan_shares(SCAN_PARAMETERS) {
    LOCAL_STORAGE room_t room;
    job_t job = JOB;
    index_t each = (group_id() + GROUP_SIZE - 1) / GROUP_SIZE;
    accumulator_t run = identity();
    for (index_t share = thread_id() * each; share < smaller((thread_id() + 1) * each, group_id());
         share++)
        run = combine(run, totals[share]);
    accumulator_t before = combine(start_of(job), group_scan(run, room.slots).total);
    for (index_t tile = first_tile(job, group_id()); tile < first_tile(job, group_id() + 1);
         tile++) {
#if GROUP_SIZE == 1 && !STAGED // as on a CPU, where no other thread needs this one's total
        before = write_tile(job, tile, before, &room);
#else
        scanned_t scanned = read_tile(job, tile, &room);
        write_tile(job, tile, combine(before, scanned.before), &room);
        before = combine(before, scanned.total);
#endif
    }
}

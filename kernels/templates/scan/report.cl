// The last launch of a scan leaves its outcome, and makes the counters and the carry ready for the
// next run. An outcome is a value and a status.
enum { STATUS_DOES_NOT_FIT = 1, STATUS_GAVE_UP = 4 }; // as in sf_status

KERNEL void report_scan(SCAN_PARAMETERS, index_t flags, GLOBAL u64 *outcomes, index_t outcome) {
    index_t thread = group_id() * GROUP_SIZE + local_id();
    if (thread < flags)
        counters[FIRST_FLAG + thread] = 0;
    if (thread != 0)
        return;
    // The last element's sum is no result of an exclusive scan.
    u64 status = counters[MISFIT] > is_exclusive ? STATUS_DOES_NOT_FIT : 0;
    outcomes[2 * outcome] = count - counters[MISFIT];
    outcomes[2 * outcome + 1] = counters[WAIT_RAN_OUT] ? STATUS_GAVE_UP : status;
    counters[WAIT_RAN_OUT] = counters[MISFIT] = counters[TICKETS] = 0;
    if (count)
        carry[0] = carry[1];
}

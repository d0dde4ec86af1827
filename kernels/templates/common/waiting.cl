// Waiting for another group. No specification promises that it goes on running, so every wait has
// an end: some seconds, and longer for more work. Once one has run out, all do.
#ifndef PATIENCE
#ifdef ON_CPU // a look at a counter takes a nanosecond here, and a microsecond on a GPU
#define PATIENCE(work) (((u64)1 << 33) + 64 * (u64)(work))
#elif defined(HAS_WATCHDOG) // which would end the whole context after two seconds
#define PATIENCE(work) ((u64)1 << 19)
#else
#define PATIENCE(work) (((u64)1 << 23) + (u64)(work) / 16)
#endif
#endif

// The counters are zero before a launch.
enum { GAVE_UP, LEFT, ARRIVED, PASSED, MEMBERS, WAITING_COUNTERS };

FUNCTION bool wait_for(GLOBAL u32 *counters, u32 counter, u32 goal, u64 patience) {
    while (read_and_synchronize(counters + counter) < goal) {
        if (patience-- == 0 || (patience % 256 == 0 && read_and_synchronize(counters + GAVE_UP))) {
            add_and_synchronize(counters + GAVE_UP, 1);
            return false;
        }
    }
    return true;
}

// The last group to leave tells the host whether any gave up, and zeroes the counters.
FUNCTION void leave_grid(GLOBAL u32 *counters, GLOBAL u32 *verdict) {
    if (add_and_synchronize(counters + LEFT, 1) != group_count() - 1)
        return;
    *verdict = read_and_synchronize(counters + GAVE_UP);
    for (u32 counter = 0; counter < WAITING_COUNTERS; counter++)
        counters[counter] = 0;
}

// A barrier across groups, by spinning. Waiting for a group that has not started would hang, so
// only groups that answer an opening poll are members (occupancy discovery, after Sorensen et al.).
// One thread calls these for its group.
#define POLL_CLOSED 0x80000000u
#ifndef POLL_LOOKS
#ifdef ON_CPU // long enough for another core to wake up
#define POLL_LOOKS 200000
#else
#define POLL_LOOKS 64
#endif
#endif

typedef struct {
    u32 place;
    u32 members; // 0 for a group that came too late, or gave up
} membership_t;

FUNCTION membership_t join_grid(GLOBAL u32 *counters, u64 patience) {
    membership_t own = {add_and_synchronize(counters + ARRIVED, 1), 0};
    if (own.place == 0) {
        for (u32 look = 0; look < POLL_LOOKS; look++)
            if (read_and_synchronize(counters + ARRIVED) == group_count())
                break;
        add_and_synchronize(counters + MEMBERS,
                            add_and_synchronize(counters + ARRIVED, POLL_CLOSED));
    }
    if (own.place < POLL_CLOSED && wait_for(counters, MEMBERS, 1, patience))
        own.members = read_and_synchronize(counters + MEMBERS);
    return own;
}

// `passed` is how many of these barriers lie behind. False if the wait ran out.
FUNCTION bool grid_barrier(GLOBAL u32 *counters, u32 members, u32 passed, u64 patience) {
    add_and_synchronize(counters + PASSED, 1);
    return wait_for(counters, PASSED, members * (passed + 1), patience);
}

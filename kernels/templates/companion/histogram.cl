// Three ways for the orbits of poincare.cl to share a histogram.
#define BINS (SIDE * SIDE)

FUNCTION void follow_own(GLOBAL f32 *phases, GLOBAL u32 *firings, u32 steps, GLOBAL u32 *histogram,
                         bool atomically) {
    for (index_t bundle = group_id() * GROUP_SIZE + local_id(); bundle < ORBITS / LANES;
         bundle += group_count() * GROUP_SIZE)
        follow(phases, firings, bundle, steps, histogram, atomically);
}

// UNSAFE: two threads can read the same count, and each write it back one higher.
KERNEL void count_racing(GLOBAL f32 *phases, GLOBAL u32 *firings, u32 steps,
                         GLOBAL u32 *histogram) {
    follow_own(phases, firings, steps, histogram, false);
}

// Right, but on a CPU each count takes its cache line away from the other cores.
KERNEL void count_atomically(GLOBAL f32 *phases, GLOBAL u32 *firings, u32 steps,
                             GLOBAL u32 *histogram) {
    follow_own(phases, firings, steps, histogram, true);
}

// Each group counts in a copy of its own, and a group of one thread then needs no atomics.
KERNEL void count_privately(GLOBAL f32 *phases, GLOBAL u32 *firings, u32 steps,
                            GLOBAL u32 *copies) {
    GLOBAL u32 *own = copies + group_id() * BINS;
    for (u32 bin = local_id(); bin < BINS; bin += GROUP_SIZE)
        own[bin] = 0;
    group_barrier_global();
    follow_own(phases, firings, steps, own, GROUP_SIZE > 1);
}

// The price of that: a second launch, which reads every copy whole.
KERNEL void merge_copies(GLOBAL const u32 *copies, u32 count, GLOBAL u32 *histogram) {
    index_t first = (group_id() * GROUP_SIZE + local_id()) * LANES;
    for (index_t copy = 0; copy < count; copy++)
        for (index_t bin = first; bin < first + LANES; bin++)
            histogram[bin] += copies[copy * BINS + bin];
}

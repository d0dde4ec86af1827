// Jumping in place, with nobody waiting for anybody. Whether a target is read before or after its
// own jump, its link and value agree, as they move together in one aligned 64-bit word. A fresher
// target only makes the jump longer.
#define JUMPS_PER_VISIT 2

STEP(jump_in_place) {
#if ELEMENT_BITS == 32
    GLOBAL u64 *words = (GLOBAL u64 *)job.nodes;
    u32 jumps = 0;
    u32 unfinished = 0;
    EACH_OWN_NODE (index) {
        pair_t mine, target;
        mine.word = read_relaxed(words + index);
        for (u32 jump = 0; jump < JUMPS_PER_VISIT && mine.node.link != END; jump++, jumps++) {
            target.word = read_relaxed(words + mine.node.link);
            mine.node = joined(mine.node, target.node);
            write_relaxed(words + index, mine.word);
        }
        unfinished += mine.node.link != END;
    }
    tally_jumps(job.counters, jumps);
    tally(job.counters + UNFINISHED_AFTER_ROUND + job.settings.round, unfinished);
#endif
}

// UNSAFE. `wyllie-async`, with a node's link and value moving as two words. A target that jumps
// between the two reads gives a value that belongs to another link.
STEP(jump_unpaired) {
    volatile GLOBAL node_t *nodes = job.nodes;
    u32 jumps = 0;
    u32 unfinished = 0;
    EACH_OWN_NODE (index) {
        u32 target = nodes[index].link;
        if (target == END)
            continue;
        // These should be one read and one write, of a pair_t.
        nodes[index].value += nodes[target].value;
        nodes[index].link = target = nodes[target].link;
        jumps++;
        unfinished += target != END;
    }
    tally_jumps(job.counters, jumps);
    tally(job.counters + UNFINISHED_AFTER_ROUND + job.settings.round, unfinished);
}

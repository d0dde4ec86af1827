// One round of Wyllie's jumping: every node takes over its target's link, so that all distances
// halve. Reading one buffer and writing another keeps the rounds apart. It takes log n rounds of n
// jumps, where a serial chase makes n in all.
STEP(jump_once) {
    u32 jumps = 0;
    u32 unfinished = 0;
    EACH_OWN_NODE (index) {
        node_t node = job.nodes[index];
        if (node.link != END) {
            node = joined(node, job.nodes[node.link]);
            jumps++;
        }
        job.next_nodes[index] = node;
        unfinished += node.link != END;
    }
    tally_jumps(job.counters, jumps);
    tally(job.counters + UNFINISHED_AFTER_ROUND + job.settings.round, unfinished);
}

// Subtree sums in one launch, in which nobody waits. A node's counter goes down once for the node
// itself, and once for each child that has added its total. Whoever comes last finds the total
// complete, and goes on to the parent. The longest path decides the time.
STEP(climb) {
    u32 jumps = 0;
    EACH_OWN_NODE (index) {
        for (u32 node = index; add_and_synchronize(&CHILDREN(node), END) == 0; jumps++) {
            u32 parent = link_of(node, job.links[node], job.settings);
            if (parent == END)
                break;
            add_to_total(job, parent, result_in(read_relaxed((GLOBAL word_t *)job.results + node)));
            node = parent;
        }
    }
    if (job.settings.counts_jumps)
        tally_jumps(job.counters, jumps);
}

// A node on a cycle still waits for a child.
STEP(find_waiting) {
    u32 waiting = 0;
    EACH_OWN_NODE (index)
        waiting += CHILDREN(index) != END;
    tally(job.counters + STUCK, waiting);
}

// From the input to nodes, and from finished nodes to the output.
STEP(load_nodes) {
    u32 strays = 0;
    EACH_OWN_NODE (index) {
        strays += is_stray(job.links[index], job.settings);
        job.nodes[index] = input_node(job, index);
    }
    tally(job.counters + STRAYS, strays);
}

STEP(store_results) {
    EACH_OWN_NODE (index)
        job.results[index] = result_of(job.nodes[index]);
}

// The node nearest a root whose rank has wrapped is a sum of two terms of the other sign.
STEP(find_overflow) {
#if ELEMENT_BITS == 64 && !ELEMENT_IS_FLOAT
    if (is_not_needed(job))
        return;
    EACH_OWN_NODE (index) {
        node_t node = input_node(job, index);
        value_t rank = job.results[index];
        tally(job.counters + STUCK, ((rank ^ node.value) & (rank ^ (rank - node.value))) >> 63);
    }
#endif
}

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

// Follows a few nodes for a while, to tell a shallow input from a deep one.
STEP(sound_depth) {
    EACH_OWN (sounding, SOUNDINGS) {
        u32 node = node_hash(sounding + 1) % job.settings.count;
        for (u32 step = 0; step < SOUNDING_DEPTH && node != END; step++)
            node = link_of(node, job.links[node], job.settings);
        tally(job.counters + UNFINISHED, node != END);
    }
}

// The node nearest a root whose rank has wrapped is a sum of two terms of the other sign.
STEP(find_overflow) {
#if ELEMENT_BITS == 64 && !ELEMENT_IS_FLOAT
    EACH_OWN_NODE (index) {
        node_t node = input_node(job, index);
        value_t rank = job.results[index];
        tally(job.counters + STUCK, ((rank ^ node.value) & (rank ^ (rank - node.value))) >> 63);
    }
#endif
}

// Splitters rank any forest, with any weights. A walk runs from each splitter up to the next one.
// Those walks form a far smaller forest. Once that is solved, every node walks up to its nearest
// splitter. Any node is as likely to be one, so a walk is short whatever the shape.
//
// Nobody writes what another reads, and nothing is subtracted. So there is no race, and the bits of
// a floating-point rank repeat.

// The splitters of f64 weights follow from the links, as a random seed would change the roundings.
FUNCTION u32 hash_of_link(u32 node, u32 link) { return node_hash(link + node * 0x9e3779b9u); }

STEP(hash_links) {
    u32 hash = 0;
    EACH_OWN_NODE (index)
        hash += hash_of_link(index, job.links[index]);
    tally(job.counters + LINK_HASH, hash);
}

FUNCTION job_t seeded(job_t job) {
    job.settings.seed += job.counters[LINK_HASH];
    return job;
}

// A forest of walks has its nodes in the first half of a buffer, and gets their results in the
// second.
FUNCTION bool is_of_walks(job_t job) { return job.settings.mode == ADD_ALL_WEIGHTS; }

FUNCTION node_t node_at(job_t job, u32 index) {
    return is_of_walks(job) ? job.nodes[index] : input_node(job, index);
}

FUNCTION node_t solved_walk(job_t job, u32 walk) {
    return job.next_nodes[job.settings.walks + walk];
}

// In the end its link is the number of a splitter's walk, or END.
FUNCTION node_t on_to_splitter(job_t job, node_t walk, u32 *jumps) {
    u32 steps = 0, landmark = NO_LANDMARK;
    while (walk.link != END && !is_splitter(walk.link, job.settings))
        walk = unless_in_cycle(job, joined(walk, node_at(job, walk.link)), ++steps, &landmark);
    *jumps += steps + 1;
    if (walk.link != END)
        walk.link >>= job.settings.spacing_bits;
    return walk;
}

STEP(link_splitters) {
    if (is_not_needed(job))
        return;
    job = seeded(job);
    u32 jumps = 0;
    EACH_OWN (walk, job.settings.walks)
        job.next_nodes[walk] =
            on_to_splitter(job, node_at(job, splitter_of(walk, job.settings)), &jumps);
    if (job.settings.counts_jumps)
        tally_jumps(job.counters, jumps);
}

STEP(follow_to_splitters) {
    if (is_not_needed(job))
        return;
    job = seeded(job);
    u32 jumps = 0, strays = 0;
    EACH_OWN_NODE (index) {
        node_t walk = on_to_splitter(job, make_node(index, 0), &jumps);
        if (walk.link != END)
            walk = joined(walk, solved_walk(job, walk.link));
        if (is_of_walks(job)) {
            job.nodes[job.settings.count + index] = walk;
        } else {
            job.results[index] = result_of(walk);
            strays += is_stray(job.links[index], job.settings);
        }
    }
    tally(job.counters + STRAYS, strays);
    if (job.settings.counts_jumps)
        tally_jumps(job.counters, jumps);
}

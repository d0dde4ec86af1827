// Claims rank any forest, with no question from the host on the way. A walk runs from each splitter
// towards the root. It swaps each node for a claim: "my sublist's result, less my weight so far".
// It ends at a root, before a splitter, or at another walk's claim, which is as good as its own.
// The sublists form a far smaller forest. Once that is solved, every node follows its links to the
// nearest claim, which in a list is its own.
#if ELEMENT_BITS == 32

// The caller's nodes take one word each, in `results`: a claim, a link, or else a result. The
// sublists, which have weights, take two in `nodes`.
FUNCTION bool is_packed(settings_t settings) { return settings.mode != ADD_ALL_WEIGHTS; }

FUNCTION node_t unpack(u32 word, settings_t settings) {
    if (word & CLAIMED)
        return make_node(CLAIMED | (word ^ CLAIMED) >> settings.offset_bits,
                         0 - (word & ((1u << settings.offset_bits) - 1)));
    return word & LINKED ? make_node(word ^ LINKED, settings.mode == COUNT_STEPS)
                         : make_node(END, word);
}

// Whichever of its forms a node has at the moment, it stands for the same result.
FUNCTION node_t peek(job_t job, u32 node) {
    if (is_packed(job.settings))
        return unpack(read_relaxed(job.results + node), job.settings);
    pair_t pair;
    pair.word = read_relaxed((GLOBAL u64 *)job.nodes + node);
    return pair.node;
}

// Returns what the node held.
FUNCTION node_t claim(job_t job, u32 sublist, node_t walk) {
    settings_t settings = job.settings;
    if (is_packed(settings)) {
        u32 word = CLAIMED | sublist << settings.offset_bits | walk.value;
        return unpack(exchange_relaxed(job.results + walk.link, word), settings);
    }
    pair_t pair = {{CLAIMED | sublist, 0 - walk.value}};
    pair.word = exchange_relaxed((GLOBAL u64 *)job.nodes + walk.link, pair.word);
    return pair.node;
}

// A walk too long for a word leaves its last nodes unclaimed. And as all splitters may link to one
// hub, where swaps would queue up, a walk looks at its second node first.
FUNCTION node_t visit(job_t job, u32 sublist, node_t walk, u32 steps) {
    bool is_too_long = is_packed(job.settings) && walk.value >> job.settings.offset_bits;
    if (is_too_long || steps == 1) {
        node_t seen = peek(job, walk.link);
        if (is_too_long || seen.link >= job.settings.count)
            return seen;
    }
    return claim(job, sublist, walk);
}

// Once the walks are over, the sublists stay as they are, and a cache may keep them.
FUNCTION node_t look_at(job_t job, u32 node) {
    return is_packed(job.settings) ? peek(job, node) : job.nodes[node];
}
#endif

STEP(pack_links) {
#if ELEMENT_BITS == 32
    u32 strays = 0;
    EACH_OWN_NODE (index) {
        node_t node = input_node(job, index);
        strays += is_stray(job.links[index], job.settings);
        job.results[index] = node.link == END ? node.value : LINKED | node.link;
    }
    tally(job.counters + STRAYS, strays);
#endif
}

STEP(claim_nodes) {
#if ELEMENT_BITS == 32
    settings_t settings = job.settings;
    u32 jumps = 0;
    EACH_OWN (sublist, settings.walks) {
        node_t walk = make_node(splitter_of(sublist, settings), 0);
        u32 steps = 0, landmark = NO_LANDMARK;
        do {
            walk = joined(walk, visit(job, sublist, walk, steps));
            walk = unless_in_cycle(job, walk, ++steps, &landmark);
        } while (walk.link < settings.count && !is_splitter(walk.link, settings));
        if (walk.link != END)
            walk.link =
                walk.link & CLAIMED ? walk.link ^ CLAIMED : walk.link >> settings.spacing_bits;
        job.next_nodes[sublist] = walk;
        jumps += steps;
    }
    if (job.settings.counts_jumps)
        tally_jumps(job.counters, jumps);
#endif
}

STEP(follow_to_claims) {
#if ELEMENT_BITS == 32
    u32 jumps = 0;
    EACH_OWN_NODE (index) {
        node_t walk = look_at(job, index);
        u32 steps = 0, landmark = NO_LANDMARK;
        while (walk.link < job.settings.count)
            walk = unless_in_cycle(job, joined(walk, look_at(job, walk.link)), ++steps, &landmark);
        if (walk.link != END)
            walk.value += job.short_results[walk.link ^ CLAIMED];
        // What a cycle leaves must not pass for a link.
        write_relaxed(job.results + index, walk.value % LINKED);
        jumps += steps;
    }
    if (job.settings.counts_jumps)
        tally_jumps(job.counters, jumps);
#endif
}

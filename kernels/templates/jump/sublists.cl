// Sublists, after Helman and JaJa. A walk runs from each splitter or head to the next splitter, and
// leaves in each node a tag: its sublist, and its place there. The sublists form a far shorter
// list. Once that is ranked, a tag and its sublist's rank give the node's. Each link is followed
// once.
//
// A CPU thread takes many walks in turns, and asks for each one's next node a whole turn ahead, so
// that the cache misses overlap. A GPU has threads enough for that.
#ifdef ON_CPU
#define WALKS_IN_FLIGHT 256
#else
#define WALKS_IN_FLIGHT 1
#endif
#define TAGGED 0x80000000u

typedef struct {
    u32 node;
    u32 tag;
    value_t weight; // of the nodes behind it
} walk_t;

FUNCTION walk_t walk_from(u32 node, u32 sublist, settings_t settings) {
    walk_t walk = {node, TAGGED | sublist << settings.offset_bits, 0};
    return walk;
}

FUNCTION walk_t begin_walk(job_t job, u32 sublist) {
    u32 splitters = job.settings.count >> job.settings.spacing_bits;
    u32 node = job.settings.head;
    if (sublist < splitters)
        node = splitter_of(sublist, job.settings);
    else if (node == END)
        node = job.heads[sublist - splitters];
    return walk_from(node, sublist, job.settings);
}

// Signed, since a CPU's vector gather takes 32-bit indices only so.
FUNCTION i32 sublist_in(u32 tag, settings_t settings) {
    return (tag & ~TAGGED) >> settings.offset_bits;
}
FUNCTION u32 offset_in(u32 tag, settings_t settings) {
    return tag & ((1u << settings.offset_bits) - 1);
}

// `last` is the walk at its last node, whose weight it has added. Returns the new sublist in which
// it goes on if only its tag has run out of room, and otherwise END.
FUNCTION u32 end_sublist(job_t job, walk_t last, u32 link, bool weighted) {
    settings_t settings = job.settings;
    u32 sublist = sublist_in(last.tag, settings);
    value_t step = settings.mode == COUNT_STEPS;
    value_t total = weighted ? last.weight : step * (offset_in(last.tag, settings) + 1);
    u32 follower = END;
    u32 sequel = END;
    if (link == END)
        total += input_node(job, last.node).value - (weighted ? job.weights[last.node] : step);
    else if ((link ^ TO_SPLITTER) < settings.count)
        follower = (link ^ TO_SPLITTER) >> settings.spacing_bits;
    else if (link < settings.count)
        follower = sequel =
            settings.walks + atomic_add_u32(job.counters + APPENDED, 1) - settings.appended;
    if (link != END && follower >= settings.capacity) { // two walks have met: the survey was fooled
        tally(job.counters + STUCK, 1);
        follower = sequel = END;
    }
    job.short_links[sublist] = follower;
    job.short_weights[sublist] = total;
    return sequel;
}

FUNCTION void take_walks(job_t job, bool weighted) {
    settings_t settings = job.settings;
    walk_t walks[WALKS_IN_FLIGHT];
    u32 waiting = share_begin(settings.walks);
    u32 end = share_end(settings.walks);
    u32 live = 0;
    u32 steps = 0;
    for (; live < WALKS_IN_FLIGHT && waiting < end; waiting += SHARE_STRIDE)
        walks[live++] = begin_walk(job, waiting);
    while (live > 0) {
        for (u32 turn = 0; turn < (WALKS_IN_FLIGHT > 1 ? live : 1); turn++, steps++) {
            walk_t walk = walks[turn];
#if defined(__CUDA_ARCH__) || defined(INLINE_PTX) // a load and a store take five times as long
            u32 link = exchange_relaxed(job.tags + walk.node, walk.tag);
#else
            u32 link = job.tags[walk.node];
            job.tags[walk.node] = walk.tag;
#endif
            if (weighted) {
                job.results[walk.node] = walk.weight;
                walk.weight += job.weights[walk.node];
            }
            u32 sequel;
            if (link < settings.count && offset_in(walk.tag + 1, settings)) {
                walk.node = link;
                walk.tag++;
            } else if ((sequel = end_sublist(job, walk, link, weighted)) != END) {
                walk = walk_from(link, sequel, settings);
            } else if (waiting < end) {
                walk = begin_walk(job, waiting);
                waiting += SHARE_STRIDE;
            } else {
                live--;
                walk = walks[WALKS_IN_FLIGHT > 1 ? live : 0];
            }
            walks[turn] = walk;
            prefetch_line(job.tags + walk.node);
            if (weighted) {
                prefetch_line(job.results + walk.node);
                prefetch_line(job.weights + walk.node);
            }
        }
    }
    tally_jumps(job.counters, steps);
}

STEP(walk_sublists) {
    if (job.settings.mode >= ADD_WEIGHTS)
        take_walks(job, true);
    else
        take_walks(job, false);
}

// Without weights `tags` is `results` itself, so that a node's whole state is one word.
STEP(spread_ranks) {
    settings_t settings = job.settings;
    u32 step = settings.mode == COUNT_STEPS;
    if (settings.mode >= ADD_WEIGHTS) {
        EACH_OWN_NODE (index)
            job.results[index] =
                job.short_results[sublist_in(job.tags[index], settings)] - job.results[index];
        return;
    }
    INDEPENDENT
    EACH_OWN_NODE (index) {
        u32 tag = job.tags[index];
        job.results[index] =
            job.short_results[sublist_in(tag, settings)] - step * offset_in(tag, settings);
    }
}

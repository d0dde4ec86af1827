// On a CPU, a node's whole state is one word of `results`: its link, or a claim, or else its
// result. Threads race on whole words, but each form of a word stands for the same result.
#if ELEMENT_BITS == 32
#define UNFINISHED_MARK 0u
#define has_result(word) ((word) < LINKED)
#else
// The upper half of a link or a claim: no sum is a signalling NaN, and `fits` keeps integers away.
#define UNFINISHED_MARK ((u64)0x7ff00001u << 32)
#define has_result(word) ((word) >> 32 != UNFINISHED_MARK >> 32)
#endif
#define has_link(word) ((word_t)((word) - (UNFINISHED_MARK | LINKED)) < LINKED)
#define link_in(word) ((u32)(word)-LINKED)

FUNCTION size_t place_of(job_t job, u32 node) {
    return (size_t)node << (ELEMENT_BITS == 64 ? job.settings.is_paired : 0);
}

FUNCTION GLOBAL word_t *word_of(job_t job, u32 node) {
    return (GLOBAL word_t *)job.results + place_of(job, node);
}

// Of a node that is no root.
FUNCTION value_t weight_of(job_t job, u32 node) {
    return ELEMENT_BITS == 32 ? job.settings.mode == COUNT_STEPS : job.weights[place_of(job, node)];
}

FUNCTION void prefetch_node(job_t job, u32 node) {
    prefetch_line(word_of(job, node));
    if (ELEMENT_BITS == 64 && !job.settings.is_paired)
        prefetch_line(job.weights + node);
}

// A claim says: "the result of that splitter's walk, less so many steps".
FUNCTION word_t claim_of(u32 walk, u32 steps, settings_t settings) {
    return UNFINISHED_MARK | CLAIMED | walk << settings.offset_bits | steps;
}

// Of a word that has no link.
FUNCTION node_t end_in(word_t word, settings_t settings) {
    if (has_result(word))
        return make_node(END, result_in(word));
    u32 steps = (u32)word & ((1u << settings.offset_bits) - 1);
    return make_node(((u32)word ^ CLAIMED) >> settings.offset_bits,
                     settings.mode == COUNT_STEPS ? 0 - (value_t)steps : 0);
}

// A result near the end of its range is left to jump/splitters.cl, which can go past that and back.
FUNCTION void settle(job_t job, u32 node, value_t result) {
#ifndef ONLY_MODEST_WEIGHTS
    if (!fits(result)) {
        write_relaxed(job.counters + UNFIT, 1u);
        result = 0;
    }
#endif
    write_relaxed(word_of(job, node), word_for(result));
}

FUNCTION u32 distance_between(u32 left, u32 right) {
    return left < right ? right - left : left - right;
}

// Whether a sweep in the order of the nodes is likely to find this one's target in the cache.
FUNCTION bool has_near_target(job_t job, u32 node) {
    enum { MOST_NEAR = 1 << 16 };
    u32 near = job.settings.count / 32 < MOST_NEAR ? job.settings.count / 32 : MOST_NEAR;
    u32 link = job.links[node];
    return link >= job.settings.count || distance_between(link, node) <= near ||
           distance_between(link, job.links[node ? node - 1 : 0]) < 16;
}

FUNCTION u32 sample_of(u32 first, u32 end, u32 sample) {
    return first + (u32)((u64)node_hash(first + sample + 1) * (end - first) >> 32);
}

FUNCTION bool is_scattered(job_t job, u32 first, u32 end) {
    enum { SAMPLES = 16 };
    u32 near = 0;
    for (u32 sample = 0; sample < SAMPLES; sample++)
        near += has_near_target(job, sample_of(first, end, sample));
    return near < SAMPLES * 7 / 8;
}

// A long link says more than a short one: in a grid, it leaves the row.
FUNCTION bool points_forwards(job_t job, u32 first, u32 end) {
    enum { SAMPLES = 32 };
    i64 drift = 0;
    for (u32 sample = 0; sample < SAMPLES; sample++) {
        u32 node = sample_of(first, end, sample);
        drift += job.links[node] < job.settings.count ? (i64)job.links[node] - node : 0;
    }
    return drift > 0;
}

// Where links are scattered, a word and its weight move into one cache line of `nodes`.
FUNCTION job_t laid_out(job_t job) {
    job.settings.is_paired = job.settings.is_paired && is_scattered(job, 0, job.settings.count);
    if (job.settings.is_paired) {
        job.results = (GLOBAL value_t *)job.nodes;
        job.weights = job.results + 1;
    }
    return job;
}

// Returns the hash that f64 weights need.
FUNCTION u32 pack_words(job_t job, GLOBAL word_t *words, bool is_paired) {
    u32 strays = 0, hash = 0;
    u32 root_mask = job.settings.mode == FIND_ROOTS ? END : 0;
    size_t end = share_end(job.settings.count);
    INDEPENDENT
    for (size_t index = share_begin(job.settings.count); index < end; index++) {
        u32 node = (u32)index, link = job.links[index];
        bool is_root = (link >= job.settings.count) | (link == node);
        words[index * (1 + is_paired)] =
            is_root ? node & root_mask : UNFINISHED_MARK | LINKED | link;
        if (is_paired)
            words[2 * index + 1] = word_for(job.weights[index]);
        strays += is_stray(link, job.settings);
        hash += ELEMENT_IS_FLOAT ? hash_of_link(node, link) : 0;
    }
    tally(job.counters + STRAYS, strays);
    return hash;
}

STEP(pack_nodes) {
    tally(job.counters + LINK_HASH, ELEMENT_BITS == 64 && laid_out(job).settings.is_paired
                                        ? pack_words(job, (GLOBAL word_t *)job.nodes, true)
                                        : pack_words(job, (GLOBAL word_t *)job.results, false));
}

STEP(unpair_nodes) {
    job_t paired = laid_out(job);
    if (paired.settings.is_paired)
        EACH_OWN_NODE (index)
            job.results[index] = paired.results[2 * (size_t)index];
}

// The splitters' walks on a CPU. A thread takes many in turns, and asks for each one's next node a
// whole turn ahead, so that the cache misses overlap. Without weights a walk claims the nodes that
// it passes, as in jump/claims.cl, and so a list is gone through only once.
#define TRUNKS_IN_FLIGHT (ELEMENT_BITS == 32 ? 256 : 128)

FUNCTION u32 later_splitter(job_t job, u32 walk) {
    enum { LOOKAHEAD = 16 };
    return splitter_of(walk + LOOKAHEAD < job.settings.walks ? walk + LOOKAHEAD : walk,
                       job.settings);
}

// A node with a far link keeps its splitter. With weights no walk claims a node, so all of those
// may go along the same near links, and the more there are, the sooner each has to end.
FUNCTION u32 thinning_for(job_t job) {
    enum { SAMPLES = 512 };
    u32 most = 1u << (NEAR_SPACING_BITS - job.settings.spacing_bits), far = 0;
    for (u32 sample = 0; ELEMENT_BITS == 64 && sample < SAMPLES; sample++)
        far += !has_near_target(job, sample_of(0, job.settings.count, job.settings.seed + sample));
    return far * most > SAMPLES ? SAMPLES / far : most;
}

// Where links are near, a plain sweep is fast, and so most blocks go without a splitter.
STEP(plant_splitters) {
    job = laid_out(seeded(job));
    u32 thinning = thinning_for(job);
    EACH_OWN (walk, job.settings.walks) {
        u32 node = splitter_of(walk, job.settings), later = later_splitter(job, walk);
        prefetch_node(job, later);
        prefetch_line(job.links + later);
        bool is_wanted =
            node_hash(node ^ job.settings.seed) % thinning == 0 || !has_near_target(job, node);
        job.next_nodes[walk] = make_node(END, 0);
        if (is_wanted && has_link(*word_of(job, node))) {
            job.next_nodes[walk] = make_node(job.links[node], weight_of(job, node));
            *word_of(job, node) = claim_of(walk, 0, job.settings);
        }
    }
}

typedef struct {
    u32 node;
    u32 steps;
    word_t claim; // of its splitter
#if ELEMENT_BITS == 64
    node_t behind;
#endif
} trunk_t;

// Returns false if the thread has no more.
FUNCTION bool begin_trunk(job_t job, u32 *waiting, u32 end, trunk_t *trunk) {
    while (*waiting < end && job.next_nodes[*waiting].link == END)
        ++*waiting;
    if (*waiting == end)
        return false;
    trunk->node = job.next_nodes[*waiting].link;
    trunk->steps = 1;
    trunk->claim = claim_of(*waiting, 0, job.settings);
#if ELEMENT_BITS == 64
    trunk->behind = job.next_nodes[*waiting];
#endif
    ++*waiting;
    return true;
}

FUNCTION void end_trunk(job_t job, trunk_t trunk, node_t end) {
#if ELEMENT_BITS == 64
    node_t behind = trunk.behind;
#else
    node_t behind = make_node(END, trunk.steps * weight_of(job, 0));
#endif
    job.next_nodes[end_in(trunk.claim, job.settings).link] = joined(behind, end);
}

STEP(walk_trunks) {
    job = laid_out(job);
    trunk_t trunks[TRUNKS_IN_FLIGHT];
    u32 waiting = share_begin(job.settings.walks), end = share_end(job.settings.walks);
    u32 claimed_steps = ELEMENT_BITS == 32 ? 1u << job.settings.offset_bits : 0;
    u32 most_steps = job.settings.most_steps;
    u32 live = 0, jumps = 0;
    while (live < TRUNKS_IN_FLIGHT && begin_trunk(job, &waiting, end, trunks + live))
        live++;
    while (live > 0) {
        for (trunk_t *trunk = trunks; trunk < trunks + live; trunk++) {
            word_t word = read_relaxed(word_of(job, trunk->node));
            if (has_link(word) && (trunk->steps < claimed_steps || trunk->steps < most_steps)) {
#if ELEMENT_BITS == 64
                trunk->behind = joined(trunk->behind, make_node(END, weight_of(job, trunk->node)));
#else
                if (trunk->steps < claimed_steps)
                    write_relaxed(word_of(job, trunk->node), trunk->claim | trunk->steps);
#endif
                trunk->node = link_in(word);
                trunk->steps++;
            } else {
                if (has_link(word)) { // most likely in a cycle, so the others need not go on
                    write_relaxed(job.counters + UNFIT, 1u);
                    word = most_steps = 0;
                }
                jumps += trunk->steps;
                end_trunk(job, *trunk, end_in(word, job.settings));
                if (!begin_trunk(job, &waiting, end, trunk))
                    *trunk = trunks[--live];
            }
            prefetch_node(job, trunk->node);
        }
    }
    tally_jumps(job.counters, jumps);
}

// Once the walks are solved, each claim turns into a result.
STEP(settle_claims) {
    settings_t settings = job.settings;
    if (job.counters[STUCK])
        return;
#if ELEMENT_BITS == 64
    job = laid_out(seeded(job));
    EACH_OWN (walk, settings.walks) {
        u32 node = splitter_of(walk, job.settings);
        prefetch_line(word_of(job, later_splitter(job, walk)));
        if (*word_of(job, node) == claim_of(walk, 0, settings))
            settle(job, node, result_of(solved_walk(job, walk)));
    }
#else
    enum { CHUNK = 64 };
    // Plain words at signed places, as a CPU's vector gather takes no others.
    GLOBAL const u32 *solved = &job.next_nodes[settings.walks].value;
    u32 step_mask = settings.mode == COUNT_STEPS ? (1u << settings.offset_bits) - 1 : 0;
    u32 last = share_end(settings.count);
    for (u32 first = share_begin(settings.count); first < last; first += CHUNK) {
        GLOBAL u32 *words = job.results + first;
        u32 length = last - first < CHUNK ? last - first : CHUNK, seen = 0;
        for (u32 i = 0; i < length; i++)
            seen |= words[i];
        if (!(seen & CLAIMED))
            continue;
        INDEPENDENT
        for (u32 i = 0; i < length; i++) {
            u32 word = words[i], if_claimed = 0 - word / CLAIMED;
            i32 place = 2 * (((word ^ CLAIMED) & if_claimed) >> settings.offset_bits);
            words[i] = (word & ~if_claimed) | ((solved[place] - (word & step_mask)) & if_claimed);
        }
    }
#endif
}

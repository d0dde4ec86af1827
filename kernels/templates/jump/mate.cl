// Random-mate contraction. In each round every node tosses a coin, and one that shows tails while
// its target shows heads drops out; whoever pointed at it jumps past it. A quarter go per round, so
// the work is linear. The nodes then come back in reverse, and each finds its target finished. No
// node needs to know its predecessors, so this serves forests too.
//
// Each thread keeps its nodes in its share of `order`: first the active ones, up to its cursor, and
// then the others, the latest to drop out first.
#define OWN_PLACE(position) job.order[share_begin(job.settings.count) + (position)*SHARE_STRIDE]

FUNCTION u32 shows_heads(u32 node, u32 round) { return node_hash(node + round * 0x9e3779b9u) & 1; }

FUNCTION node_t counted_if(bool counts, node_t node) {
    node.value = counts ? node.value : 0;
#if ELEMENT_IS_FLOAT
    node.drift = counts ? node.drift : 0;
#endif
    return node;
}

FUNCTION bool is_own_place(job_t job, u32 position) {
    return share_begin(job.settings.count) + position * SHARE_STRIDE <
           share_end(job.settings.count);
}

// Coins cannot be predicted, so there is no branch: a node that stays swaps with itself.
FUNCTION u32 set_aside(job_t job, u32 position, u32 active, u32 drops) {
    u32 index = OWN_PLACE(position), place = position + drops * (active - 1 - position);
    job.removed_in[index] = (unsigned char)(drops * job.settings.round);
    OWN_PLACE(position) = OWN_PLACE(place);
    OWN_PLACE(place) = index;
    return active - drops;
}

STEP(activate) {
    u32 active = 0;
    EACH_OWN_NODE (index) {
        job.order[index] = index;
        job.removed_in[index] = 0;
        active++;
    }
    job.cursors[job.thread] = active;
}

STEP(drop_out) {
    u32 round = job.settings.round;
    u32 active = job.cursors[job.thread];
    for (u32 position = active; position-- > 0;) {
        u32 index = OWN_PLACE(position);
        u32 link = job.nodes[index].link;
        u32 drops = (link == END) | (~shows_heads(index, round) & shows_heads(link, round));
        active = set_aside(job, position, active, drops);
    }
    job.cursors[job.thread] = active;
}

STEP(jump_past) {
    u32 active = job.cursors[job.thread];
    u32 jumps = 0;
    for (u32 position = 0; position < active; position++) {
        u32 index = OWN_PLACE(position);
        node_t node = job.nodes[index];
        tally(job.counters + STUCK, node.link == index); // what a cycle shrinks to
        u32 jumps_now = job.removed_in[node.link] != 0;
        node_t target = job.nodes[index + jumps_now * (node.link - index)];
        job.nodes[index] = joined(node, counted_if(jumps_now, target));
        jumps += jumps_now;
    }
    tally_jumps(job.counters, jumps);
    tally(job.counters + UNFINISHED, active);
}

STEP(come_back) {
    u32 position = job.cursors[job.thread];
    u32 jumps = 0;
    for (; is_own_place(job, position); position++) {
        u32 index = OWN_PLACE(position);
        if (job.removed_in[index] != job.settings.round)
            break;
        node_t node = job.nodes[index];
        if (node.link != END) {
            job.nodes[index] = joined(node, job.nodes[node.link]);
            jumps++;
        }
    }
    job.cursors[job.thread] = position;
    tally_jumps(job.counters, jumps);
}

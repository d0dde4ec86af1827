// Subtree sums by tree contraction, after Miller and Reif. In each round all leaves are raked: they
// add their totals to their parents', and go. And chains are compressed: coins choose nodes with
// one child, which that child then jumps past. Those come back in reverse, and add that child's
// total. The active nodes are kept as in jump/mate.cl.
#define PARENT(node) job.tags[node]
#define SKIPPED(node) job.short_weights[node] // the weight between it and that parent
#define HEIR(node) job.heads[node]            // the child that has jumped past it

STEP(copy_parents) {
    EACH_OWN_NODE (index) {
        PARENT(index) = link_of(index, job.links[index], job.settings);
        SKIPPED(index) = 0;
    }
}

STEP(choose_leavers) {
    u32 round = job.settings.round;
    u32 active = job.cursors[job.thread];
    for (u32 position = active; position-- > 0;) {
        u32 index = OWN_PLACE(position), parent = PARENT(index);
        u32 wins_toss = (parent != END) & ~shows_heads(index, round) & shows_heads(parent, round);
        active = set_aside(job, position, active, CHILDREN(index) <= wins_toss);
    }
    job.cursors[job.thread] = active;
}

// Those that stay, and those that leave in this round.
STEP(rake_and_compress) {
    u32 round = job.settings.round, jumps = 0;
    for (u32 position = 0; is_own_place(job, position); position++) {
        u32 index = OWN_PLACE(position), parent = PARENT(index);
        bool leaves = job.removed_in[index] != 0;
        if (leaves && job.removed_in[index] != round)
            break;
        if (parent == END || (leaves && CHILDREN(index) == 1))
            continue;
        tally(job.counters + STUCK, parent == index); // what a cycle shrinks to
        if (job.removed_in[parent]) {
            HEIR(parent) = index;
            job.results[parent] += SKIPPED(index);
            SKIPPED(index) = job.results[parent] + SKIPPED(parent);
            parent = PARENT(index) = PARENT(parent);
            jumps++;
        }
        if (leaves) {
            add_to_total(job, parent, job.results[index] + SKIPPED(index));
            atomic_add_u32(&CHILDREN(parent), END);
            jumps++;
        }
    }
    tally_jumps(job.counters, jumps);
    tally(job.counters + UNFINISHED, job.cursors[job.thread]);
}

STEP(expand) {
    u32 position = job.cursors[job.thread];
    for (; is_own_place(job, position); position++) {
        u32 index = OWN_PLACE(position);
        if (job.removed_in[index] != job.settings.round)
            break;
        if (CHILDREN(index) == 1)
            job.results[index] += job.results[HEIR(index)];
    }
    job.cursors[job.thread] = position;
}

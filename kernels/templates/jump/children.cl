// For the methods in which a node adds its total to its parent's. `marks` starts as zeros, and
// counts each node's children.
#define CHILDREN(node) job.marks[node]

STEP(count_children) {
    u32 strays = 0, too_large = 0;
    EACH_OWN_NODE (index) {
        u32 parent = link_of(index, job.links[index], job.settings);
        if (parent != END)
            atomic_add_u32(&CHILDREN(parent), 1);
        job.results[index] = own_weight(job, index);
        strays += is_stray(job.links[index], job.settings);
        too_large += !is_modest(own_weight(job, index), job.settings.count);
    }
    tally(job.counters + STRAYS, strays);
    tally(job.counters + UNFIT, too_large);
}

// Few devices can add to an f64 atomically, but all can swap a word. A thread takes the total out,
// puts the larger one in, and goes on with whatever another thread has put there meanwhile.
FUNCTION void add_to_total(job_t job, u32 node, value_t amount) {
#if ELEMENT_BITS == 32
    atomic_add_u32(job.results + node, amount);
#else
    GLOBAL word_t *total = (GLOBAL word_t *)job.results + node;
    for (word_t held = word_for(amount); held != 0;)
        held = exchange_relaxed(
            total, word_for(result_in(held) + result_in(exchange_relaxed(total, (word_t)0))));
#endif
}

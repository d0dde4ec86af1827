// A node's value, from the input through the jumps to the result.
#if ELEMENT_IS_FLOAT

// A sum of 2^30 weights below LARGE cannot overflow. A value with a larger one in it is kept scaled
// down, and its `drift` adds up the sizes of the sums behind it, which bound its error.
#define LARGE 0x1p960
#define SHRINK 0x1p-32

FUNCTION node_t make_node(u32 link, value_t value) {
    bool is_small = absolute(value) < LARGE;
    node_t node = {link, is_small ? 0.0f : 1.0f, is_small ? value : value * SHRINK};
    return node;
}

FUNCTION bool fits(value_t value) {
    return absolute(value) < LARGE || !(absolute(value) < POSITIVE_INFINITY);
}

FUNCTION value_t shrunken(node_t node) {
    return node.drift == 0 ? node.value * SHRINK : node.value;
}

// The jump itself.
FUNCTION node_t joined(node_t node, node_t target) {
    node_t both = {target.link, node.drift + target.drift, node.value + target.value};
    if (both.drift != 0) {
        both.value = shrunken(node) + shrunken(target);
        both.drift += (f32)(absolute(both.value) / LARGE);
    }
    return both;
}

// While the true result may be finite, so is this one. The last unit is for the small values.
FUNCTION value_t result_of(node_t node) {
    if (node.drift == 0)
        return node.value;
    value_t largest = 0x1.fffffffffffffp1023 * SHRINK;
    value_t excess = absolute(node.value) - largest;
    if (excess > 0 && excess < (node.drift + 0x1p30f) * (LARGE * 0x1p-52))
        node.value = node.value < 0 ? -largest : largest;
    return node.value / SHRINK;
}

#else

FUNCTION node_t make_node(u32 link, value_t value) {
    node_t node = {link, value};
    return node;
}

// The jump itself.
FUNCTION node_t joined(node_t node, node_t target) {
    return make_node(target.link, node.value + target.value);
}

FUNCTION value_t result_of(node_t node) { return node.value; }

// Within 2^62 of zero. If a sum of such a value and any weight wraps, it lands outside.
FUNCTION bool fits(value_t value) {
    return ELEMENT_BITS == 32 || ((u64)value + ((u64)1 << 62)) >> 63 == 0;
}

#endif

// A value as a word that atomics take.
#if ELEMENT_BITS == 32
typedef u32 word_t;
#else
typedef u64 word_t;
#endif

typedef union {
    word_t word;
    value_t value;
} contents_t;

FUNCTION word_t word_for(value_t result) {
    contents_t contents;
    contents.value = result;
    return contents.word;
}

FUNCTION value_t result_in(word_t word) {
    contents_t contents = {word};
    return contents.value;
}

// Whether no sum of that many such weights can overflow.
FUNCTION bool is_modest(value_t weight, u32 count) {
#if ELEMENT_IS_FLOAT
    return !(absolute(weight) >= LARGE) | (absolute(weight) == POSITIVE_INFINITY);
#else
    u64 most = ((u64)1 << 62) / count;
    return ELEMENT_BITS == 32 || weight + most <= 2 * most;
#endif
}

// In a subtree's sum. A tour's sums start from 0, which turns -0 into 0, so all methods do that.
FUNCTION value_t own_weight(job_t job, u32 node) {
    return ELEMENT_BITS == 32 ? 1 : job.weights[node] + 0;
}

FUNCTION node_t input_node(job_t job, u32 index) {
    u32 link = link_of(index, job.links[index], job.settings);
    if (job.settings.mode == COUNT_STEPS)
        return make_node(link, link != END);
    if (job.settings.mode == FIND_ROOTS)
        return make_node(link, link == END ? index : 0);
    bool has_weight = link != END || job.settings.mode == ADD_ALL_WEIGHTS;
    return make_node(link, has_weight ? job.weights[index] : 0);
}

// Brent's test: a walk that meets the node where it was at the latest power of two is in a cycle.
FUNCTION node_t unless_in_cycle(job_t job, node_t walk, u32 steps, u32 *landmark) {
    if (walk.link == *landmark) {
        tally(job.counters + STUCK, 1);
        walk.link = END;
    }
    if ((steps & (steps - 1)) == 0)
        *landmark = walk.link;
    return walk;
}

#define NO_LANDMARK LINKED

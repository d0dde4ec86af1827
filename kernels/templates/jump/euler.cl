// Subtree sums by an Euler tour, after Tarjan and Vishkin. The tour goes down into each node, round
// its children, and up again. It is a list, so ranking gives each stop its place, and a subtree is
// the stretch between a node's two stops. `order` links the stops, and `tags` gets their ranks.
#define DOWN(node) (2 * (node))
#define UP(node) (2 * (node) + 1)

// With weights the places must differ, so all roots are children of one more node.
STEP(open_tour) {
    EACH_OWN_NODE (index) {
        job.order[DOWN(index)] = UP(index);
        if (ELEMENT_BITS == 64)
            job.short_weights[DOWN(index)] = job.short_weights[UP(index)] = 0;
    }
    if (job.thread == 0)
        job.order[DOWN(job.settings.count)] = END;
}

// Each node pushes itself in front of its siblings, with one swap.
STEP(link_tour) {
    u32 count = job.settings.count;
    EACH_OWN_NODE (index) {
        u32 later = job.links[later_node(job, index)];
        prefetch_line(job.order + DOWN(later < count ? later : 0));
        u32 parent = link_of(index, job.links[index], job.settings);
        if (ELEMENT_BITS == 32 && parent == END)
            job.order[UP(index)] = END;
        else
            job.order[UP(index)] =
                exchange_relaxed(job.order + DOWN(parent == END ? count : parent), DOWN(index));
    }
}

#if ELEMENT_BITS == 64
// A difference of running sums would drown a small subtree in the roundings of all before it. So a
// stretch is added up from blocks that lie inside it: the weights along the tour are in
// `short_weights`, and the sums of their blocks, of those sums' blocks and so on in `nodes`.
#if ELEMENT_IS_FLOAT
#define as_sum(weight) make_node(END, weight)
#define added(left, right) joined(left, right)
#define is_in_range(sum) true
#else
// A sum has 96 bits, the highest in place of a link.
#define as_sum(weight) make_node(0 - (u32)((value_t)(weight) >> 63), weight)
#define is_in_range(sum) ((sum).link == as_sum((sum).value).link)
FUNCTION node_t added(node_t left, node_t right) {
    value_t low = left.value + right.value;
    return make_node(left.link + right.link + (low < left.value), low);
}
#endif

// A block's sum, and the parts of the next larger block that lie before it and from it on.
typedef struct {
    node_t whole, before, onwards;
} block_t;

// `level` is where its blocks start, or END for the weights themselves.
FUNCTION GLOBAL block_t *blocks_at(job_t job, u32 level) {
    return (GLOBAL block_t *)job.nodes + level;
}

FUNCTION node_t add_stretch(job_t job, node_t sum, u32 level, u32 first, u32 end) {
    for (u32 place = first; place < end; place++)
        sum = added(sum, level == END ? as_sum(job.short_weights[place])
                                      : blocks_at(job, level)[place].whole);
    return sum;
}

FUNCTION node_t sum_between(job_t job, u32 first, u32 end) {
    node_t sum = as_sum(0);
    if (first / TOUR_BLOCK >= end / TOUR_BLOCK)
        return add_stretch(job, sum, END, first, end);
    sum = add_stretch(job, sum, END, first, first - first % TOUR_BLOCK + TOUR_BLOCK);
    sum = add_stretch(job, sum, END, end - end % TOUR_BLOCK, end);
    u32 level = 0;
    for (u32 length = blocks_in(2 * job.settings.count);; length = blocks_in(length)) {
        first = first / TOUR_BLOCK + 1;
        end /= TOUR_BLOCK;
        if (first / TOUR_BLOCK >= end / TOUR_BLOCK)
            return add_stretch(job, sum, level, first, end);
        sum = added(sum,
                    added(blocks_at(job, level)[first].onwards, blocks_at(job, level)[end].before));
        level += length;
    }
}

// The higher levels stay in the cache.
FUNCTION void prefetch_stretch(job_t job, u32 first, u32 end) {
    prefetch_line(job.short_weights + first - 1);
    prefetch_line(job.short_weights + end - 1);
    u32 level = 0, length = blocks_in(2 * job.settings.count);
    for (u32 round = 0; round < 3 && first / TOUR_BLOCK < end / TOUR_BLOCK; round++) {
        first = first / TOUR_BLOCK + 1;
        end /= TOUR_BLOCK;
        prefetch_line(&blocks_at(job, level)[first].onwards);
        prefetch_line(&blocks_at(job, level)[end].before);
        level += length;
        length = blocks_in(length);
    }
}

// After a cycle the ranks may be anything.
FUNCTION u32 place_in_tour(job_t job, u32 stop) {
    return job.tags[stop] < 2 * job.settings.count ? job.tags[stop] : 0;
}
#endif

STEP(lay_out_weights) {
#if ELEMENT_BITS == 64
    if (job.counters[STUCK])
        return;
    EACH_OWN_NODE (index) {
        prefetch_line(job.short_weights + place_in_tour(job, DOWN(later_node(job, index))));
        job.short_weights[place_in_tour(job, DOWN(index))] = job.weights[index];
    }
#endif
}

// Of the level that `round` names.
STEP(add_blocks) {
#if ELEMENT_BITS == 64
    u32 below = END, level = 0, length = 2 * job.settings.count;
    for (u32 round = 0; round < job.settings.round; round++) {
        length = blocks_in(length);
        below = level;
        level += length;
    }
    EACH_OWN (larger, blocks_in(length) / TOUR_BLOCK) {
        GLOBAL block_t *blocks = blocks_at(job, level) + larger * TOUR_BLOCK;
        node_t sum = as_sum(0);
        for (u32 i = 0; i < TOUR_BLOCK; i++) {
            u32 first = (larger * TOUR_BLOCK + i) * TOUR_BLOCK;
            blocks[i].whole =
                add_stretch(job, as_sum(0), below, first,
                            first + TOUR_BLOCK < length ? first + TOUR_BLOCK : length);
            blocks[i].before = sum;
            sum = added(sum, blocks[i].whole);
        }
        sum = as_sum(0);
        for (u32 i = TOUR_BLOCK; i-- > 0;)
            blocks[i].onwards = sum = added(sum, blocks[i].whole);
    }
#endif
}

STEP(measure_subtrees) {
    u32 strays = 0, too_large = 0;
    EACH_OWN_NODE (index) {
        strays += is_stray(job.links[index], job.settings);
#if ELEMENT_BITS == 64
        u32 later = later_node(job, index);
        prefetch_stretch(job, place_in_tour(job, UP(later)) + 1,
                         place_in_tour(job, DOWN(later)) + 1);
        node_t sum = sum_between(job, place_in_tour(job, UP(index)) + 1,
                                 place_in_tour(job, DOWN(index)) + 1);
        too_large += !is_in_range(sum);
        job.results[index] = result_of(sum);
#else
        job.results[index] = (job.tags[DOWN(index)] - job.tags[UP(index)] + 1) / 2;
#endif
    }
    tally(job.counters + STRAYS, strays);
    tally(job.counters + STUCK, too_large);
}

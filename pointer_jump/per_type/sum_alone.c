// Subtree sums on the calling thread. Without atomics it is as fast as several threads with them,
// and it adds in the same order every time.
#include "pointer_jump/per_type/alone.h"

enum { LOOKAHEAD = 32, MOST_CLIMBED = 1 << 14 };

FUNCTION void sum_sorted(job_t job, node_order order) {
    for (size_t node = 0; node < job.settings.count; node++)
        job.results[node] = own_weight(job, (u32)node);
    for (size_t position = job.settings.count; position-- > 0;) {
        size_t node = node_in_order(job, order, position);
        u32 link = job.links[node];
        if (link != END && link != node)
            job.results[link] += job.results[node];
    }
}

// As in jump/counters.cl, a node waits for itself and for its children. The parent of all roots is
// one more node, which is never complete.
typedef struct {
    _Alignas(16) u32 parent; // so that it lies in one cache line
    u32 awaited;
    value_t total;
} tree_node;

// The totals that are complete, and still have to be added to their parents'.
enum { RING = 1024 };
typedef struct {
    u32 parents[RING];
    value_t totals[RING];
    size_t added, complete;
} total_ring;

// Which node is complete cannot be predicted, so there is no branch.
FUNCTION void arrive_at(tree_node *nodes, u32 node, total_ring *ring) {
    u32 is_complete = --nodes[node].awaited == 0, parent = nodes[node].parent;
    ring->parents[ring->complete % RING] = parent;
    ring->totals[ring->complete % RING] = nodes[node].total;
    ring->complete += is_complete;
    prefetch_line(nodes + (parent & (0 - is_complete)));
}

// Returns whether the sum fits.
FUNCTION bool add_next_total(job_t job, tree_node *nodes, total_ring *ring) {
    u32 parent = ring->parents[ring->added % RING];
    nodes[parent].total += ring->totals[ring->added++ % RING];
    arrive_at(nodes, parent, ring);
    return parent == job.settings.count || fits(nodes[parent].total);
}

FUNCTION bool load_tree(job_t job, tree_node *nodes) {
    u32 count = job.settings.count, unfit = 0;
    for (u32 node = 0; node < count; node++) {
        u32 parent = link_of(node, job.links[node], job.settings);
        nodes[node] = (tree_node){parent == END ? count : parent, 1, own_weight(job, node)};
        unfit |= is_stray(job.links[node], job.settings) || !fits(own_weight(job, node));
    }
    nodes[count] = (tree_node){count, 1, 0};
    for (u32 node = 0; node < count; node++) {
        prefetch_line(nodes + nodes[node + LOOKAHEAD < count ? node + LOOKAHEAD : count].parent);
        nodes[nodes[node].parent].awaited++;
    }
    return !unfit;
}

// Where all lies in the cache, the plain way is the quickest.
FUNCTION bool climb(job_t job, tree_node *nodes) {
    u32 count = job.settings.count, complete = 0;
    bool all_fit = true;
    for (u32 start = 0; start < count; start++) {
        for (tree_node *node = nodes + start; --node->awaited == 0; complete++) {
            value_t total = node->total;
            node = nodes + node->parent;
            node->total += total;
            all_fit &= fits(node->total) || node == nodes + count;
        }
    }
    return all_fit && complete == count;
}

// Once only a few long paths are left, each step waits for the memory, and an Euler tour is faster.
FUNCTION bool is_worth_climbing(job_t job, const total_ring *ring) {
    enum { MOST_CACHED = 1 << 17, MISSES_PER_TOUR = ELEMENT_BITS == 32 ? 12 : 3 };
    u32 count = job.settings.count;
    return count <= MOST_CACHED ||
           (count - ring->complete) / (ring->complete - ring->added) < count / MISSES_PER_TOUR ||
           !is_scattered(job, 0, count);
}

// Many totals are under way at once, so that their cache misses overlap.
FUNCTION bool rake(job_t job, tree_node *nodes) {
    enum { BATCH = 256, UNDER_WAY = 128 };
    total_ring ring;
    ring.added = ring.complete = 0;
    u32 count = job.settings.count;
    bool all_fit = true;
    for (u32 node = 0; node < count;) {
        for (u32 end = (u32)sf_least(node + BATCH, count); node < end; node++)
            arrive_at(nodes, node, &ring);
        while (ring.complete - ring.added > UNDER_WAY)
            all_fit &= add_next_total(job, nodes, &ring);
    }
    while (ring.added < ring.complete && is_worth_climbing(job, &ring))
        for (u32 step = 0; step < 16 * BATCH && ring.added < ring.complete; step++)
            all_fit &= add_next_total(job, nodes, &ring);
    return all_fit && ring.added == count;
}

SF_FOR_EACH_VECTOR_UNIT
static const char *sum_alone(const sf_lone_job *given) {
    job_t job = job_for(given);
    node_order order = given->results == given->links ? UNSORTED : order_of(job);
    if (order != UNSORTED && has_modest_weights(job)) {
        sum_sorted(job, order);
        return "sorted";
    }
    tree_node *nodes = room_for(given, sizeof *nodes);
    if (!nodes || !load_tree(job, nodes) ||
        !(job.settings.count > MOST_CLIMBED ? rake(job, nodes) : climb(job, nodes)))
        return NULL;
    for (size_t node = 0; node < job.settings.count; node++)
        job.results[node] = nodes[node].total;
    return "rake";
}

const char *FOR_TYPE(sf_sum_alone)(const sf_lone_job *job) { return sum_alone(job); }

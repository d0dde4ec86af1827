#include "harness/experiments/companions/graph.h"

#include "harness/experiments/tools.h"
#include "reduce/generate.h"

#include <stdlib.h>

enum { EDGES_PER_NODE = 4, HEAVIEST_RING_EDGE = 9, LIGHTEST_SHORTCUT = 20, SHORTCUT_RANGE = 1000 };

typedef struct {
    uint32_t target;
    uint32_t weight;
} edge;

typedef struct {
    const graph *whole;
    const edge *edges; // EDGES_PER_NODE of each node in turn
} edge_lists;

static int32_t *row_of(const graph *self, const shared_array *matrix, uint64_t node) {
    return (int32_t *)matrix->on_host.handle + node * self->pitch;
}

static sf_status open_without_edges(graph *self, sf_device *host) {
    uint64_t cells = (uint64_t)self->pitch * self->pitch;
    SF_TRY(array_open(&self->weights, host, cells * sizeof(int32_t)));
    SF_TRY(array_open(&self->distances, host, cells * sizeof(int32_t)));
    for (uint64_t i = 0; i < cells; i++)
        row_of(self, &self->weights, 0)[i] = row_of(self, &self->distances, 0)[i] = self->no_path;
    return SF_OK;
}

static void add_up(graph *self) {
    for (uint32_t from = 0; from < self->nodes; from++)
        for (uint32_t to = 0; to < self->nodes; to++)
            self->total += row_of(self, &self->distances, from)[to];
}

// A detour through k costs k * (n + 1) more, so the weights are the distances already.
sf_status graph_open_published(graph *self, sf_device *host) {
    SF_TRY(open_without_edges(self, host));
    for (uint32_t from = 0; from < self->nodes; from++)
        for (uint32_t to = 0; to < self->nodes; to++)
            row_of(self, &self->weights, from)[to] = row_of(self, &self->distances, from)[to] =
                (int32_t)(from * self->nodes + to);
    add_up(self);
    return SF_OK;
}

// The even nodes form a ring, and so do the odd ones. Its edges are so light that every node is
// needed as a pivot. Random shortcuts never lead from odd to even, so a quarter of the pairs have
// no path.
static edge make_edge(uint32_t nodes, uint32_t from, bool is_ring, edge drawn) {
    if (is_ring)
        return (edge){from + 2 < nodes ? from + 2 : from % 2,
                      1 + drawn.weight % HEAVIEST_RING_EDGE};
    return (edge){from % 2 ? drawn.target % (nodes / 2) * 2 + 1 : drawn.target % nodes,
                  LIGHTEST_SHORTCUT + drawn.weight % SHORTCUT_RANGE};
}

// Bellman-Ford in 64 bits, with a queue of the nodes that have come closer.
static void search_from(const edge_lists *lists, uint32_t source, int64_t *best, uint32_t *queue,
                        bool *is_queued) {
    uint64_t places = (uint64_t)lists->whole->nodes + 1; // one stays free, between tail and head
    for (uint32_t node = 0; node < lists->whole->nodes; node++)
        best[node] = INT64_MAX;
    best[source] = 0;
    queue[0] = source;
    for (uint64_t head = 0, tail = 1; head != tail; head = (head + 1) % places) {
        uint32_t from = queue[head];
        is_queued[from] = false;
        for (uint32_t i = 0; i < EDGES_PER_NODE; i++) {
            edge next = lists->edges[from * EDGES_PER_NODE + i];
            if (best[from] + next.weight >= best[next.target])
                continue;
            best[next.target] = best[from] + next.weight;
            if (is_queued[next.target])
                continue;
            is_queued[next.target] = true;
            queue[tail] = next.target;
            tail = (tail + 1) % places;
        }
    }
}

static void search_range(void *context, uint64_t begin, uint64_t end) {
    const edge_lists *lists = context;
    const graph *self = lists->whole;
    int64_t *best = allocate(self->nodes, sizeof *best);
    uint32_t *queue = allocate(self->nodes + 1, sizeof *queue);
    bool *is_queued = allocate(self->nodes, sizeof *is_queued);
    for (uint64_t source = begin; source < end; source++) {
        search_from(lists, (uint32_t)source, best, queue, is_queued);
        for (uint32_t to = 0; to < self->nodes; to++)
            if (best[to] != INT64_MAX)
                row_of(self, &self->distances, source)[to] = (int32_t)best[to];
    }
    free(best);
    free(queue);
    free(is_queued);
}

sf_status graph_open_random(graph *self, sf_device *host, uint64_t seed) {
    enum { SOURCES_AT_ONCE = 16 };
    SF_TRY(open_without_edges(self, host));
    uint64_t edge_count = (uint64_t)self->nodes * EDGES_PER_NODE;
    edge *edges = allocate(edge_count, sizeof *edges);
    sf_buffer drawn = {host, edges, .bytes = edge_count * sizeof *edges};
    sf_status status =
        sf_generate(&(sf_recipe){SF_I32, SF_UNIFORM, seed, .count = 2 * edge_count}, &drawn);
    for (uint32_t from = 0; from < self->nodes; from++) {
        int32_t *weights = row_of(self, &self->weights, from);
        weights[from] = 0;
        for (uint32_t i = 0; i < EDGES_PER_NODE; i++) {
            edge *next = &edges[from * EDGES_PER_NODE + i];
            *next = make_edge(self->nodes, from, i == 0, *next);
            if ((int32_t)next->weight < weights[next->target])
                weights[next->target] = (int32_t)next->weight;
        }
    }
    in_threads(search_range, &(edge_lists){self, edges}, self->nodes, SOURCES_AT_ONCE,
               self->distances.bytes);
    free(edges);
    add_up(self);
    return status;
}

void graph_close(graph *self) {
    array_close(&self->weights);
    array_close(&self->distances);
}

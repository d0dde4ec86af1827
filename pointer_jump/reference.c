#include "pointer_jump/reference.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNSEEN, ON_PATH, SOLVED };

typedef struct {
    sf_jump_task task;
    const int32_t *next;
    const void *weights;
    void *results;
    unsigned char *states;
    int32_t *path;
    long double *sums; // of f64 weights, with the range to hold any
} solver;

static bool is_root(const solver *state, int32_t node) {
    return state->next[node] == -1 || state->next[node] == node;
}

// Its successor is solved already.
static sf_status solve_node(const solver *state, int32_t node) {
    bool root = is_root(state, node);
    int32_t next = state->next[node];
    int32_t *narrow = state->results;
    int64_t *wide = state->results;
    state->states[node] = SOLVED;
    if (state->task == SF_RANKS)
        narrow[node] = root ? 0 : narrow[next] + 1;
    else if (state->task == SF_ROOTS)
        narrow[node] = root ? node : narrow[next];
    else if (state->task == SF_F64_WEIGHTED_RANKS)
        state->sums[node] = root ? 0 : ((const double *)state->weights)[node] + state->sums[next];
    else if (root)
        wide[node] = 0;
    else if (__builtin_add_overflow(((const int64_t *)state->weights)[node], wide[next],
                                    &wide[node]))
        return sf_fail(SF_INVALID, "the rank of node %" PRId32 " does not fit in 64 bits", node);
    return SF_OK;
}

static sf_status solve_from(const solver *state, int32_t node) {
    uint64_t length = 0;
    while (state->states[node] != SOLVED) {
        if (state->states[node] == ON_PATH)
            return sf_fail(SF_INVALID, "node %" PRId32 " is on a cycle, so it never reaches a root",
                           node);
        state->states[node] = ON_PATH;
        state->path[length++] = node;
        if (is_root(state, node))
            break;
        node = state->next[node];
    }
    while (length > 0)
        SF_TRY(solve_node(state, state->path[--length]));
    return SF_OK;
}

static sf_status follow_paths(solver state, uint64_t count) {
    const int32_t *next = state.next;
    for (uint64_t node = 0; node < count; node++)
        if (next[node] < -1 || next[node] >= (int64_t)count)
            return sf_fail(SF_INVALID,
                           "node %" PRIu64 " points to %" PRId32 ", which is out of range: nodes "
                           "count from 0 to %" PRIu64 ", and -1 marks a root",
                           node, next[node], count - 1);
    state.states = calloc(count + 1, 1);
    state.path = malloc((count + 1) * sizeof *state.path);
    sf_status status =
        state.states && state.path ? SF_OK : sf_fail(SF_NO_MEMORY, "out of host memory");
    for (uint64_t node = 0; node < count && status == SF_OK; node++)
        status = solve_from(&state, (int32_t)node);
    free(state.states);
    free(state.path);
    return status;
}

// Adds each complete total to its parent's, in `integers` or else in the state's sums.
static void add_upwards(const solver *state, uint64_t count, int32_t *children,
                        __int128 *integers) {
    memset(children, 0, count * sizeof *children);
    for (int32_t node = 0; (uint64_t)node < count; node++)
        if (!is_root(state, node))
            children[state->next[node]]++;
    for (int32_t start = 0; (uint64_t)start < count; start++) {
        for (int32_t node = start; children[node]-- == 0 && !is_root(state, node);) {
            int32_t parent = state->next[node];
            if (integers)
                integers[parent] += integers[node];
            else
                state->sums[parent] += state->sums[node];
            node = parent;
        }
    }
}

static sf_status sum_integers(const solver *state, uint64_t count, int32_t *children,
                              __int128 *totals) {
    bool counts = state->task == SF_SUBTREE_SIZES;
    for (uint64_t node = 0; node < count; node++)
        totals[node] = counts ? 1 : ((const int64_t *)state->weights)[node];
    add_upwards(state, count, children, totals);
    for (uint64_t node = 0; node < count; node++) {
        if (totals[node] != (int64_t)totals[node])
            return sf_fail(SF_INVALID,
                           "the subtree sum of node %" PRIu64 " does not fit in 64 bits", node);
        if (counts)
            ((int32_t *)state->results)[node] = (int32_t)totals[node];
        else
            ((int64_t *)state->results)[node] = (int64_t)totals[node];
    }
    return SF_OK;
}

static sf_status solve(solver state, uint64_t count) {
    if (!sf_jump_sums_subtrees(state.task))
        return follow_paths(state, count);
    int32_t *children = calloc(count + 1, sizeof *children);
    __int128 *totals = state.sums ? NULL : calloc(count + 1, sizeof *totals);
    // Ranking the nodes names a fault in the links.
    sf_status status =
        children && (totals || state.sums)
            ? follow_paths((solver){SF_RANKS, state.next, .results = children}, count)
            : sf_fail(SF_NO_MEMORY, "out of host memory");
    if (status == SF_OK && totals) {
        status = sum_integers(&state, count, children, totals);
    } else if (status == SF_OK) {
        for (uint64_t node = 0; node < count; node++)
            state.sums[node] = ((const double *)state.weights)[node] + 0; // never -0
        add_upwards(&state, count, children, NULL);
    }
    free(children);
    free(totals);
    return status;
}

static sf_status sum_weights(sf_jump_task task, const int32_t *next, const double *weights,
                             uint64_t count, long double *sums) {
    return solve((solver){task, next, weights, .sums = sums}, count);
}

sf_status sf_jump_reference(sf_jump_task task, const int32_t *next, const void *weights,
                            uint64_t count, void *results) {
    if (sf_jump_result_type(task) != SF_F64)
        return solve((solver){task, next, weights, .results = results}, count);
    long double *sums = calloc(count + 1, sizeof *sums);
    sf_status status = sums ? sum_weights(task, next, weights, count, sums)
                            : sf_fail(SF_NO_MEMORY, "out of host memory");
    for (uint64_t node = 0; node < count && status == SF_OK; node++)
        ((double *)results)[node] = (double)sums[node];
    free(sums);
    return status;
}

static sf_status compare_exactly(sf_jump_task task, const int32_t *next, const void *weights,
                                 uint64_t count, const char *results, char *expected,
                                 uint64_t *node) {
    size_t bytes = sf_type_bytes(sf_jump_result_type(task));
    SF_TRY(sf_jump_reference(task, next, weights, count, expected));
    while (*node < count && memcmp(results + *node * bytes, expected + *node * bytes, bytes) == 0)
        ++*node;
    return SF_OK;
}

// `room` has three sums per node. In any order, a sum of d terms is off by less than d times the
// unit roundoff times the sum of their absolute values; that holds for the reference too.
static sf_status compare_reals(sf_jump_task task, const int32_t *next, const double *weights,
                               uint64_t count, const double *results, long double *room,
                               uint64_t *node) {
    long double *expected = room;
    long double *magnitudes = room + count;
    double *sizes = (double *)(room + 2 * count);
    int32_t *terms = (int32_t *)(sizes + count);
    for (uint64_t i = 0; i < count; i++)
        sizes[i] = isfinite(weights[i]) ? fabs(weights[i]) : 0;
    SF_TRY(sum_weights(task, next, weights, count, expected));
    SF_TRY(sum_weights(task, next, sizes, count, magnitudes));
    bool of_subtrees = sf_jump_sums_subtrees(task);
    SF_TRY(sf_jump_reference(sf_jump_task_for(of_subtrees, SF_I32), next, NULL, count, terms));
    for (; *node < count; ++*node) {
        double result = results[*node];
        if (isfinite(expected[*node]) && isinf((double)expected[*node]))
            return sf_fail(SF_INVALID, "the %s of node %" PRIu64 " does not fit in f64",
                           of_subtrees ? "subtree sum" : "rank", *node);
        bool agrees =
            fabsl(result - expected[*node]) <= terms[*node] * DBL_EPSILON * magnitudes[*node] ||
            result == expected[*node] || (isnan(result) && isnan(expected[*node]));
        if (!agrees)
            break;
    }
    return SF_OK;
}

sf_status sf_jump_compare(sf_jump_task task, const int32_t *next, const void *weights,
                          uint64_t count, const void *results, uint64_t *first_wrong) {
    bool is_real = sf_jump_result_type(task) == SF_F64;
    void *room = calloc(count + 1, is_real ? 3 * sizeof(long double)
                                           : sf_type_bytes(sf_jump_result_type(task)));
    if (!room)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    *first_wrong = 0;
    sf_status status =
        is_real ? compare_reals(task, next, weights, count, results, room, first_wrong)
                : compare_exactly(task, next, weights, count, results, room, first_wrong);
    free(room);
    return status;
}

#include "harness/experiments/walk.h"

#include <string.h>

#define SPECIALIZED static inline __attribute__((always_inline))

// No rank or root is -1, and no sum of f64 has those bits unless a weight does. An i64 rank of -1
// is merely worked out again.
SPECIALIZED bool is_known(sf_jump_task task, const void *results, int32_t node) {
    int64_t bits;
    if (!sf_jump_has_weights(task))
        return ((const int32_t *)results)[node] != -1;
    memcpy(&bits, (const int64_t *)results + node, sizeof bits);
    return bits != -1;
}

#define UNWIND(type, root_result, weight)                                                          \
    do {                                                                                           \
        __typeof__(type) *own = results;                                                           \
        type result = is_root ? own[node] = (root_result) : own[node];                             \
        while (depth > 0) {                                                                        \
            node = path[--depth];                                                                  \
            own[node] = result += (weight);                                                        \
        }                                                                                          \
    } while (0)

SPECIALIZED void walk(sf_jump_task task, const int32_t *restrict next, const void *restrict weights,
                      int32_t count, void *restrict results, int32_t *restrict path) {
    memset(results, -1, (size_t)count * sf_type_bytes(sf_jump_result_type(task)));
    for (int32_t start = 0; start < count; start++) {
        if (is_known(task, results, start))
            continue;
        int32_t node = start;
        size_t depth = 0;
        bool is_root;
        do {
            int32_t link = next[node];
            is_root = link < 0 || link == node;
            if (is_root)
                break;
            path[depth++] = node;
            node = link;
        } while (!is_known(task, results, node));
        if (task == SF_F64_WEIGHTED_RANKS)
            UNWIND(double, 0, ((const double *)weights)[node]);
        else if (task == SF_I64_WEIGHTED_RANKS)
            UNWIND(int64_t, 0, ((const int64_t *)weights)[node]);
        else
            UNWIND(int32_t, task == SF_ROOTS ? node : 0, task == SF_RANKS);
    }
}

#define CLIMB(type, weight)                                                                        \
    do {                                                                                           \
        __typeof__(type) *own = results;                                                           \
        for (int32_t node = 0; node < count; node++)                                               \
            own[node] = (weight);                                                                  \
        for (int32_t start = 0; start < count; start++)                                            \
            for (int32_t node = start, link; children[node]-- == 0; node = link) {                 \
                if ((link = next[node]) < 0 || link == node)                                       \
                    break;                                                                         \
                own[link] += own[node];                                                            \
            }                                                                                      \
    } while (0)

static void climb(sf_type type, const int32_t *restrict next, const void *restrict weights,
                  int32_t count, void *restrict results, int32_t *restrict children) {
    memset(children, 0, (size_t)count * sizeof *children);
    for (int32_t node = 0; node < count; node++)
        if (next[node] >= 0 && next[node] != node)
            children[next[node]]++;
    if (type == SF_F64)
        CLIMB(double, ((const double *)weights)[node]);
    else if (type == SF_I64)
        CLIMB(int64_t, ((const int64_t *)weights)[node]);
    else
        CLIMB(int32_t, 1);
}

void walk_forest(sf_jump_task task, const int32_t *next, const void *weights, int32_t count,
                 void *results, int32_t *path) {
    if (sf_jump_sums_subtrees(task))
        climb(sf_jump_result_type(task), next, weights, count, results, path);
    else if (task == SF_RANKS)
        walk(SF_RANKS, next, weights, count, results, path);
    else if (task == SF_ROOTS)
        walk(SF_ROOTS, next, weights, count, results, path);
    else if (task == SF_I64_WEIGHTED_RANKS)
        walk(SF_I64_WEIGHTED_RANKS, next, weights, count, results, path);
    else
        walk(SF_F64_WEIGHTED_RANKS, next, weights, count, results, path);
}

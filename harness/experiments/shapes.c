// A shape is a tree over positions, with every parent at a lower position, and an order that gives
// each position its node. A list's tail is at position 0.
#include "harness/experiments/shapes.h"

#include "kernels/runtime/files.h"
#include "kernels/runtime/team.h"
#include "sync/operator.h"

#include <string.h>

enum { STRIDE = 1024, BLOCK = 256, BRANCHES = 4, TASK_NODES = 1 << 16 };

typedef struct {
    const shape *form;
    uint32_t count;
    uint64_t keys[4];
    int32_t *next;
    int32_t *ranks;
} recipe;

typedef struct {
    uint32_t parent; // unless the depth is 0
    uint32_t depth;
} lineage;

struct shape {
    const char *name;
    uint32_t (*node_at)(const recipe *input, uint32_t position);
    lineage (*lineage_of)(const recipe *input, uint32_t position);
};

// A seeded permutation of 0 to count - 1: one of the next power of two, repeated until it lands
// inside.
static uint32_t permuted(const recipe *input, uint64_t value, uint32_t count) {
    unsigned bits = count > 1 ? 32 - (unsigned)__builtin_clz(count - 1) : 0;
    uint64_t mask = (UINT64_C(1) << bits) - 1;
    do {
        for (size_t round = 0; round < SF_COUNT(input->keys); round++) {
            value = (value * UINT64_C(0x9e3779b97f4a7c15) + input->keys[round]) & mask;
            value ^= value >> (bits / 2 + 1);
        }
    } while (value >= count);
    return (uint32_t)value;
}

static uint32_t random_order(const recipe *input, uint32_t position) {
    return permuted(input, position, input->count);
}

static uint32_t sequential_order(const recipe *input, uint32_t position) {
    return input->count - 1 - position;
}

static uint32_t reversed_order(const recipe *input, uint32_t position) {
    (void)input;
    return position;
}

// 0, 1024, 2048... and then 1, 1025...: evenly spaced splitters all come at the start.
static uint32_t strided_order(const recipe *input, uint32_t position) {
    uint32_t step = sequential_order(input, position);
    uint32_t rows = input->count / STRIDE;
    uint32_t in_longer_columns = input->count % STRIDE * (rows + 1);
    if (step < in_longer_columns)
        return step % (rows + 1) * STRIDE + step / (rows + 1);
    step -= in_longer_columns;
    return step % rows * STRIDE + step / rows + input->count % STRIDE;
}

// Sequential within blocks, which follow each other at random.
static uint32_t blocked_order(const recipe *input, uint32_t position) {
    uint32_t step = sequential_order(input, position);
    uint32_t blocks = input->count / BLOCK;
    return step / BLOCK < blocks ? permuted(input, step / BLOCK, blocks) * BLOCK + step % BLOCK
                                 : step;
}

static lineage in_list(const recipe *input, uint32_t position) {
    (void)input;
    return (lineage){position - 1, position};
}

// Levels of four nodes, each of which picks any of the level above.
static lineage in_deep_forest(const recipe *input, uint32_t position) {
    uint32_t level = position / BRANCHES;
    uint32_t pick =
        (uint32_t)((position ^ input->keys[0]) * UINT64_C(0x9e3779b97f4a7c15) >> 40) % BRANCHES;
    return (lineage){(level - 1) * BRANCHES + pick, level};
}

// Four complete trees with four children per node.
static lineage in_bushy_forest(const recipe *input, uint32_t position) {
    (void)input;
    uint32_t depth = 0;
    for (uint32_t above = position; above >= BRANCHES; above = above / BRANCHES - 1)
        depth++;
    return (lineage){position / BRANCHES - 1, depth};
}

static lineage in_star(const recipe *input, uint32_t position) {
    (void)input;
    return (lineage){0, position > 0};
}

static const shape shapes[] = {
    {"random", random_order, in_list},        {"sequential", sequential_order, in_list},
    {"reversed", reversed_order, in_list},    {"strided", strided_order, in_list},
    {"blocked", blocked_order, in_list},      {"deep", random_order, in_deep_forest},
    {"bushy", random_order, in_bushy_forest}, {"star", random_order, in_star},
};

const shape *shape_at(size_t position) {
    return position < SF_COUNT(shapes) ? &shapes[position] : NULL;
}

const shape *shape_find(const char *name) {
    for (size_t i = 0; i < SF_COUNT(shapes); i++)
        if (strcmp(shapes[i].name, name) == 0)
            return &shapes[i];
    return NULL;
}

const char *shape_name(const shape *form) { return form->name; }

bool shape_is_list(const shape *form) { return form->lineage_of == in_list; }

static void generate_task(void *context, uint64_t task) {
    const recipe *input = context;
    uint64_t end = (task + 1) * TASK_NODES < input->count ? (task + 1) * TASK_NODES : input->count;
    for (uint32_t position = (uint32_t)(task * TASK_NODES); position < end; position++) {
        lineage origin = input->form->lineage_of(input, position);
        uint32_t node = input->form->node_at(input, position);
        input->next[node] = origin.depth ? (int32_t)input->form->node_at(input, origin.parent) : -1;
        input->ranks[node] = (int32_t)origin.depth;
    }
}

uint32_t shape_generate(const shape *form, uint32_t count, uint64_t seed, int32_t *next,
                        int32_t *ranks) {
    recipe input = {form, count, .next = next, .ranks = ranks};
    for (size_t i = 0; i < SF_COUNT(input.keys); i++)
        input.keys[i] = (seed = sf_hash(SF_HASH_START, &seed, sizeof seed)) >> 16;
    sf_team_run(generate_task, &input, sf_divide_up(count, TASK_NODES), 2 * sizeof *next * count);
    return count ? form->node_at(&input, count - 1) : 0;
}

// A shape is a tree over positions, with every parent at a lower position, and an order that gives
// each position its node. A list's tail is at position 0.
#include "harness/experiments/shapes.h"

#include "harness/base/support.h"
#include "kernels/runtime/files.h"
#include "kernels/runtime/team.h"
#include "pointer_jump/reference.h"

#include <math.h>
#include <string.h>

enum {
    FORK_SPACING = 1000,
    SHORT_LIST = 100,
    STRIDE = 1024,
    BLOCK = 256,
    BRANCHES = 4,
    TASK_NODES = 1 << 16
};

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
    // In place of those two, for a shape whose ranks have no formula.
    void (*link_all)(const recipe *input);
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

// One node in a thousand is a leaf beside the list.
static lineage in_forked_list(const recipe *input, uint32_t position) {
    (void)input;
    return (lineage){position - 1 - (position % FORK_SPACING == 0),
                     position - position / FORK_SPACING};
}

static lineage in_short_lists(const recipe *input, uint32_t position) {
    (void)input;
    return (lineage){position - 1, position % SHORT_LIST};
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

static uint32_t draw_below(const recipe *input, uint64_t draw, uint64_t limit) {
    for (size_t round = 0; round < 2; round++) {
        draw = (draw ^ input->keys[round]) * UINT64_C(0x9e3779b97f4a7c15);
        draw ^= draw >> 32;
    }
    return (uint32_t)(draw % limit);
}

// Each node picks any earlier one.
static void link_random_tree(const recipe *input) {
    for (uint32_t position = 0; position < input->count; position++)
        input->next[random_order(input, position)] =
            position ? (int32_t)random_order(input, draw_below(input, position, position)) : -1;
}

// A square grid in row order, around a lake. Each cell drains to any of its eight neighbours that
// is nearer to the lake, so water flows in all directions. The last row may be short.
static void link_river(const recipe *input) {
    int64_t width = (int64_t)ceil(sqrt(input->count));
    int64_t lake_row = input->count / width / 3, lake_column = width * 2 / 5;
    for (int64_t cell = 0; cell < input->count; cell++) {
        int64_t row = cell / width, column = cell % width;
        int64_t south = row - lake_row, east = column - lake_column;
        int32_t lower[8];
        uint32_t choices = 0;
        for (int64_t down = -1; down <= 1; down++)
            for (int64_t right = -1; right <= 1; right++)
                if (down * (2 * south + down) + right * (2 * east + right) < 0 && row + down >= 0 &&
                    column + right >= 0 && column + right < width &&
                    cell + down * width + right < input->count)
                    lower[choices++] = (int32_t)(cell + down * width + right);
        input->next[cell] = choices ? lower[draw_below(input, (uint64_t)cell, choices)] : -1;
    }
}

static int32_t find_root(const int32_t *next, int32_t node) {
    while (next[node] >= 0)
        node = next[node];
    return node;
}

// As many unions by size as there are nodes, of random pairs. A root holds minus its tree's size.
static void link_union_find(const recipe *input) {
    int32_t *next = input->next;
    memset(next, -1, input->count * sizeof *next);
    for (uint64_t pair = 0; pair < input->count; pair++) {
        int32_t one = find_root(next, (int32_t)draw_below(input, 2 * pair, input->count));
        int32_t other = find_root(next, (int32_t)draw_below(input, 2 * pair + 1, input->count));
        int32_t larger = next[one] < next[other] ? one : other;
        if (one != other) {
            next[larger] = next[one] + next[other];
            next[larger == one ? other : one] = larger;
        }
    }
    for (uint32_t node = 0; node < input->count; node++)
        next[node] = next[node] < 0 ? -1 : next[node];
}

static const shape shapes[] = {
    {"random", random_order, in_list, NULL},
    {"sequential", sequential_order, in_list, NULL},
    {"reversed", reversed_order, in_list, NULL},
    {"strided", strided_order, in_list, NULL},
    {"blocked", blocked_order, in_list, NULL},
    {"deep", random_order, in_deep_forest, NULL},
    {"bushy", random_order, in_bushy_forest, NULL},
    {"star", random_order, in_star, NULL},
    {"forked", random_order, in_forked_list, NULL},
    {"short-lists", random_order, in_short_lists, NULL},
    {"river", .link_all = link_river},
    {"random-tree", .link_all = link_random_tree},
    {"union-find", .link_all = link_union_find},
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

static void draw_keys(recipe *input, uint64_t seed) {
    for (size_t i = 0; i < SF_COUNT(input->keys); i++)
        input->keys[i] = (seed = sf_hash(SF_HASH_START, &seed, sizeof seed)) >> 16;
}

uint32_t shape_generate(const shape *form, uint32_t count, uint64_t seed, int32_t *next,
                        int32_t *ranks) {
    recipe input = {form, count, .next = next, .ranks = ranks};
    draw_keys(&input, seed);
    if (form->link_all && count) {
        form->link_all(&input);
        if (sf_jump_reference(SF_RANKS, next, NULL, count, ranks) == SF_NO_MEMORY)
            end_for_lack_of_memory();
        return 0;
    }
    sf_team_run(generate_task, &input, sf_divide_up(count, TASK_NODES), 2 * sizeof *next * count);
    return count ? form->node_at(&input, count - 1) : 0;
}

void shape_weigh(sf_type type, uint32_t count, uint64_t seed, void *weights) {
    recipe input = {0};
    draw_keys(&input, ~seed);
    for (uint32_t node = 0; node < count; node++) {
        uint32_t weight = draw_below(&input, node, 1 << 20);
        if (type == SF_F64)
            ((double *)weights)[node] = weight / 1024.0;
        else
            ((int64_t *)weights)[node] = weight;
    }
}

// What the steps of pointer jumping and the host code that launches them agree on.
//
// Every task is result[i] = value[i] + result[link[i]], down to a node whose link is END.
#define END 0xffffffffu
#define CLAIMED 0x80000000u // these two flag a word that holds no result yet
#define LINKED 0x40000000u
#define TO_SPLITTER 0x40000000u // flags a link in `tags`, so that a walk need not work that out

enum {
    COUNT_STEPS,     // a root's value is 0, any other's 1
    FIND_ROOTS,      // a root's value is its index, any other's 0
    ADD_WEIGHTS,     // a root's value is 0, any other's its weight
    ADD_ALL_WEIGHTS, // for a list of sublists: a root keeps its weight, and only END marks one
};

// Counters only go up, and the host looks at how far a step has moved them.
enum {
    STRAYS, // links that are out of range
    JUMPS,
    COARSE_JUMPS,
    UNFINISHED,
    STUCK,
    UNFIT, // the input needs a more careful method
    TAILS,
    LINK_SUM,
    LINK_HASH,
    APPENDED,
    GRID_BARRIER, // and those after it that common/grid_barrier.cl uses
    UNFINISHED_AFTER_ROUND = GRID_BARRIER + 5, // one for each of Wyllie's rounds
    COUNTERS = UNFINISHED_AFTER_ROUND + 32,
};

enum { JUMPS_PER_COARSE = 64, TOUR_BLOCK = 8 };

// For jump/trunks.cl and jump/sweep.cl: the spacing of the splitters where links are near, and the
// room that a place in the stack and one in the queue take.
enum { NEAR_SPACING_BITS = 14, WORDS_PER_PLACE = 3 };

typedef struct {
    u32 count;
    u32 mode;
    u32 round;
    u32 spacing_bits; // one splitter in every 2^spacing_bits nodes
    u32 offset_bits;  // of a tag
    u32 head;         // of the only list; END if `heads` has them
    u32 walks;        // those from splitters and from heads
    u32 capacity;     // for sublists, or for the nodes of a way back
    u32 appended;     // the counter of that name, before this step
    u32 seed;         // of the splitters' places
    u32 counts_jumps; // of claims, whose threads end apart, which slows a GPU
    u32 outcome;      // its index in the caller's buffer
    u32 lookahead;    // of the gather probe
    u32 most_steps;   // of a walk
    u32 is_paired;    // a word has its weight beside it; the host says whether it may
    u32 is_fallback;  // so a step does nothing unless the input is UNFIT
} settings_t;

// Every step gets all of these. Those that it does not use may be anything.
#define JOB_BUFFERS(X)                                                                             \
    X(const u32, links)                                                                            \
    X(const value_t, weights)                                                                      \
    X(value_t, results)                                                                            \
    X(u32, counters)                                                                               \
    X(node_t, nodes)                                                                               \
    X(node_t, next_nodes)                                                                          \
    X(u32, order)                                                                                  \
    X(u32, cursors)                                                                                \
    X(unsigned char, removed_in)                                                                   \
    X(u32, tags)                                                                                   \
    X(u32, marks)                                                                                  \
    X(u32, heads)                                                                                  \
    X(u32, short_links)                                                                            \
    X(value_t, short_weights)                                                                      \
    X(value_t, short_results)

// One to one, so no two nodes have the same hash.
FUNCTION u32 node_hash(u32 bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

// Each block of nodes has its splitter at an irregular place. Evenly spaced ones would all come
// first in a strided order, and leave the rest of the list to one walk.
FUNCTION u32 splitter_of(u32 block, settings_t settings) {
    return block << settings.spacing_bits |
           node_hash(block ^ settings.seed) >> (32 - settings.spacing_bits);
}

FUNCTION bool is_splitter(u32 node, settings_t settings) {
    u32 block = node >> settings.spacing_bits;
    return (node == splitter_of(block, settings)) &
           (block < settings.count >> settings.spacing_bits);
}

// For jump/euler.cl: enough blocks for that many sums and one more, and to fill larger blocks.
FUNCTION u32 blocks_in(u32 length) { return (length / (TOUR_BLOCK * TOUR_BLOCK) + 1) * TOUR_BLOCK; }

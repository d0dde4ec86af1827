// A schedule is the host's half of a grid stage: which launches it takes, on which buffers.
#pragma once

#include "sync/variant.h"

// The slowest shrinking, by 2 per pass, takes 32.
enum { SF_MAX_PASSES = 40, SF_SCRATCH_BUFFERS = 2 };

enum { SF_CLUSTER_SIZE = 8 }; // the most that every GPU with clusters takes
enum { SF_COUNTER_WORDS = 8 };

// What a kernel is given.
typedef enum {
    SF_PASS_NOTHING,
    SF_PASS_INPUTS, // the five INPUT_PARAMETERS
    SF_PASS_COUNT,
    SF_PASS_SHARES,
    SF_PASS_SCRATCH_0,
    SF_PASS_SCRATCH_1,
    SF_PASS_RESULTS,
    SF_PASS_COUNTERS, // zero before each run, and left so by the kernel
} sf_pass_argument;

typedef struct {
    const char *kernel_name;
    uint64_t count;
    uint64_t shares; // into which the inputs are divided
    uint64_t groups; // as many, unless a group takes several
    sf_pass_argument arguments[6];
    bool cooperative;
    unsigned cluster_size;
} sf_scheduled_launch;

typedef struct {
    sf_scheduled_launch launches[SF_MAX_PASSES];
    unsigned launch_count;
    uint64_t groups;                            // of the pass that reads the elements
    uint64_t scratch_slots[SF_SCRATCH_BUFFERS]; // in accumulators
    uint64_t result_slots;                      // the host combines them if there are several
    bool needs_counters;
    uint64_t most_items; // that any one thread takes
    uint64_t depth;      // the longest chain of `combine` in all of it
} sf_layout;

// What decides the size of a grid.
typedef struct {
    const sf_variant *variant;
    size_t element_bytes;
    uint64_t resident_groups;
} sf_grid_rule;

struct sf_schedule {
    const char *main_kernel;
    void (*lay_out)(const sf_grid_rule *rule, uint64_t count, sf_layout *layout);
    bool repeats_passes;
    bool has_one_group; // so a thread's items grow without limit
    bool waits;         // for other groups. The slot after the results says whether a wait ran out.
    bool ends_on_host;  // which combines the last results
    bool delivers;      // so its main kernel can finish the result too
    bool replays;       // its launches from a recording
};

extern const sf_schedule sf_schedule_recursive, sf_schedule_two_pass, sf_schedule_graph,
    sf_schedule_host, sf_schedule_single, sf_schedule_atomic, sf_schedule_lock, sf_schedule_last,
    sf_schedule_spin, sf_schedule_cooperative, sf_schedule_cluster, sf_schedule_crowded;

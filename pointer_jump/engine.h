// Builds plans from the steps in kernels/templates/jump: kernels on a device, and compiled as C on
// the host. So each algorithm is written once. Where a method has to see the counters to go on, it
// runs the plan so far, and builds the next.
#pragma once

#include "kernels/templates/prelude/host.h"
#include "pointer_jump/jump.h"
#include "sync/executor.h"

#include "kernels/templates/jump/shared.cl"

#define SF_AS_PLACE(type, name) SF_AT_##name,
typedef enum { JOB_BUFFERS(SF_AS_PLACE) SF_PLACES } sf_jump_place;

// One problem: the caller's at level 0, and the list of its sublists one level further down.
typedef struct {
    const sf_buffer *at[SF_PLACES];
    settings_t settings;
    unsigned level;
} sf_job;

// A step's name, and the template that has it. The host runs those of the first list.
#define SF_PORTABLE_STEPS(X)                                                                       \
    X(load_nodes, "jump/nodes.cl")                                                                 \
    X(store_results, "jump/nodes.cl")                                                              \
    X(find_overflow, "jump/nodes.cl")                                                              \
    X(jump_once, "jump/wyllie.cl")                                                                 \
    X(jump_in_place, "jump/async.cl")                                                              \
    X(activate, "jump/mate.cl")                                                                    \
    X(drop_out, "jump/mate.cl")                                                                    \
    X(jump_past, "jump/mate.cl")                                                                   \
    X(come_back, "jump/mate.cl")                                                                   \
    X(survey, "jump/heads.cl")                                                                     \
    X(mark_targets, "jump/heads.cl")                                                               \
    X(collect_heads, "jump/heads.cl")                                                              \
    X(walk_sublists, "jump/sublists.cl")                                                           \
    X(spread_ranks, "jump/sublists.cl")                                                            \
    X(pack_links, "jump/claims.cl")                                                                \
    X(claim_nodes, "jump/claims.cl")                                                               \
    X(follow_to_claims, "jump/claims.cl")                                                          \
    X(hash_links, "jump/splitters.cl")                                                             \
    X(link_splitters, "jump/splitters.cl")                                                         \
    X(follow_to_splitters, "jump/splitters.cl")                                                    \
    X(pack_nodes, "jump/words.cl")                                                                 \
    X(unpair_nodes, "jump/words.cl")                                                               \
    X(plant_splitters, "jump/trunks.cl")                                                           \
    X(walk_trunks, "jump/trunks.cl")                                                               \
    X(settle_claims, "jump/trunks.cl")                                                             \
    X(sweep_nodes, "jump/sweep.cl")                                                                \
    X(jump_unless_done, "jump/unwatched.cl")                                                       \
    X(report_outcome, "jump/unwatched.cl")                                                         \
    X(open_tour, "jump/euler.cl")                                                                  \
    X(link_tour, "jump/euler.cl")                                                                  \
    X(lay_out_weights, "jump/euler.cl")                                                            \
    X(add_blocks, "jump/euler.cl")                                                                 \
    X(measure_subtrees, "jump/euler.cl")                                                           \
    X(count_children, "jump/children.cl")                                                          \
    X(climb, "jump/counters.cl")                                                                   \
    X(find_waiting, "jump/counters.cl")                                                            \
    X(copy_parents, "jump/rake.cl")                                                                \
    X(choose_leavers, "jump/rake.cl")                                                              \
    X(rake_and_compress, "jump/rake.cl")                                                           \
    X(expand, "jump/rake.cl")                                                                      \
    X(gather, "jump/gather.cl")
#define SF_DEVICE_STEPS(X)                                                                         \
    X(jump_to_the_end, "jump/grid.cl")                                                             \
    X(jump_in_tiles, "jump/tile.cl") X(jump_unpaired, "hazard/unpaired-jump.cl")

#define SF_AS_STEP(name, template) SF_STEP_##name,
typedef enum { SF_PORTABLE_STEPS(SF_AS_STEP) SF_DEVICE_STEPS(SF_AS_STEP) SF_STEPS } sf_step;

typedef uint64_t sf_steps;
#define SF_WITH(step) ((sf_steps)1 << SF_STEP_##step)

enum { SF_MAX_LEVELS = 16 };

typedef struct {
    sf_device_plan plan;
    const sf_device_info *info;
    sf_type type;
    u32 seed;           // which no input can know
    bool is_in_a_hurry; // so it counts jumps only where that is cheap
    uint64_t capacity;  // if not 0, a smaller job needs no buffer that this one does not
    const sf_kernel *kernels[SF_TYPE_COUNT][SF_STEPS];
    sf_plan_buffer *scratch[SF_MAX_LEVELS]; // for each place, at the levels that were reached
    sf_plan_buffer counters;
    u32 seen[COUNTERS];
    u32 moved[COUNTERS]; // by the steps between the last two reads
    sf_jump_facts facts;
} sf_engine;

// Close it even if this fails.
sf_status sf_engine_open(sf_engine *engine, sf_device *device, sf_type type);
void sf_engine_close(sf_engine *engine);

// Points the job's place at a buffer of at least this size, which the engine keeps for later runs.
sf_status sf_engine_provide(sf_engine *engine, sf_job *job, sf_jump_place place, uint64_t bytes);

// How many threads share the job's nodes in a step.
uint64_t sf_engine_threads(const sf_engine *engine, const sf_job *job);

// The same for a step of walks on a CPU. A thread's last walks overlap with few others, so there is
// only one thread per core.
uint64_t sf_engine_cores(const sf_engine *engine, const sf_job *job);

static inline uint64_t sf_node_bytes(const sf_engine *engine) {
    return 2 * sf_type_bytes(engine->type);
}

// Adds a step to the plan. `extras` gives the fields of its pass other than the launch, or is NULL.
sf_status sf_engine_add(sf_engine *engine, sf_step step, const sf_job *job, const sf_pass *extras);

// These run the plan and clear it. The first does not wait, the second reads the counters, and the
// third only waits.
sf_status sf_engine_enqueue(sf_engine *engine);
sf_status sf_engine_count(sf_engine *engine);
sf_status sf_engine_finish(sf_engine *engine);

// Adds a step, and counts.
sf_status sf_engine_run(sf_engine *engine, sf_step step, const sf_job *job);

// The templates of the steps whose bits are set, and the common steps.
sf_status sf_engine_source(const sf_device_info *device, sf_type type, sf_steps steps,
                           char **source);

// Defined in per_type/, by step.
extern const sf_kernel sf_host_steps_i32[], sf_host_steps_i64[], sf_host_steps_f64[];

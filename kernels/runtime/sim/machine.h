// The state of the simulated GPU, and the parts that work on it:
//
//   grid.c      starts blocks, and chooses which thread runs
//   meetings.c  barriers, and the calls that a warp makes together
//   memory.c    what an address belongs to
//   accesses.c  reads, writes and atomics, and whether two of them race
//   order.c     which accesses happen before which
//   counts.c    what an instruction of a warp costs
//   findings.c  what went wrong, in words
//   events.c    what happened, for an observer
//
// Only one thread runs at a time, so a single clock, `now`, can date everything. It moves on at
// each synchronization, and an access is covered by one if it has an earlier time.
#pragma once

#include "kernels/runtime/sim/fiber.h"
#include "kernels/runtime/sim/module.h"

enum {
    SIM_BLOCK_BITS = 10,
    SIM_MOST_THREADS = 1 << SIM_BLOCK_BITS,
    SIM_MOST_BLOCKS = 1 << 22,
    SIM_RECENT = 4,
    SIM_LOOK = 1000 // what an atomic or volatile read adds to idleness; a plain one adds 1
};
typedef enum { SIM_DEVICE_SCOPE, SIM_BLOCK_SCOPE, SIM_SCOPES } sim_scope;

enum {
    SIM_WRITES = 1,
    SIM_IS_VOLATILE = 2,
    SIM_IS_ATOMIC = 4,
    SIM_IN_BLOCK = 8,
    SIM_SWAPS = 16, // a compare-and-swap
    SIM_FLAG_BITS = 5
};

// Somebody's access, or wait.
typedef struct {
    uint32_t thread; // the block's number, and below that the thread's
    uint32_t time;
    uint32_t site; // in the module, above the flags
} sim_act;

// The releases that a thread has acquired. Those on one word form a chain, and this holds how far
// it knows each chain, in the order of their numbers. It never changes, and lasts for the launch.
typedef struct {
    uint32_t count;
    struct sim_link {
        uint32_t chain, position;
    } links[];
} sim_knowledge;

// What a thread's fence covers. A release publishes it.
typedef struct {
    uint32_t time; // of the thread's own accesses; 0 if it has passed no fence
    uint32_t block_time, warp_time;
    const uint32_t *lane_times; // for each lane of its warp, if they differ; else NULL
    const sim_knowledge *known;
} sim_cover;

typedef struct {
    uint32_t number, position;
    uint32_t block; // to which a chain of that scope is confined
    const sim_knowledge *known;
} sim_chain;

// What is remembered of a granule of memory. Two readers do for any number, if they are the two
// that lie farthest apart.
typedef struct {
    sim_act write, reads[2];
} sim_shadow;

typedef struct {
    sim_act writes[2];
    sim_act observers[2]; // the latest update, and the latest load since; each has seen all writes
    uint32_t depth;
    sim_chain chains[SIM_SCOPES];
} sim_atomic_shadow;

typedef struct sim_block sim_block;

// A buffer, or a variable of the module or of a block.
typedef struct sim_region {
    char *start;
    uint64_t bytes, room;
    const sf_sim_variable *variable; // NULL for a buffer
    sim_block *owner;                // of shared memory
    unsigned shift;                  // a granule is a word until a smaller part is accessed
    unsigned char *is_written;
    sim_shadow *shadows;
    sim_atomic_shadow *atomics; // one for each word, once there has been an atomic
    struct sim_region *next;
} sim_region;

typedef struct {
    uint32_t present, running, at_barrier, at_call, exited; // lanes
    uint32_t synced;                                        // when all of it last met
    bool has_diverged;                                      // since it last synchronized
    uint32_t next_lane;
    uint32_t seen[SF_SIM_WARP][SF_SIM_WARP]; // when one lane last heard from another
} sim_warp;

typedef struct {
    sf_fiber fiber;
    sim_block *block;
    sim_warp *warp;
    uint32_t index;
    syncfold_call_record call; // the latest
    bool is_called;            // and has yet to be carried out, in lock-step
    uint64_t answer;
    uint32_t depth;
    uint32_t lanes_time; // of its latest call with a part of its warp
    const sim_knowledge *known, *awaiting_fence[SIM_SCOPES];
    sim_cover fenced[SIM_SCOPES];
    struct sim_look {
        uint64_t address, value;
    } recent[SIM_RECENT]; // what it has read, to tell a spin
    unsigned reads;
    // In a user's kernel, a write that races with another counts only if it changes the value.
    struct {
        sim_act act, earlier; // the first has a time of 0 if there is no such write
        const struct sim_region *region;
        const char *address;
        uint64_t before, bytes;
        bool may_be_copy;
    } overwrite;
    const char *open_address;
    size_t first_open_event, open_events; // its write, whose value is not there yet
    bool may_copy;                        // it has since read as much, and had yet to write
} sim_thread;

struct sim_block {
    uint32_t number;
    uint32_t alive; // threads; 0 if the place is vacant
    uint32_t running_warps;
    uint32_t started, synced, cluster_synced;
    uint32_t waiting; // threads, at a barrier
    bool has_met;     // at any barrier so far
    sim_act left;     // a thread that has exited since; its time is 0 if there is none
    sim_act visitor;  // the latest access from another block of its cluster
    uint32_t next_warp;
    char *shared;
    const sim_knowledge *known;
    // The fences of its threads that a barrier has passed on to all of them.
    sim_cover pooled;
    uint32_t *pooled_times; // for each thread
    sim_warp warps[SIM_MOST_THREADS / SF_SIM_WARP];
    sim_thread threads[SIM_MOST_THREADS];
};

// What is kept of each block of a launch.
typedef struct {
    struct sim_release *releases; // the latest first
    uint32_t atomic_time, fence_time[SIM_SCOPES];
} sim_history;

typedef struct {
    sf_sim_settings settings;
    sf_sim_report report;
    sim_region *regions, *latest_region;
    sim_block *blocks[SF_SIM_RESIDENT_BLOCKS];
    uint64_t random;
    uint32_t now, chains;

    // The shared memory of all blocks, as the latest module lays it out.
    const sf_sim_module *laid_out;
    char *shared;
    size_t shared_bytes;
    sim_region *shared_regions; // for each block, a row of slots

    // The launch.
    const sf_sim_module *module;
    const sf_launch *launch;
    const syncfold_kernel *kernel;
    void **arguments;
    uint32_t block_size, block_count, cluster_size;
    uint32_t launched; // its time
    uint32_t blocks_started;
    uint32_t depth;
    sim_history *histories;
    struct sim_allocation *allocations;
    size_t allocated_bytes;
    sf_fiber scheduler;
    sim_thread *thread;
    uint64_t idleness;   // polls since anything happened
    bool has_progressed; // a lane has, in the warp's latest instruction
    bool gives_way;      // the thread would like another block to run
    sf_status status;    // anything but SF_OK ends it
    bool is_rehearsal;   // whose findings go into no report

    struct sim_noted {
        sf_sim_finding finding;
        uint32_t sites[2];
    } noted[SF_SIM_MOST_FINDINGS + 1];
    size_t noted_count;
    sf_sim_event *events;
    size_t event_count, event_room;
} sim_machine;

static inline char *sim_address(uint64_t operand) {
    return (char *)(uintptr_t)operand; // NOLINT(performance-no-int-to-ptr)
}

static inline uint32_t sim_lane(const sim_thread *thread) { return thread->index % SF_SIM_WARP; }
static inline sim_thread *sim_first_lane(sim_thread *thread) { return thread - sim_lane(thread); }
static inline uint32_t sim_block_of(sim_act act) { return act.thread >> SIM_BLOCK_BITS; }
static inline uint32_t sim_index_of(sim_act act) { return act.thread % SIM_MOST_THREADS; }
static inline uint32_t sim_later(uint32_t one, uint32_t other) { return one > other ? one : other; }

#define SIM_EACH_LANE(lane, mask)                                                                  \
    for (uint32_t lane##_left = (mask), lane;                                                      \
         lane##_left && ((lane) = __builtin_ctz(lane##_left), 1); lane##_left &= lane##_left - 1)

// Of the thread's latest call.
static inline sim_act sim_act_of(const sim_machine *machine, const sim_thread *thread,
                                 unsigned flags) {
    uint32_t site = thread->call.site ? (uint32_t)(thread->call.site - machine->module->start) : 0;
    return (sim_act){thread->block->number << SIM_BLOCK_BITS | thread->index, machine->now,
                     site << SIM_FLAG_BITS | flags};
}

// grid.c
sf_status sim_run_grid(sim_machine *machine);
void sim_release_blocks(sim_machine *machine);
// The running thread lets others run. Unless it is still marked as running, it sleeps until woken.
void sim_yield(sim_machine *machine);
void sim_wake(sim_block *block, sim_warp *warp, uint32_t lanes);
// Ends the launch. On a thread's fiber it does not return.
void sim_stop(sim_machine *machine, sf_status status);
// Zeros that last for the launch. Without room it stops the launch, and gives NULL.
void *sim_allocate(sim_machine *machine, size_t bytes);

// meetings.c
uint64_t sim_meet(sim_machine *machine, sim_thread *thread);
void sim_leave(sim_machine *machine, sim_thread *thread);
// For a warp that has nobody left to run, or only lanes that spin.
void sim_answer_active_mask(sim_block *block, sim_warp *warp);
// Notes why no thread can run.
void sim_explain_standstill(sim_machine *machine);

// memory.c. Each is NULL if there is no such region, or no memory for one.
sim_region *sim_add_region(sim_machine *machine, char *start, uint64_t bytes,
                           const sf_sim_variable *variable);
void sim_remove_region(sim_machine *machine, const char *start);
// The one that the address lies in or near.
sim_region *sim_region_near(sim_machine *machine, const char *address);
bool sim_split_granules(sim_region *region);
void sim_mark_written(sim_region *region, uint64_t offset, uint64_t bytes, bool is_written);
sf_status sim_lay_out_shared(sim_machine *machine);
void sim_clear_shared(sim_machine *machine, size_t place);
void sim_release_shared(sim_machine *machine);
// A buffer has this much room on either side that belongs to nothing.
enum { SIM_MARGIN_BYTES = 1 << 20, SIM_POISON_BYTE = 0xff };

// accesses.c
void sim_access(sim_machine *machine, sim_thread *thread);
// Before the thread's next call, or with NULL at its end.
void sim_judge_overwrite(sim_machine *machine, sim_thread *thread,
                         const syncfold_call_record *next);
uint64_t sim_atomic(sim_machine *machine, sim_thread *thread);
// Of two numbers, as the flags in `how` describe them.
uint64_t sim_combine(unsigned how, uint64_t left, uint64_t right);

// order.c
uint32_t sim_tick(sim_machine *machine);
bool sim_is_ordered_nearby(const sim_thread *thread, sim_act earlier);
bool sim_is_ordered(const sim_machine *machine, const sim_thread *thread, sim_act earlier);
void sim_order_lanes(sim_machine *machine, sim_thread *first_lane, uint32_t lanes);
void sim_order_block(sim_machine *machine, sim_block *block);
void sim_order_blocks(sim_machine *machine, sim_block *const *blocks, size_t count);
void sim_fence(sim_machine *machine, sim_thread *thread, sim_scope scope);
void sim_order_atomic(sim_machine *machine, sim_thread *thread, sim_atomic_shadow *word,
                      bool has_written);

// counts.c
void sim_count_instruction(sim_machine *machine, sim_thread *first_lane, uint32_t lanes);
void sim_end_stretch(sim_machine *machine, sim_warp *warp);

// findings.c. An act with a time of 0 is none.
typedef enum {
    SIM_RACE_IN_BLOCK,
    SIM_RACE_ACROSS_BLOCKS,
    SIM_RACE_IN_WARP,
    SIM_NO_RELEASE,
    SIM_NO_ACQUIRE,
    SIM_NARROW_FENCE,
    SIM_NARROW_ATOMIC,
    SIM_GUESS,
    SIM_NOT_IN_OWN_MASK,
    SIM_MASKS_DIFFER,
    SIM_IDLE_SOURCE,
    SIM_DIVERGENT_BARRIER,
    SIM_ENDLESS_SPIN,
    SIM_NOT_RESIDENT,
    SIM_STANDSTILL,
    SIM_OUTSIDE_BUFFER,
    SIM_OUTSIDE_ARRAY,
    SIM_MISALIGNED,
    SIM_BLOCK_IS_GONE,
    SIM_TRAPPED,
    SIM_NO_RETURN,
    SIM_UNWRITTEN,
} sim_fault;

void sim_note(sim_machine *machine, sim_fault fault, sim_act act, sim_act other, const char *format,
              ...) __attribute__((format(printf, 5, 6)));
// Whether these two have had their finding, so that its text need not be made again.
bool sim_is_noted(const sim_machine *machine, sim_act act, sim_act other);
// Gives them their lines, and adds them to the report. Returns the launch's status.
sf_status sim_report_findings(sim_machine *machine);

typedef struct {
    char text[96];
} sim_words;
const char *sim_parameter_names(const sim_machine *machine); // each ended by a semicolon
int sim_argument_of(const sim_machine *machine, const sim_region *region); // or -1
sim_words sim_name_thread(sim_act act);
sim_words sim_name_place(const sim_machine *machine, const sim_region *region, const char *address,
                         uint64_t bytes);

// events.c. They do nothing without an observer.
void sim_log(sim_machine *machine, const sim_thread *thread, sf_sim_event event);
void sim_log_access(sim_machine *machine, sim_thread *thread, const sim_region *region, int kind,
                    uint64_t bytes);
// Takes the value of the thread's latest write, which has happened by now.
void sim_complete_events(sim_machine *machine, sim_thread *thread);
void sim_tell_observer(const sim_machine *machine, const char *kernel);

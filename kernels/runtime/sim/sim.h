// The simulated GPU: the device `sim`, which runs CUDA text on the CPU. It reports findings and
// counts, and never a time. docs/simulator.md describes the model.
#pragma once

#include "kernels/runtime/plain_kernel.h"

enum { SF_SIM_WARP = 32, SF_SIM_BANKS = 32, SF_SIM_SECTOR_BYTES = 32, SF_SIM_RESIDENT_BLOCKS = 8 };

typedef enum {
    SF_SIM_RACE,
    SF_SIM_MISSING_FENCE, // or one that is too narrow
    SF_SIM_LOCK_STEP,     // a race within a warp
    SF_SIM_BAD_MASK,
    SF_SIM_DIVERGENT_BARRIER,
    SF_SIM_DEADLOCK,
    SF_SIM_BAD_ACCESS,
    SF_SIM_UNWRITTEN_READ,
} sf_sim_finding_kind;

typedef struct {
    char file[64]; // a template's path, or SF_PLAIN_FILE
    unsigned line; // 0 if there is no such place, or it is not known
    unsigned block, thread;
} sf_sim_place;

typedef struct {
    sf_sim_finding_kind kind;
    sf_sim_place places[2]; // where it came to light, and the other party if there is one
    char detail[256];       // what happened the first time, and to which threads
    const char *cure;
    // A shuffle gave a lane an undefined value, or a user's plain read raced with a
    // compare-and-swap. That is a fault only if the thread relies on the value, which shows in a
    // wrong result.
    bool may_be_harmless;
} sf_sim_finding;

enum { SF_SIM_MOST_FINDINGS = 32 };

// docs/simulator.md defines each.
#define SF_SIM_COUNTS(X)                                                                           \
    X(launches)                                                                                    \
    X(group_barriers)                                                                              \
    X(warp_syncs)                                                                                  \
    X(shuffles)                                                                                    \
    X(atomics) X(fences) X(global_sectors) X(bank_conflicts) X(divergent_warps) X(work) X(depth)
#define SF_SIM_COUNT_FIELD(name) uint64_t name;

// Sectors, conflicts and divergence are counted only in lock-step.
typedef struct {
    SF_SIM_COUNTS(SF_SIM_COUNT_FIELD)
} sf_sim_counts;

// What the lanes of a warp touch in one instruction.
typedef struct {
    uint64_t addresses[SF_SIM_WARP];
    uint32_t shared_lanes, global_lanes;
    uint64_t bytes; // of each lane
} sf_sim_warp_access;

// Adds its sectors and bank conflicts.
void sf_sim_count_access(const sf_sim_warp_access *access, sf_sim_counts *counts);

// Of all launches since the device was opened or the report was cleared. A finding after which a
// kernel cannot go on also fails its launch, with SF_DEVICE_ERROR.
typedef struct {
    sf_sim_finding findings[SF_SIM_MOST_FINDINGS]; // each pair of lines once
    size_t finding_count;
    sf_sim_counts counts;
} sf_sim_report;

// What one thread did, or for the three kinds of barrier, what its block or warp did.
typedef struct {
    enum {
        SF_SIM_EVENT_READ,
        SF_SIM_EVENT_WRITE,
        SF_SIM_EVENT_ATOMIC,
        SF_SIM_EVENT_SHUFFLE,
        SF_SIM_EVENT_VOTE, // or a reduction, which also reads all of its lanes
        SF_SIM_EVENT_FENCE,
        SF_SIM_EVENT_WARP_SYNC,
        SF_SIM_EVENT_BLOCK_BARRIER,
        SF_SIM_EVENT_GRID_BARRIER, // or a cluster's
    } kind;
    unsigned block, thread;
    uint32_t site;     // in the kernel's code; see sf_sim_locate
    unsigned source;   // the thread that a shuffle read
    bool is_divergent; // a block's barrier
    // Of an access. A buffer is known by its position among the launch's arguments, and any other
    // variable by its name, which is "" for dynamic shared memory.
    bool is_shared;
    unsigned owner;   // the block whose shared memory it is
    int argument;     // or -1
    const char *name; // or NULL
    uint64_t offset;  // in bytes
    // Afterwards, or what a shuffle returned. A longer access is several events.
    unsigned bytes;
    unsigned char value[16];
    uint64_t offered; // by this lane, to a shuffle or a vote
    uint64_t room;    // the size of the buffer or variable; only a listener gets it
} sf_sim_event;

typedef struct {
    const char *kernel;
    const char *parameters; // their names, each ended by a semicolon
    const sf_launch *launch;
    const sf_sim_event *events; // in the order in which they happened
    size_t count;
    const void *module;
} sf_sim_log;

// The file and the line of an event.
sf_sim_place sf_sim_locate(const sf_sim_log *log, const sf_sim_event *event);

// It is called at the end of each launch, when the report has that launch's findings.
typedef void sf_sim_observer(void *context, const sf_sim_log *log);
// It takes an observer's place, and hears of each event as it happens, without the values. Such a
// launch only shows what a kernel touches: it has no findings, and goes on after a near overrun.
typedef void sf_sim_listener(void *context, const sf_sim_event *event);

typedef struct {
    // Of the order in which blocks, warps and lanes run; it starts as 1. With 0 they take turns in
    // the order of their numbers. The sequence starts anew when the count of launches is zeroed.
    uint64_t seed;
    bool is_lock_step;         // a warp's lanes run each instruction together, as before Volta
    sf_sim_observer *observer; // may be NULL
    void *context;
    size_t most_events;        // of a launch; it fails with SF_INVALID beyond that
    sf_sim_listener *listener; // may be NULL
    bool has_one_resident;     // block, or cluster: each must end before the next one starts
} sf_sim_settings;

// NULL for any other device. The settings may be changed between launches, and the report zeroed.
sf_sim_settings *sf_sim_settings_of(sf_device *device);
sf_sim_report *sf_sim_report_of(sf_device *device);

// The finding to start with, among those that are a fault whatever the result; or NULL. The device
// may be of any kind, or NULL.
const sf_sim_finding *sf_sim_first_fault(sf_device *device);
// SF_INVALID, with "`subject` is unsafe" and that finding, if there is one. Otherwise `status`.
sf_status sf_sim_blame(sf_device *device, const char *subject, sf_status status);

// "race", "missing-fence", "lock-step", "bad-mask", "divergent-barrier", "deadlock", "bad-access"
// or "uninitialized-read".
const char *sf_sim_finding_name(sf_sim_finding_kind kind);

// Makes a line of its kind, lines and detail the latest error.
void sf_sim_set_error(const sf_sim_finding *finding);

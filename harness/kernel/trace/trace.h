// What a run did to memory, in steps. docs/trace.md defines the terms.
#pragma once

#include "harness/base/numbers.h"
#include "harness/data/values.h"
#include "reduce/sums.h"

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

enum { TRACE_MOST_ELEMENTS = 256, TRACE_NAME_BYTES = 64, TRACE_NO_LINK = -1 };
// Two groups of one warp, if a thread takes 16.
enum { TRACE_MOST_ELEMENTS_ON_SIM = 1024 };

// The arrays of what lanes offer to a shuffle, and to a vote. They have a slot for each thread.
#define TRACE_SHUFFLES "lanes"
#define TRACE_VOTES "operands"

typedef struct {
    const char *subject; // a variant's name, or a kernel file's path
    enum { TRACE_VARIANT, TRACE_KERNEL_FILE, TRACE_RANKING } kind;
    const sf_operator *op;
    const sf_sum_in_parts *parts; // whose accumulators replace those of `op`; may be NULL
    uint64_t size;
    uint64_t group_size;
    uint64_t warp_width;
    uint64_t banks;
    const char *type;    // as the user gave it; may be NULL
    const char *kernel;  // in the file; may be NULL
    const char *items;   // per work-item of that kernel; may be NULL
    const int32_t *next; // the list to rank
    bool on_sim;         // or else under Oclgrind
    bool is_scan;        // a variant of one
    bool has_vector_lanes;
    bool sums_by_jumping;
} trace_request;

typedef enum { SPACE_GLOBAL, SPACE_LOCAL, SPACE_PRIVATE, SPACE_REGISTER } trace_space;
typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } access_kind;
extern const char *const trace_space_names[4], *const access_kind_names[3];

// In a template, or in the user's file. The name is interned, and a line of 0 is unknown.
typedef struct {
    const char *file;
    unsigned line;
} trace_place;

// As one launch knows it.
typedef struct {
    char name[TRACE_NAME_BYTES];
    trace_space space;
    enum { HOLDS_ELEMENTS, HOLDS_ACCUMULATORS, HOLDS_INTEGERS, HOLDS_LINKS, HOLDS_NODES } holds;
    sf_type type; // of its elements, if it holds such
    unsigned launch;
    size_t buffer;
    size_t first_byte; // in the buffer
    size_t slot_bytes;
    size_t slots;  // up to the last that was used
    size_t copies; // one for each group, unless it is global
} trace_array;

// A lane writes its slot of registers to offer a value, and reads one to take it.
typedef struct trace_access {
    access_kind kind;
    size_t array;
    size_t slot;
    size_t offset; // in bytes, in the buffer
    size_t bytes;
    unsigned launch;
    unsigned group;
    unsigned owner;              // the group whose copy of the array it is
    unsigned work_item;          // in its group
    unsigned barriers;           // that the group has passed
    unsigned warp_syncs, fences; // that its warp and its thread have passed since
    bool follows_fence;
    short_text value; // of the whole slot, afterwards
    int64_t link;     // the slot that it points at, or TRACE_NO_LINK
    bool has_link;
    trace_place place;
    size_t time; // its place in the order of execution
    // The rest is derived.
    size_t order;    // likewise, but with each stretch in one piece
    unsigned thread; // the work-item, or the lane that it stands for
    unsigned level;  // the step, among those between two barriers
    unsigned turn;   // among the thread's accesses in the step
    size_t feeds;    // the order of the write that a read leads to; its own if there is none
    bool diverges;
    bool conflicts;
    bool is_early;          // a read that ran before an earlier step's write to its slot
    bool follows_warp_sync; // as the first of its warp
    bool is_handed_over;    // a read of what another group wrote in this launch
    bool is_unused;         // an offer or a take of an identity, or one that never reaches memory
} trace_access;

typedef struct {
    bool diverges; // some group reached it only in part
    bool spans_groups;
    trace_place place;
} trace_barrier;

typedef struct {
    char kernel[TRACE_NAME_BYTES];
    unsigned work_items;   // per group
    unsigned groups;       // up to the last that made an access
    unsigned barriers;     // the most that a group passed
    trace_barrier *passed; // each of those
} trace_launch;

typedef struct {
    trace_access *accesses; // by group and thread, and then in order
    size_t count;
    unsigned launch;
    unsigned barriers_after;
    bool in_vector_lanes;
    bool follows_warp_sync, follows_fence; // in some thread
    unsigned active;
    unsigned active_warps;
    unsigned divergent_warps;
    unsigned bank_conflicts;
    unsigned depth;
} trace_step;

typedef struct {
    trace_request request;
    const char *outcome; // the result, or what was wrong with it
    const char *finding; // the device's first; may be NULL
    GHashTable *sources; // each file's lines
    unsigned *ranks;     // of a ranking's nodes; else NULL
    trace_array *arrays;
    trace_access *accesses;
    trace_launch *launches;
    trace_step *steps;
    const trace_step *input_step; // the first that reads the input
    size_t array_count, access_count, launch_count, step_count;
    struct {
        unsigned depth, barriers, divergent_warps, bank_conflicts;
    } total;
} trace;

// Runs the request and fills in all the rest. Release it even if this fails.
sf_status trace_run(trace *run);
void trace_release(trace *run);

// The stages of that, in order.
void trace_read_recording(trace *run, char *recording);
void trace_read_sources(trace *run);
void trace_gather_stretches(trace *run);
void trace_find_links(trace *run);
void trace_find_steps(trace *run);
void trace_count(trace *run);
// Parts of finding the steps, for the simulated GPU.
void trace_find_waits(trace *run);
void trace_follow_lanes(trace *run);

// The caller frees the list.
trace_access **trace_accesses_in_time(const trace *run);
// A table with a state for each thread or warp. A state starts as zeros.
GHashTable *trace_new_states(void);
void *trace_state_of(GHashTable *table, unsigned group, size_t member, size_t bytes);

bool trace_is_offer(const trace *run, const trace_access *access);
bool trace_is_take(const trace *run, const trace_access *access);
bool trace_is_vote(const trace *run, const trace_access *access); // a take from all lanes
bool trace_is_identity(const trace *run, const trace_access *access);

// A stretch is what one work-item does with no barrier, warp sync or fence in between.
bool trace_share_stretch(const trace_access *one, const trace_access *other);

// Whether an access is the first of its thread in the step.
bool trace_opens_thread(const trace_step *step, size_t position);

// Only for a step that has some.
const trace_barrier *trace_barriers_after(const trace *run, const trace_step *step);
// How many of them are divergent.
unsigned trace_divergent_barriers(const trace *run, const trace_step *step);
bool trace_ends_in_grid_barrier(const trace *run, const trace_step *step);

// Printable text, with its indentation; NULL if there is no such line.
const char *trace_source_line(const trace *run, trace_place place);
// The first line of the statement that a line belongs to, and that statement's text on one line.
trace_place trace_statement_start(const trace *run, trace_place place);
const char *trace_statement(const trace *run, trace_place start, trace_place *after);
// The branch or the loop that a statement stands in; its line is 0 if there is none.
trace_place trace_enclosing_statement(const trace *run, trace_place start);
// Its name; NULL if the text does not show it.
const char *trace_function_around(const trace *run, trace_place place);

// "Oclgrind" or "sim".
const char *trace_device_name(const trace_request *request);
// A line of 0 is none.
const char *trace_finding_text(unsigned line, unsigned other_line, const char *detail);
const char *trace_settings_text(const trace *run);
const char *trace_totals_text(const trace *run);

void trace_print(FILE *out, const trace *run);
void trace_print_step(FILE *out, const trace *run, size_t position);
json_t *trace_json(const trace *run);
void trace_write_svg(FILE *out, const trace *run);
void trace_write_page(FILE *out, const trace *run);

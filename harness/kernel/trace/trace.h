// What a run did to memory, in steps. docs/trace.md defines the terms.
#pragma once

#include "harness/base/numbers.h"
#include "harness/data/values.h"

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

enum { TRACE_MOST_ELEMENTS = 256, TRACE_NAME_BYTES = 64, TRACE_NO_LINK = -1 };

typedef struct {
    const char *subject; // a variant's name, or a kernel file's path
    enum { TRACE_VARIANT, TRACE_KERNEL_FILE, TRACE_RANKING } kind;
    const sf_operator *op;
    uint64_t size;
    uint64_t group_size;
    uint64_t warp_width;
    uint64_t banks;
    const char *type;    // as the user gave it; may be NULL
    const char *kernel;  // in the file; may be NULL
    const char *items;   // per work-item of that kernel; may be NULL
    const int32_t *next; // the list to rank
    bool has_vector_lanes;
    bool sums_by_jumping;
} trace_request;

typedef enum { SPACE_GLOBAL, SPACE_LOCAL, SPACE_PRIVATE } trace_space;
typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } access_kind;
extern const char *const trace_space_names[3], *const access_kind_names[3];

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

typedef struct trace_access {
    access_kind kind;
    size_t array;
    size_t slot;
    size_t offset; // in bytes, in the buffer
    size_t bytes;
    unsigned launch;
    unsigned group;
    unsigned work_item; // in its group
    unsigned barriers;  // that the group has passed
    short_text value;   // of the whole slot, afterwards
    int64_t link;       // the slot that it points at, or TRACE_NO_LINK
    bool has_link;
    // The rest is derived.
    size_t order;    // of execution
    unsigned thread; // the work-item, or the lane that it stands for
    unsigned level;  // the step, among those between two barriers
    unsigned turn;   // among the thread's accesses in the step
    size_t feeds;    // the order of the write that a read leads to; its own if there is none
    bool diverges;
    bool conflicts;
    bool is_early; // a read that ran before an earlier step's write to its slot
} trace_access;

typedef struct {
    char kernel[TRACE_NAME_BYTES];
    unsigned work_items; // per group
    unsigned barriers;   // the most that a group passed
    bool *diverges;      // for each of those, whether some group reached it only in part
} trace_launch;

typedef struct {
    trace_access *accesses; // by group and thread, and then in order
    size_t count;
    unsigned launch;
    unsigned barriers_after;
    bool in_vector_lanes;
    unsigned active;
    unsigned active_warps;
    unsigned divergent_warps;
    unsigned bank_conflicts;
    unsigned depth;
} trace_step;

typedef struct {
    trace_request request;
    const char *outcome; // the result, or what was wrong with it
    const char *finding; // Oclgrind's first; may be NULL
    unsigned *ranks;     // of a ranking's nodes; else NULL
    trace_array *arrays;
    trace_access *accesses;
    trace_launch *launches;
    trace_step *steps;
    size_t array_count, access_count, launch_count, step_count;
    struct {
        unsigned depth, barriers, divergent_warps, bank_conflicts;
    } total;
} trace;

// Runs the request under Oclgrind, and fills in all the rest. Release it even if this fails.
sf_status trace_run(trace *run);
void trace_release(trace *run);

// The stages of that, in order.
void trace_read_recording(trace *run, char *recording);
void trace_find_links(trace *run);
void trace_find_steps(trace *run);
void trace_count(trace *run);

// Whether one work-item made both between the same two barriers.
bool trace_share_stretch(const trace_access *one, const trace_access *other);

// Whether an access is the first of its thread in the step.
bool trace_opens_thread(const trace_step *step, size_t position);

// How many of the barriers after a step are divergent.
unsigned trace_divergent_barriers(const trace *run, const trace_step *step);

const char *trace_settings_text(const trace *run);
const char *trace_totals_text(const trace *run);

void trace_print(FILE *out, const trace *run);
void trace_print_step(FILE *out, const trace *run, size_t position);
json_t *trace_json(const trace *run);
void trace_write_svg(FILE *out, const trace *run);
void trace_write_page(FILE *out, const trace *run);

// The strategies. A variant is a load, a group and a grid stage; each is a template and a row.
#pragma once

#include "kernels/runtime/device.h"

typedef enum { SF_LOAD, SF_GROUP, SF_GRID, SF_STAGE_KINDS } sf_stage_kind;

typedef enum {
    SF_NO_WARPS,
    SF_ONE_WARP,    // the group is one warp
    SF_WHOLE_WARPS, // the group is one or more
} sf_warp_use;

// Which accumulators a stage can carry.
typedef enum {
    SF_CARRIES_ANY,
    SF_CARRIES_SCALARS,  // that add, or take the minimum, one by one
    SF_CARRIES_INTEGERS, // such scalars, but no floats
    SF_CARRIES_ONE_WORD, // of 4 or 8 bytes
} sf_accumulator_kinds;

// How load/chunk.cl reads. On a Zen 5 core, one stream is slower, and so are four with the 256-bit
// vectors that PoCL prefers; software prefetching gains nothing.
enum { SF_CHUNK_STREAMS = 2, SF_CHUNK_STEP_BYTES = 128 };

enum { SF_MAX_HELPERS = 5 };

typedef struct sf_schedule sf_schedule;

typedef struct {
    sf_stage_kind kind;
    const char *name;
    const char *lesson;
    const char *why_correct;
    const char *wins; // when it is expected to

    const char *helpers[SF_MAX_HELPERS]; // templates that come before KIND/NAME.cl
    const char *template_text; // replaces KIND/NAME.cl, for a stage from outside the catalogue
    bool is_hazard;            // its template is hazard/NAME.cl
    unsigned needs;            // SF_FEATURE_ flags
    sf_accumulator_kinds carries;
    bool uses_atomics; // on the accumulator, so it also needs those of that type
    bool reorders;     // needs a commutative operator
    bool bits_vary;    // from run to run, if the operator rounds

    // Load stages. A thread gets `least_items` before the grid grows, and never more than
    // `most_items`, which keeps an f32 total from stalling.
    uint64_t least_items;
    uint64_t most_items;
    unsigned packet_bytes; // that it reads at once; 0 for an element

    // The longest chain of `combine`. For a load stage, of (items, bytes per element). For a group
    // stage, of (group size, warp width), and NULL if it is that of a tree.
    uint64_t (*depth)(uint64_t, size_t);

    // Group stages.
    sf_warp_use warps;
    bool takes_any_size; // of group; the others halve theirs
    bool keeps_pointers; // a word per thread, after the accumulators

    const sf_schedule *schedule; // grid stages
} sf_stage;

// A name for a choice of stages.
typedef struct {
    const char *name;
    const char *lesson;
    const char *on_gpu;  // LOAD+GROUP+GRID; NULL for `auto`, which sf_choose_auto decides
    const char *on_cpu;  // NULL if it is the same
    unsigned group_size; // 0 for the stages' own default
} sf_short_name;

// By position; NULL past the last.
const sf_stage *sf_stage_at(size_t position);
const sf_short_name *sf_short_name_at(size_t position);

const sf_stage *sf_stage_find(sf_stage_kind kind, const char *name, size_t length);
const sf_short_name *sf_short_name_find(const char *name);
const char *sf_stage_kind_name(sf_stage_kind kind);

// Whether a load stage gives each thread the same few items, whatever the length.
static inline bool sf_load_is_fixed(const sf_stage *load) {
    return load->least_items == load->most_items;
}

// Whether the stages make sense together on any device.
bool sf_stages_pair(const sf_stage *const stages[SF_STAGE_KINDS]);

// Steps through all that do, from a cursor of 0.
bool sf_next_pairing(size_t *cursor, const sf_stage *stages[SF_STAGE_KINDS]);

// The one back end whose devices can have these features, or NULL if there are several or none.
const char *sf_only_backend(unsigned needs);

uint64_t sf_chunk_depth(uint64_t items, size_t element_bytes);

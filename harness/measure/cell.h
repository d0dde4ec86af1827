// A cell is one thing to measure: a variant on a device, at one size. Everything that gets a time
// goes through these functions.
#pragma once

#include "harness/data/row.h"
#include "kernels/runtime/device.h"

typedef enum {
    INPUT_KNOWN, // has an answer that must come out exactly
    INPUT_REAL,  // has an answer that must come out within an error bound
    INPUT_KINDS,
} input_kind;

enum { MOST_DEVICES = 16, MOST_PARTS = 8 }; // in one sweep, and of one cell's time

typedef struct cell cell;

// Only `run` and `verify` are needed.
typedef struct {
    // Compiles and allocates, and may set the cell's fields from `setting_count` on.
    sf_status (*prepare)(cell *self);
    // Untimed: puts the input in place and poisons the outputs.
    sf_status (*reset)(cell *self, input_kind input);
    sf_status (*run)(cell *self);
    // Whether the latest run was right. If not, sf_last_error says how.
    bool (*verify)(cell *self, input_kind input);
    // Follows `prepare`, even one that failed.
    void (*release)(cell *self);
    size_t state_bytes;
} cell_functions;

struct cell {
    const cell_functions *functions;
    const cell_key *key;
    sf_device *device;
    void *shared; // by the cells of one batch, such as their input
    void *state;  // the cell's own, which starts as `state_bytes` of zeros

    // For the row. One that has no time keeps only `ran`.
    what_ran ran;
    row_metrics metrics;
    GBytes *png;
    struct {
        const char *name;
        GArray *ns;
    } parts[MOST_PARTS];

    // A probe may have several ways to run. All take their turns, and the fastest gets the row,
    // with what `ran` said in its turn. `setting` is the one to use now.
    size_t setting;
    size_t setting_count;
    // Or its two settings are a short and a long loop, which differ by this many rounds. The long
    // one gets the row, with the time of one round.
    uint64_t rounds_between;
    unsigned checks[INPUT_KINDS]; // runs on each input before any is timed, if more than one
    bool is_untimed;              // like all on a simulated device
    // If so, it is timed on the known input: an error bound alone would let too much pass.
    bool bits_vary;
};

// For `verify`; a NaN fails. The row keeps the error that came closest to its bound.
bool is_within_bound(cell *self, const char *what, double error, double bound);

// Sets one of the row's `counts`.
void record_count(cell *self, const char *name, uint64_t count);
// Adds a measurement of one part of the cell's time. The row gets the median of each part.
void record_part(cell *self, const char *name, double nanoseconds);

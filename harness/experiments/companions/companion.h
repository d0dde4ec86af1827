// A companion is an experiment that runs when it is named or the sweep is full, and then on every
// device. It is an `experiment` whose `companion` says which cells it has, in place of
// `knows_variant`, `list_cells` and `functions_for`. To add one, write a file like sum.c or
// multiply.c and a template, and list it in harness/experiments/experiment.c.
//
// A batch is one op, type, size and timing, with the forms of all devices taking turns. So what
// `open_batch` makes is shared by several devices, and arrays.h keeps it for them.
#pragma once

#include "harness/experiments/companions/arrays.h"
#include "harness/experiments/companions/tools.h"
#include "harness/experiments/experiment.h"

typedef enum {
    ON_HOST,        // once, however many devices there are
    ON_DEVICES,     // each that runs kernels
    ON_CPU_DEVICES, // those of them that work in the host's memory
    ON_GPUS,        // the others; a roof is ON_HOST and ON_GPUS, as a CPU device shares the host's
} form_place;

// A column of the table.
typedef struct {
    const char *variant;
    form_place place;
    // A cell is timed on the real input only if `prepare` sets `bits_repeat`.
    const cell_functions *functions;
    const char *op; // NULL for each of the companion's
} companion_form;

// The lists end at the first 0 or NULL.
struct companion {
    const companion_form *forms;
    const char *ops[3];
    const char *types[3];    // all that it has
    uint64_t sizes[16];      // unless --sizes gives others; `open_batch` may refuse one
    uint64_t full_sizes[4];  // larger ones, which --budget none adds
    uint64_t required_up_to; // larger cells yield to the time budget, unless `is_required` is set
    bool has_end_to_end;     // besides the resident timing
    // Whether a cell runs without its variant being named. NULL if all do.
    bool (*is_usual)(const json_t *key, const json_t *device);

    // Of one run, for the rate in its row and to forecast its time from that of a smaller size.
    double (*work)(const json_t *key);
    const char *work_unit; // "B", or a plural noun
    // A slower cell gets one sample, which is its second check if its bits repeat. 0 stands for 10.
    double one_sample_above_seconds;
};

bool companion_knows_variant(const companion *plan, const char *name);
bool companion_knows_op(const companion *plan, const char *name);
// `devices` are as device_json gives them.
void companion_list_cells(const experiment *study, const sweep_grid *grid, const json_t *devices,
                          json_t *keys);
const cell_functions *companion_functions_for(const companion *plan, const json_t *key,
                                              const sf_device *device);
double companion_one_sample_above_ns(const companion *plan);
// Gives a row that has a time its work, and the medians of its parts.
void companion_complete_row(const companion *plan, json_t *row);

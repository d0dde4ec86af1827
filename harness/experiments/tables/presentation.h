// All that a report knows about an experiment.
#pragma once

#include "harness/experiments/tables/claim.h"
#include "harness/experiments/tables/view.h"

typedef struct {
    const char *experiment;
    const view *view;    // NULL for sizes against variants
    bool is_one_table;   // whatever its operators and types, and named after the experiment alone
    bool has_no_winner;  // its variants are no alternatives to each other
    const claim *claims; // up to the first without a statement; may be NULL
} presentation;

// NULL past the last. Claims are numbered in this order.
const presentation *presentation_at(size_t position);
// An experiment that this build does not know gets the plain one.
const presentation *presentation_of(const char *experiment);

static inline bool is_claim(const claim *finding) { return finding && finding->statement; }

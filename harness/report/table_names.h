#pragma once

#include "harness/data/run_header.h"
#include "harness/experiments/tables/table.h"

// Fills in each one's id, title, devices and labels.
void name_tables(const GPtrArray *tables, const run_header *header);
// Of the table that the cell belongs to.
const char *title_of(const cell_key *key);

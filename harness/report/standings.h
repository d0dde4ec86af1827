#pragma once

#include "harness/experiments/tables/table.h"

// Fills in each entry's share of its roof, and marks the fastest of each line.
void find_standings(table *grid);

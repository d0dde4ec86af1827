// The pieces of the ordinary view.
#pragma once

#include "harness/report/table.h"

void add_rates_figure(const table *grid, json_t *part);

// These add nothing to a table that has no serial loop, or that reproduces no published one.
void add_speed_up_sheet(const table *grid, json_t *part);
void add_published_sheet(const table *grid, json_t *part);

// A view turns a table into sheets and figures. Most are sizes against variants, and need none of
// their own.
#pragma once

#include "harness/report/table.h"

typedef struct {
    void (*add_sheets)(const table *grid, json_t *part);
    void (*add_figures)(const table *grid, json_t *part); // may be NULL
} view;

extern const view ordinary_view, heat_map_view, ladder_view, primitives_view, accuracy_view,
    hazards_view;

const view *view_of(const table *grid);

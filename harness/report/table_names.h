#pragma once

#include "harness/report/table.h"

// Fills in the id, the title, the devices and the columns' labels.
void name_table(table *grid);
// Of the table that the row belongs to. The caller frees it.
char *title_of(const json_t *row);

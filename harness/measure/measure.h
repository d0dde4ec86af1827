// Check, then time: the one path by which a cell becomes a row.
#pragma once

#include "harness/measure/cell.h"
#include "harness/measure/settings.h"

// Measures cells that share an input, in turns. After a device failure it stops, as the device can
// no longer be trusted, and returns false; the cells without a row are then still to do.
bool measure_batch(cell *cells, size_t count, const measure_settings *settings);

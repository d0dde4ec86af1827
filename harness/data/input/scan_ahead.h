// All cores scan the buffer at once, each from a guess at where a row starts. A guess may lie in a
// comment or between quotes, so a part counts only once the reader has arrived exactly at its
// start.
#pragma once

#include "harness/data/input/quick_scan.h"

typedef struct scan_ahead scan_ahead;

scan_ahead *scan_ahead_create(const text_layout *layout);
void scan_ahead_destroy(scan_ahead *ahead);

// Moves the cursor past the usual rows that are next, which may be none. The values last until the
// next call.
scanned_run scan_ahead_next(scan_ahead *ahead, byte_source *source, sf_type type);

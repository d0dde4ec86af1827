// The ways in which the experiment `segments` and the benchmark cut their inputs.
#pragma once

#include "reduce/segments/layout.h"

// A name is rows-L, columns-L or segments-L, where L is the length of each as a size, such
// as 4 or 64K. Or else it is ragged-L, for lengths from 1 to 2L - 1, or skewed: there most segments
// are tiny or empty, and a few hold nearly all elements.
bool shape_has_offsets(const char *name);

// Along an axis it leaves out what fills no whole row or column. `offsets` is NULL, or has room for
// those of the segments, of which a first call tells the number.
sf_segment_layout cut_in_shape(const char *name, uint64_t elements, uint64_t seed,
                               uint64_t *offsets);

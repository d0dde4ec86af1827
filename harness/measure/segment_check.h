// Holds the results of segments against the reference.
#pragma once

#include "reduce/segments/loops.h"

// A sum of floats may be off by what any order of additions allows. If a result is wrong,
// sf_last_error says which; it numbers the job's segments from `first` on.
bool segments_are_right(const sf_segment_job *job, uint64_t first);

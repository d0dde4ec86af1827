// A zip archive, such as NumPy's .npz.
#pragma once

#include "harness/data/input/request.h"
#include "harness/data/input/source.h"

bool archive_has_magic(const byte_source *source);

// Turns the source into the member that the request names. Leaves in the request what is still to
// choose inside it: of "points:2", that is column 2.
sf_status archive_enter(byte_source *source, input_request *request);

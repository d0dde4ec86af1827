#pragma once

#include "harness/measure/variant.h"

// NULL past the last.
const reduction_variant *peer_at(size_t position);

// Finds `symbol` in the module `name`, which lies beside the command. SF_UNSUPPORTED if it does not
// load, or was not built for lack of what it `needs`.
sf_status load_module(const char *name, const char *needs, const char *symbol, const void **module);

#pragma once

#include "harness/contender.h"

// NULL past the last.
const contender *peer_at(size_t position);

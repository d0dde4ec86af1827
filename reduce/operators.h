// The built-in operators.
#pragma once

#include "sync/operator.h"

// NULL past the last.
const sf_operator *sf_operator_at(size_t position, sf_type type);
sf_status sf_operator_find(const char *name, sf_type type, const sf_operator **op);

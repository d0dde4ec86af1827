// The built-in operators.
#pragma once

#include "sync/operator.h"

sf_status sf_operator_find(const char *name, sf_type type, const sf_operator **op);

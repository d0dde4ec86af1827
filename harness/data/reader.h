// A whole file of numbers, in any format that input/ reads with no options.
#pragma once

#include "harness/data/input/collect.h"

// With no `type`, the file's own counts.
sf_status read_numbers(const char *path, const sf_type *type, uint64_t most, number_list *numbers);

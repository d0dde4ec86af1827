// Results in the formats that the reader takes.
#pragma once

#include "harness/data/input/collect.h"

#include <stdio.h>

sf_value number_at(const number_list *numbers, uint64_t index);

// A failure stays in the file's error flag.
void write_numbers(FILE *file, file_format format, const number_list *numbers);

// Numbers between white space, as people save them.
#pragma once

#include "harness/data/reader.h"
#include "harness/data/source.h"

typedef struct text_reader text_reader;

// It reads as the type in `facts`, and keeps them up to date.
sf_status text_open(byte_source *source, input_facts *facts, text_reader **reader);
sf_status text_next(text_reader *text, number_batch *batch);
void text_close(text_reader *text);

// Counting a large file's numbers takes a fraction of the time to parse them.
bool text_surely_exceeds(const text_reader *text, uint64_t most);

// Numbers from a list or a table in text, as people save them.
#pragma once

#include "harness/data/input/batch.h"
#include "harness/data/input/request.h"

typedef struct text_reader text_reader;

// It reads as the type in `facts`, and keeps them up to date.
sf_status text_open(byte_source *source, const input_request *request, input_facts *facts,
                    text_reader **reader);
sf_status text_next(text_reader *text, number_batch *batch);
void text_close(text_reader *text);

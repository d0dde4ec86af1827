// The elements of a .npy or a raw file.
#pragma once

#include "harness/data/input/batch.h"
#include "harness/data/input/request.h"

typedef struct binary_reader binary_reader;

// Fills in the type and the count of `facts`. The type may change until the first batch. A raw file
// needs one in the request.
sf_status binary_open(byte_source *source, const input_request *request, input_facts *facts,
                      binary_reader **reader);
sf_status binary_next(binary_reader *binary, number_batch *batch);
void binary_close(binary_reader *binary);

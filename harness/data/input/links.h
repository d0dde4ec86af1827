// The nodes of a list or a forest, from a user's files: links, and perhaps ids and weights.
#pragma once

#include "harness/data/input/collect.h"

typedef struct {
    input_request links;
    input_request ids;     // of the same file; unused if it names no column
    input_request weights; // unused if it has no path
} node_request;

typedef struct {
    number_list next;    // i32: indices, with -1 for a root
    number_list ids;     // i64; has no elements if the nodes have no ids
    number_list weights; // i64 or f64, likewise
} node_table;

// A request's type is only for raw files. `node_table_release` follows even if this fails.
sf_status node_table_read(const node_request *request, node_table *nodes);
void node_table_release(node_table *nodes);

// A new list of the ids of the nodes that have those indices.
number_list ids_of(const node_table *nodes, const number_list *indices);

// Numbers between white space, as people save them.
#pragma once

#include "sync/operator.h"

typedef struct {
    sf_type type;
    uint64_t count;
    void *elements;       // never NULL after a success; the caller frees it either way
    bool has_two_columns; // several lines, each with two numbers
} number_list;

// "-" is standard input. With no `type`, it is i64 if every number is an integer, else f64.
sf_status read_numbers(const char *path, const sf_type *type, uint64_t most, number_list *numbers);

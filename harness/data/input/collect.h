// A whole file in memory.
#pragma once

#include "harness/data/input/number_reader.h"

typedef struct {
    sf_type type;
    uint64_t count;
    void *elements; // has room for one or more after a success; the caller frees it either way
} number_list;

static inline void number_list_release(number_list *numbers) { g_free(numbers->elements); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(number_list, number_list_release)

// The reader is still at its start. Among integers,
// `for_missing` stands for a missing value that the request skips.
sf_status collect_numbers(number_reader *reader, uint64_t most, int64_t for_missing,
                          number_list *numbers);

// One kernel of a file as a compiler gets it, and what its declaration says.
#pragma once

#include <stdbool.h>

typedef struct {
    const char *text;   // with no headers left to include
    const char *wanted; // may have template arguments; "" for the first kernel
    const char *type;   // for T, and for a template's types
    unsigned group_size;
} cuda_request;

// Each is 0 unless all of the file's launches of the kernel give it as the same number.
typedef struct {
    unsigned groups, group_size;
} stated_launch;

// Its texts are interned.
typedef struct {
    const char *all_names; // semicolons part them
    const char *name;      // with its namespaces
    const char *instance;  // also with template arguments
    const char *includes, *text;
    const char *parameter_names; // each ended by a semicolon
    unsigned most_threads;       // by its launch bounds; 0 if it has none that is a plain number
    stated_launch launched;
    bool has_guessed_arguments;
    bool has_rows;         // of threads: it asks for a second dimension of its group
    bool has_old_calls;    // shuffles or votes with no mask
    bool takes_group_size; // as a template argument, or as a macro of ours
    bool takes_our_type;   // its parameters are of a T that the file does not declare
} kernel_text;

// What a preprocessed CUDA file declares outside any function or class.
#pragma once

#include "harness/kernel/source/tokens.h"

typedef struct {
    enum {
        DECLARES_HOST_CODE,
        DECLARES_DEVICE_CODE, // or a type or constant, which device code may use
        DECLARES_KERNEL,
        DECLARES_SCOPE, // the start or end of a namespace, or a stray closing brace
    } kind;
    const token *first, *last;
    GPtrArray *names;           // interned; those of an operator are the words among its parameters
    const char *scope;          // such as "outer::inner::"
    const token *template_list; // its opening <; NULL if it is no template
    const token *function_name, *parameters; // NULL if it is no function
    bool has_body;
} declaration;

// They point at the tokens.
GArray *declarations_of(const GArray *tokens);

// Whether it defines a kernel, and is no specialization of one.
bool is_primary_kernel(const declaration *own);
// Of a function, with its namespaces. Interned.
const char *full_name(const declaration *own);

// The items of the list that this bracket opens. An item's name is NULL if it has none.
typedef struct {
    const token *first, *last, *name, *default_value;
} list_item;
GArray *items_of_list(const token *opening);

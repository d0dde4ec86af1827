// The module that holds a Python interpreter, for the benchmark's peers.
#pragma once

#include <stdbool.h>

typedef struct {
    const char *executable; // of the environment that has the peers' packages
    bool (*start)(const char *script);
    // Calls a function of the script. Its answer, or else its exception, lasts until the next call.
    bool (*call)(const char *function, const char *argument, const char **answer);
} python_module;

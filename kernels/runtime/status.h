// The library never prints or exits: a call that fails returns a status and keeps a message.
#pragma once

#include "include/syncfold.h"

// The arguments may include sf_last_error(), to add context to it.
void sf_set_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define sf_fail(status, ...) (sf_set_error(__VA_ARGS__), (sf_status)(status))

#define SF_TRY(call)                                                                               \
    do {                                                                                           \
        sf_status tried = (call);                                                                  \
        if (tried != SF_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

#define SF_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// The library never prints or exits: a call that fails returns a status and keeps a message.
#pragma once

typedef enum {
    SF_OK,
    SF_INVALID,     // the request makes no sense, or its result does not exist or fit
    SF_UNSUPPORTED, // this device cannot do it
    SF_NO_MEMORY,
    SF_DEVICE_ERROR,
} sf_status;

// The message of this thread's latest failure.
const char *sf_last_error(void);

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

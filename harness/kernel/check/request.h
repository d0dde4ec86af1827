// What `syncfold check` was asked.
#pragma once

#include "harness/kernel/kernel_file.h"
#include "harness/kernel/limits/limits.h"
#include "sync/operator.h"

#include <glib.h>

typedef struct {
    const char *path; // or the name of a variant
    kernel_file file; // of a variant, it has only the group size
    bool is_variant;
    const sf_operator *op; // NULL for a ranking
    bool has_type;         // or else the kernel's pointers decide
    const char *device;
    bool has_device;
    uint64_t size; // 0 for the edge sizes
    uint32_t seed;
    double timeout_seconds;
    bool has_timeout;
    count_limits limits;
} check_request;

static inline const char *check_op_name(const check_request *request) {
    return request->op ? request->op->name : "rank";
}

// Those two words, and then the options and the file that repeat the request.
GStrv check_arguments(const check_request *request, const char *first, const char *second);

// The whole line for the user, quoted for a POSIX shell.
const char *replay_command(const check_request *request);

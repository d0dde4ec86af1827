// What `syncfold check` was asked.
#pragma once

#include "harness/kernel/kernel_file.h"
#include "harness/kernel/limits/limits.h"
#include "sync/operator.h"

#include <glib.h>

typedef struct {
    const char *path; // or the name of a variant
    kernel_file file; // its contract has the pins; of a variant, it has nothing else
    bool is_variant;
    bool is_ranking;
    const char *device;
    bool has_device;
    uint64_t size; // 0 for the edge sizes
    uint32_t seed;
    double timeout_seconds;
    bool has_timeout;
    uint64_t memory_bytes;
    count_limits limits;
} check_request;

// With no option given.
check_request usual_request(const char *path);

static inline bool check_is_cuda(const check_request *request) {
    return request->is_variant || kernel_file_is_cuda(&request->file);
}

// Those two words, and then the options and the file that repeat the request.
GStrv check_arguments(const check_request *request, const char *first, const char *second);

// The whole line for the user, quoted for a POSIX shell.
const char *replay_command(const check_request *request);

// Runs a program to its end, where a crash or an endless loop does no harm, and collects what it
// writes. None of that needs room on a disk.
#pragma once

#include "harness/base/process.h"

#include <glib.h>
#include <stdint.h>

// Where a child finds its input by name, and where it can write its record.
#define CHILD_INPUT_PATH "/proc/self/fd/0"
#define CHILD_RECORD_PATH "/proc/self/fd/4"
enum { CHILD_RECORD = 4 };

typedef struct {
    const char *const *arguments; // after the program's name; NULL ends them
    // Oclgrind's options, ended likewise, to run under it as device opencl:0. NULL to run without.
    const char *const *oclgrind;
    double timeout_seconds;
    const char *input;   // may be NULL
    const char *program; // NULL for this same command
    uint64_t most_bytes; // of memory, with all that it starts; 0 for any amount
} child_request;

typedef struct {
    process_ending ending;
    bool outgrew_memory; // so it was killed, as if it had run out of time
    // What it wrote, cut off where it seems endless. Never NULL.
    char *out;
    char *err;
    char *log; // Oclgrind's, whose exit code says nothing
    char *record;
    size_t out_bytes, record_bytes;
} child_result;

// SF_UNSUPPORTED if the program or Oclgrind is not installed. Release the result even if this
// fails.
sf_status run_child(const child_request *request, child_result *result);
void child_result_release(child_result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(child_result, child_result_release)

// To a child's arguments, unless the value is NULL.
void child_add_option(GStrvBuilder *arguments, const char *name, const char *value);

// What the supervisor and a worker say to each other. It travels as lines of JSON.
#pragma once

#include "harness/data/row.h"
#include "harness/data/run_header.h"
#include "harness/kernel/kernel_file.h"

typedef struct {
    enum {
        JOB_LIST,     // the ids of the devices that run kernels
        JOB_DESCRIBE, // a device, and then the host if that is another
        JOB_MEASURE,  // a batch
    } kind;
    const char *device; // NULL for the best
    GArray *cells;      // of cell_key
    uint64_t seed;
    unsigned repeat;
    kernel_file kernel; // the user's, if it has a text
} worker_job;

typedef struct {
    enum {
        REPLY_NONE,
        REPLY_DEVICE,
        REPLY_AT,          // `number` is the next cell, or past the last for their shared input
        REPLY_NEAR_ULIMIT, // whatever fails in the rest of the batch may do so for want of memory
        REPLY_ROW,
        REPLY_DONE, // the last to any job; `number` is the worker's peak of memory
    } kind;
    uint64_t number;
    sf_status status; // of a job that is done. After a failure the worker cannot be trusted
    const char *failure;
    run_device device;
    run_row row;
} worker_reply;

// The caller frees these.
char *job_line(const worker_job *job);
char *reply_line(const worker_reply *reply);

// The caller owns a job's cells and kernel, and a reply's row.
worker_job job_from_line(const char *line);
worker_reply reply_from_line(const char *line);

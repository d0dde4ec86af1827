// A launch on roomy buffers, which only shows what a kernel touches. It runs on the simulated GPU,
// or under Oclgrind with the plugin `counter`. A launch that seems endless ends the process.
#pragma once

#include "harness/kernel/user_program.h"

enum { TOLD_APART = 3 }; // groups; any further ones count as the last of these

// Of one global pointer, in its scalars.
typedef struct {
    uint64_t read, read_by[TOLD_APART]; // different ones, which the reader's group had not written
    uint64_t read_end;
    uint64_t first_run; // how many group 0 reads in a row, from the start
    uint64_t reads;     // with repeats
    uint64_t widest_read;
    uint64_t written, written_by[TOLD_APART], written_end;
    uint64_t last_write[TOLD_APART];
    uint64_t rewritten;
    uint64_t handed_over; // the most that one group reads of what others write
    uint32_t writing_warps;
    bool has_atomics;
    uint64_t hash; // of what it holds afterwards, where it was written
} buffer_use;

typedef struct {
    buffer_use buffers[SF_MAX_PLAIN_PARAMETERS];
    // Of group 0's local memory.
    struct {
        bool is_used;
        bool overruns;        // a declared array
        bool outgrows;        // the memory that the launch gives
        bool reads_unwritten; // whatever the order of the threads
        bool ignores_top;     // the upper slots of an array are written, but never read
        bool ignores_given_top;
        uint64_t given_bytes;   // that it writes of the launch's memory
        uint64_t largest_array; // in bytes
    } local;
    uint64_t events;
    bool shuffles, has_atomics, joins_grid;
    bool writes_variables, reads_variables; // __device__ ones; atomics are no such reads
    bool is_stopped;                        // at a fault
} footprint;

// SF_UNSUPPORTED if this device shows nothing.
sf_status probe_attach(sf_device *device);

// The inputs hold zeros, or else small positive numbers. Any other buffer holds zeros.
sf_status probe(const user_program *program, launch_shape shape, bool has_numbers, footprint *seen);

// As user_passes_try, but guarded like a probe. False if the launch was stopped.
bool probe_result(const user_program *program, const void *elements, uint64_t length,
                  sf_value *result);

// The local memory that a probe gives.
enum { PROBE_SCRATCH_BYTES = (48 << 10) - 64 };

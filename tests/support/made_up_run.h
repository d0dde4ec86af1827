// Run folders with made-up times, to have known ratios.
#pragma once

#include <jansson.h>

typedef struct {
    const char *variant;
    const char *device;
    json_int_t n;
    double low_ns;    // 0 for a cell that was wrong
    double high_ns;   // with low_ns, the interval; 0 for the same
    const char *more; // JSON that overrides the fields of a resident f64 sum in `sync`
} made_up_cell;

// Of a finished run on opencl:0.
void make_up_header(const char *folder, const char *device_kind, const char *device_name);
void make_up_row(const char *folder, made_up_cell cell);

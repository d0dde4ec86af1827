// From the name of a scan to what a device will run, or the reason why not.
#pragma once

#include "reduce/scan/form.h"
#include "reduce/scan/stages.h"
#include "sync/variant.h"

// In a level of `recursive`, a thread has this many totals.
enum { SF_SCAN_LEVEL_ITEMS = 4 };

typedef struct {
    char name[SF_SCAN_NAME_BYTES]; // GROUP+GRID, `serial` or `threads`
    sf_scan_form form;
    const sf_scan_stage *group, *grid; // NULL on the host
    bool is_serial;
    unsigned group_size;
    unsigned items; // of a tile, for each thread
    bool is_staged; // a tile passes through local memory
    const char *preamble;
} sf_scan_variant;

// SF_INVALID unless it is `auto`, `serial`, `threads` or a pairing of stages.
sf_status sf_scan_check_name(const char *name);
bool sf_scan_is_for_host(const char *name);

// Of the request, it takes the name, the group's size, the items and the preamble.
sf_status sf_scan_resolve(const sf_device_info *device, const sf_operator *op,
                          const sf_request *request, sf_scan_variant *variant);

// The caller frees it.
sf_status sf_scan_source(const sf_device_info *device, const sf_scan_variant *variant,
                         char **source);

static inline uint64_t sf_scan_tile(const sf_scan_variant *variant) {
    return (uint64_t)variant->group_size * variant->items;
}

// The longest chain of roundings behind a result; 0 for a sum that is kept in more precision.
uint64_t sf_scan_depth(const sf_scan_variant *variant, uint64_t count);

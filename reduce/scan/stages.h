// The strategies of a scan. A variant is a group stage and a grid stage, each a template and a row.
#pragma once

#include "sync/catalogue.h"

// Which launches a grid stage takes.
typedef enum { SF_SCAN_BY_LEVELS, SF_SCAN_BY_SHARES, SF_SCAN_AT_ONCE } sf_scan_schedule;

typedef struct {
    sf_stage stage; // its template is scan/NAME.cl
    sf_scan_schedule schedule;
    bool waits; // for other groups, so it counts on their progress
} sf_scan_stage;

// By position; NULL past the last.
const sf_scan_stage *sf_scan_stage_at(size_t position);

// Writes the name of each pairing, GROUP+GRID, by position; false past the last.
enum { SF_SCAN_NAME_BYTES = 48 };
bool sf_scan_pairing_at(size_t position, char name[SF_SCAN_NAME_BYTES]);

sf_status sf_scan_stages_parse(const char *name, const sf_scan_stage **group,
                               const sf_scan_stage **grid);

static inline bool sf_is_scan_pairing(const char *name) {
    const sf_scan_stage *group, *grid;
    return sf_scan_stages_parse(name, &group, &grid) == SF_OK;
}

// What a sweep's command line asks for.
#pragma once

#include "harness/cli/options.h"
#include "harness/experiments/experiment.h"
#include "harness/sweep/supervisor.h"

typedef struct {
    json_t *experiments; // names
    sweep_grid grid;
    sweep_settings settings;
    json_t *command;    // as it is recorded: without the folder, whose path may name a user
    const char *device; // NULL for the best
} sweep_request;

// Release it even if this fails.
sf_status parse_sweep_request(const command_line *line, sweep_request *request);
void release_sweep_request(sweep_request *request);

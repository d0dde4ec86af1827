// Running one batch of an experiment.
#pragma once

#include "harness/experiments/experiment.h"
#include "harness/measure/measure.h"

// Makes the input, and delivers a row for each of the cells, which come with a key and a device.
// The experiment completes the settings. It fails if the input or a device does; in the second case
// some cells have no row.
sf_status run_batch_of(const experiment *study, cell *cells, size_t count, sf_device *host,
                       uint64_t seed, measure_settings settings);

#pragma once

#include "harness/experiments/experiment.h"

// Each grid stage with the usual group stage, and each other group stage with `reduce-then-scan`.
void add_scan_stages(const char *usual_group, GStrvBuilder *names);

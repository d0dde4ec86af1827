// Scans under test, checked against the reference.
#pragma once

#include "reduce/scan/plan.h"
#include "tests/support/bench.h"

// Returns NULL, and skips the test as expected, exactly where the runtime lacks what it needs.
sf_scan_plan *scan_plan_for(const bench *stand, const sf_operator *op, const sf_request *request);

// Runs on copies that have poison around them and lie at odd offsets, with poisoned scratch.
sf_status scan_elements(sf_scan_plan *plan, bool is_exclusive, const void *elements, uint64_t count,
                        void *results);

void assert_scanned(const sf_operator *op, bool is_exclusive, const void *elements, uint64_t count,
                    const void *results, uint64_t depth);

// On a seeded input whose answers are exact.
void check_scan(sf_scan_plan *plan, bool is_exclusive, uint64_t count);

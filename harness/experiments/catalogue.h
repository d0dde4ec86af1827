// All the experiments. They run, and their claims are numbered, in this order.
#pragma once

#include "harness/experiments/experiment.h"

// NULL past the last, or for an unknown name.
const experiment *experiment_at(size_t position);
const experiment *experiment_find(const char *name);

// For an experiment that this build does not know, one with nothing of its own.
const experiment *experiment_of(const cell_key *key);

// A peer or a hazard that is wrong or fails is a finding, and no failure of ours.
bool cell_may_fail(const cell_key *key);
bool cell_is_required(const cell_key *key);

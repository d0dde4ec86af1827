#include "harness/experiments/experiment.h"

#include <string.h>

extern const experiment sync_experiment;

static const experiment *const experiments[] = {&sync_experiment};

const experiment *experiment_at(size_t position) {
    return position < SF_COUNT(experiments) ? experiments[position] : NULL;
}

const experiment *experiment_find(const char *name) {
    for (size_t i = 0; i < SF_COUNT(experiments); i++)
        if (strcmp(experiments[i]->name, name) == 0)
            return experiments[i];
    return NULL;
}

// Exhibits of what goes wrong, each a few lines away from a safe variant. `auto` never picks one.
#pragma once

#include "sync/catalogue.h"

// Every hazard's name starts with this, so that it is marked wherever it shows.
#define SF_UNSAFE "unsafe-"

typedef struct {
    sf_short_name variant; // its `on_gpu` is the safe twin
    const char *breaks_on;
    sf_stage stage; // replaces the twin's; the last, of pointer jumping, has none
    bool may_hang;
} sf_hazard;

// NULL past the last, or for another name.
const sf_hazard *sf_hazard_at(size_t position);
const sf_hazard *sf_hazard_find(const char *name);

bool sf_is_unsafe(const char *variant);

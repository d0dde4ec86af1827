// Reading and writing the file of a tuning.
#pragma once

#include "reduce/tuning.h"

typedef struct {
    const char *op;
    const char *type;
    json_int_t count;
    sf_choice choice;
} sf_winner;

sf_status sf_winner_read(json_t *entry, sf_winner *read);
bool sf_winner_is_for(const sf_winner *entry, const sf_operator *op);

// Gives no winners if there is no file. SF_INVALID is for one that is of no use to anybody.
sf_status sf_tuning_read_file(const sf_device_info *device, const char *path, json_t *winners);
// Adds to the latest error's message.
void sf_tuning_set_aside(const char *path);

// The winners of `syncfold tune`: a JSON file per device and driver in the user's cache folder, or
// in the folder that SYNCFOLD_TUNINGS names.
#pragma once

#include "sync/auto.h"

#include <jansson.h>

enum { SF_TUNING_FORMAT = 1 };

// A winner serves sizes up to this factor away from its own.
enum { SF_TUNING_REACH = 8 };

typedef struct {
    json_t *winners; // an array, which is empty if there is no usable tuning
    char *note;      // why a stored one is not used; NULL if there is nothing to say
} sf_tuning;

// Read once per process and device, so that `auto` stays the same, and valid until the process
// ends.
const sf_tuning *sf_tuning_of(const sf_device_info *device);

// Whether the request is for `auto` with no parameter given, and a winner is near `count`.
bool sf_tuning_applies(const sf_device_info *device, const sf_operator *op,
                       const sf_request *request, uint64_t count, sf_choice *choice);

// Adds a winner to the file, in the place of any for the same operator, type and size. It counts
// from the next process on.
sf_status sf_tuning_store(const sf_device_info *device, const sf_operator *op, uint64_t count,
                          const sf_choice *choice);

// Makes the folder, and opens it if it can be written to. The caller closes it.
sf_status sf_tuning_open_folder(int *descriptor);

// The caller frees it. NULL if there is no folder for it.
char *sf_tuning_path(const sf_device_info *device);

// Compiled kernels on disk, in syncfold/kernels of the user's cache folder. The cache only saves
// time, so whatever goes wrong with it is a miss.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *bytes; // the owner frees them
    size_t size;
} sf_image;

// `key` is all the text that the image depends on.
bool sf_disk_cache_load(const char *key, sf_image *image);
void sf_disk_cache_store(const char *key, const sf_image *image);

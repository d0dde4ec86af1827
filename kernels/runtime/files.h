// What the kernel cache, the tunings and the command's run folders need.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SF_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t sf_hash(uint64_t hash, const void *bytes, size_t count);

// With its parents. On failure, errno has the cause.
bool sf_make_folders(const char *folder);

// Where `name` lies in syncfold's part of the user's cache folder. False if there is none.
bool sf_cache_path(const char *name, char path[PATH_MAX]);

// What the kernel cache and the command's run folders both need.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SF_HASH_START UINT64_C(0xcbf29ce484222325)
uint64_t sf_hash(uint64_t hash, const void *bytes, size_t count);

// With its parents. On failure, errno has the cause.
bool sf_make_folders(const char *folder);

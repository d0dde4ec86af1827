#pragma once

#include "harness/data/reader.h"

#define BYTES(literal) literal, sizeof(literal) - 1

void write_bytes(const char *path, const char *mode, const void *bytes, size_t size);
// As a streaming caller does, it keeps both readings and lets the last batch choose.
sf_type stream(const char *path, size_t capacity, void *into, uint64_t *count);

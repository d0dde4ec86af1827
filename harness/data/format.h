// What a file's name says about its contents.
#pragma once

#include "kernels/runtime/status.h"

#include <stdbool.h>

typedef enum { FORMAT_UNKNOWN, FORMAT_TEXT, FORMAT_NPY, FORMAT_NPZ, FORMAT_RAW } file_format;

file_format format_by_name(const char *path);
bool has_gzip_ending(const char *path);
// Looks past an ending .gz.
file_format format_once_unpacked(const char *path);

// As --format names it.
sf_status format_find(const char *name, file_format *format);

// The pictures of a run. A worker packs a PNG into a row, and the supervisor makes it a file. The
// name has a hash of the content, so equal pictures share a file, and no run overwrites another's.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// The field of `metrics` that holds the file on its way.
#define PACKED_PICTURE "packed_picture"

json_t *pack_picture(const uint8_t *file, size_t bytes);

// Writes the row's packed picture, if it has one, and leaves only its name, as `metrics.picture`.
// On failure, errno has the cause.
bool unpack_picture(json_t *row, const char *folder);

// The names of the folder's pictures. A new array.
json_t *list_pictures(const char *folder);

// Those that none of the rows names: an earlier run's, or one whose row a kill tore.
void remove_other_pictures(const char *folder, const json_t *rows);

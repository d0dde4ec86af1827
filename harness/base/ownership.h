// Telling our files from the user's. Each kind of ours has a mark near its start, which is given as
// a regular expression over bytes.
#pragma once

#include "kernels/runtime/status.h"

#include <stdbool.h>

#define CHOOSE_ANOTHER_PLACE "move it, or choose another place with --out"

// Whether anything has this name, even a link to nowhere.
bool is_taken(const char *path);
// A regular file itself, and no link to one.
bool is_plain_file(const char *path);

// Follows links, and is false for anything but a regular file.
bool has_mark(const char *path, const char *mark);

// Passes if nothing has the name, or the file is ours and may be written.
sf_status check_replaceable(const char *path, bool is_ours);

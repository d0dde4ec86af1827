// Which of the files that a submission includes are its own, and so may be shown to it.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Adds the headers that it includes from its folder or below, and those that they include. If that
// folder `is_shared` with other submissions, there are none. Returns a sentence on the first file
// that is there but withheld, or NULL. What lies in the `open_folders` is shown anyway.
const char *add_own_headers(const char *path, bool is_shared, const char *const *open_folders,
                            GStrvBuilder *shown);

// Whether both exist, and the file lies in or below the folder once links are followed.
bool lies_in(const char *path, const char *folder);

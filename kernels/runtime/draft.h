// The one way to write a file whole: it grows as a draft in its folder, and takes its place in one
// step. Where the file system allows, a draft has no name, so that not even a kill leaves it
// behind.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    char path[PATH_MAX];
    char name[PATH_MAX]; // "" while it has none
} sf_draft;

// On failure, errno has the cause, here and in `sf_draft_keep`. A link to a file stays a link.
bool sf_draft_open(const char *path, sf_draft *draft);

// Either of these ends the draft. If anything was not written, the file at `path` stays as it was.
bool sf_draft_keep(sf_draft *draft);
void sf_draft_discard(sf_draft *draft);

// For the handler of a signal that ends the process.
void sf_draft_remove_latest(void);

// A user's kernel file, with the options that say how to launch it.
#pragma once

#include "kernels/runtime/status.h"

#include <stdbool.h>

enum { USUAL_GROUP_SIZE = 256 };

typedef struct {
    char *label; // the file's name without its folder, in characters that are safe in any table
    char *text;
    char *kernel;        // NULL for the only one
    unsigned items;      // elements per work-item
    unsigned group_size; // 0 for the one that the kernel requires, or else the usual one
} kernel_file;

// Sets `label` and `text`. Release it even if this fails.
sf_status kernel_file_read(const char *path, kernel_file *file);
// What the text itself defines GROUP_SIZE to be; 0 if it does not.
unsigned kernel_file_own_group_size(const kernel_file *file);
// Whether it steps an index by the size of the grid, directly or through a variable.
bool kernel_file_strides(const kernel_file *file);
void kernel_file_release(kernel_file *file);

// The caller frees it.
char *kernel_file_label(const char *path);
const char *kernel_file_backend(const kernel_file *file);

// A line, counted from 1, without its indentation; "" if there is none.
const char *line_of_text(const char *text, unsigned line);
const char *kernel_file_line(const kernel_file *file, unsigned line);

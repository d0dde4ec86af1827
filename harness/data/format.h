// What a file's name says about its contents.
#pragma once

typedef enum { FORMAT_TEXT, FORMAT_NPY, FORMAT_RAW } file_format;

file_format format_by_name(const char *path);

#include "harness/data/format.h"

#include <string.h>

file_format format_by_name(const char *path) {
    const char *ending = strrchr(path, '.');
    if (!ending)
        return FORMAT_TEXT;
    if (strcasecmp(ending, ".bin") == 0 || strcasecmp(ending, ".raw") == 0)
        return FORMAT_RAW;
    return strcasecmp(ending, ".npy") == 0 ? FORMAT_NPY : FORMAT_TEXT;
}

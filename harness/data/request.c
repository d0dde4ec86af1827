#include "harness/data/request.h"

#include <string.h>

const char *request_name(const input_request *request) {
    return strcmp(request->path, "-") == 0 ? "standard input" : request->path;
}

file_format request_format(const input_request *request) {
    return request->format ? request->format : format_once_unpacked(request->path);
}

sf_status share_input(input_request *request, shared_input *shared) {
    SF_TRY(source_open(request->path, request_name(request), false, &shared->source));
    if (shared->source.seekable && strcmp(request->path, "-") != 0)
        return SF_OK;
    SF_TRY(source_spool(&shared->source, UINT64_MAX));
    snprintf(shared->path, sizeof shared->path, "/proc/self/fd/%d", shared->source.descriptor);
    request->copy = shared->path;
    return SF_OK;
}

// The command lines that repeat a check: for a child process, and for the user.
#pragma once

#include "harness/kernel/check/request.h"

// A JSON array of words: the options, then the file. A size of 0 stands for the edge sizes, and a
// device of NULL for the default.
json_t *check_words(const check_request *request, const char *device, uint64_t size, uint32_t seed);

// Quoted for a POSIX shell. The caller frees it.
char *replay_command(const check_request *request, uint64_t size, uint32_t seed);

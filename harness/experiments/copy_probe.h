// The host's ways to only copy memory, which are the roof of a scan.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { COPY_SETTINGS = 6 };

void copy_in_setting(size_t setting, const void *source, void *target, uint64_t bytes);

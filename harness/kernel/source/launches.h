// What a CUDA file's own launches say of a kernel's shape.
#pragma once

#include "harness/kernel/source/kernel_text.h"
#include "harness/kernel/source/tokens.h"

stated_launch launches_of(const GArray *tokens, const char *kernel);

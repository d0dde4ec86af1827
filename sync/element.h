// For the files in per_type/ folders, which are compiled once per element type: the one named TYPE.
#pragma once

#include "kernels/templates/prelude/host.h"

#define AS_TEXT(tokens) #tokens
#define EXPANDED_TEXT(tokens) AS_TEXT(tokens)
#define JOINED(left, right) left##_##right
#define EXPANDED_JOIN(left, right) JOINED(left, right)
#define FOR_TYPE(name) EXPANDED_JOIN(name, TYPE)

// clang-format off
#include EXPANDED_TEXT(kernels/templates/type/TYPE.cl)
// clang-format on

#define ELEMENT_TYPE                                                                               \
    (ELEMENT_IS_FLOAT ? (ELEMENT_BITS == 32 ? SF_F32 : SF_F64)                                     \
                      : (ELEMENT_BITS == 32 ? SF_I32 : SF_I64))

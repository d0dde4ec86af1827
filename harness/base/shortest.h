// The C++ library's conversion of a real to the fewest digits that read back to it, for C.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Writes no NUL, and returns where the text ends.
char *put_shortest(char *text, char *limit, double value, bool is_f32, bool has_exponent);

#ifdef __cplusplus
}
#endif

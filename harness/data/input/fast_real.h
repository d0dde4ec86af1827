// fast_float's correctly rounded parser, for C.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// These return where the number ends, or NULL if none starts at `text`. The text has a NUL at
// `end`, and a word may be loaded from there.
const char *scan_f64(const char *text, const char *end, char decimal_mark, double *value);
const char *scan_f32(const char *text, const char *end, char decimal_mark, float *value);

#ifdef __cplusplus
}
#endif

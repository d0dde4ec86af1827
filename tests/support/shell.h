// Running the command as a user would.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// The texts last until the next call.
typedef struct {
    int code;
    const char *out;
    const char *err;
} outcome;

// `syncfold` and `planted-syncfold` are on the path.
outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Asserts exit code 2, nothing on standard output, and one line that has `cause` in it.
void assert_refused(outcome result, const char *cause);

#define assert_exit(result, expected)                                                              \
    ck_assert_msg((result).code == (expected), "exit code %d: %.1500s", (result).code, (result).err)

// The text lasts until the next call.
const char *file_text(const char *path);
void write_file(const char *path, const char *text);

// "" and 0 for a field that is missing or of another kind.
const char *text_field(const json_t *object, const char *name);
uint64_t count_field(const json_t *object, const char *name);
bool field_is(const json_t *object, const char *name, const char *text);

// All the rows of a run. A new array.
json_t *rows_of(const char *folder);
// The folder's one row for a variant at a size. It lasts until the next call.
const json_t *row_of(const char *folder, const char *variant, json_int_t n, const char *timing);

// What a report says, apart from its format. It is a JSON array of parts.
//
// A part has an `id` for files and macros, a `title`, a `subtitle`, and arrays of `figures`,
// `pictures`, `sheets` and `remarks`. A sheet has a `heading`, a `legend`, and `lines` of cells,
// the first of which names the columns. The terminal shows it unless it `is_detail`.
#pragma once

#include <jansson.h>
#include <stdbool.h>

#define RUN_PART "run"
// The second column of every sheet, where runs stand side by side.
#define RUN_COLUMN "run"

typedef enum { PLACE_BEHIND, PLACE_WINNER, PLACE_TIED } placing;

// These return what they add, which its container owns; for a sheet, its lines.
json_t *add_part(json_t *document, const char *id, const char *title, const char *subtitle);
json_t *add_sheet(json_t *part, const char *heading, const char *legend, bool is_detail);
json_t *add_line(json_t *lines);

// The names of the columns, between bars.
void add_header(json_t *lines, const char *names);
void add_text(json_t *line, const char *format, ...) __attribute__((format(printf, 2, 3)));
void add_placed(json_t *line, const char *text, placing place);

// A line may be shorter than the header; its other cells are empty.
const char *cell_text(const json_t *lines, size_t line, size_t column);
placing cell_place(const json_t *lines, size_t line, size_t column);
size_t column_count(const json_t *lines);
size_t column_width(const json_t *lines, size_t column);
// Words go to the left, and figures to the right.
bool column_has_words(const json_t *lines, size_t column);

// A run's text may hold anything. This makes one line of it with no control characters, in place.
char *printable(char *text);

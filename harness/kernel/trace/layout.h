// Where things stand on a slide: which steps have a row, how high it is, and its cells.
#pragma once

#include "harness/kernel/trace/trace.h"

// These fit the frame in harness/base/pages/slide.svg. The kernel's lines stand from SLIDE_LISTING
// to the edge.
enum { SLIDE_MARGIN = 16, SLIDE_TOP = 136, SLIDE_LISTING = 1160, SLIDE_EDGE = 1592 };
// What cannot be this large is left out, as nobody in a room could read it.
enum { SMALLEST_TYPE = 14 };
enum { MOST_COLUMNS = TRACE_MOST_ELEMENTS_ON_SIM };

typedef struct {
    const trace_access *access; // that gives it its value
    const char *text;
    bool is_new;  // written in this step
    bool matters; // that, or read later
    bool is_out;  // a node that has dropped out of its list
    double middle, width;
} slide_cell;

typedef struct {
    const trace_step *step;
    const trace_array *array; // that the step writes most
    bool is_shown;            // or else it is folded away
    const char *summary;      // of the folded rows that end here, if they get a line of text
    const char *boundary;     // the style of the line under it; may be NULL
    double top, height;       // of its cells or its summary
    double boundary_at;
    double gap;  // above it, for arrows
    double type; // the size of its values
    bool names_threads;
    GArray *cells; // from left to right
} slide_row;

typedef struct {
    FILE *out;
    const trace *run;
    slide_row *rows; // row 0 is the input, and row 1 the first step
    size_t row_count;
    size_t columns;
    double left, right; // of the cells
    double bottom;
    // Of a ranking. With sublists, a column is one of them.
    size_t node_columns[TRACE_MOST_ELEMENTS], sublist_columns[TRACE_MOST_ELEMENTS];
    size_t sublists;
    unsigned walk; // the launch that made them
} slide;

#define EACH_ACCESS(access, step)                                                                  \
    for (const trace_access *(access) = (step)->accesses;                                          \
         (access) < (step)->accesses + (step)->count; (access)++)
#define EACH_CELL(cell, row)                                                                       \
    for (slide_cell * (cell) = (slide_cell *)(row)->cells->data;                                   \
         (row)->cells->len && (cell) < (slide_cell *)(row)->cells->data + (row)->cells->len;       \
         (cell)++)

// `right` is where the cells have to end.
slide slide_lay_out(FILE *out, const trace *run, double right);
void slide_release(slide *page);

// Parts of that: rows.c, cells.c and lists.c.
void slide_choose_rows(slide *page);
void slide_fill_row(const slide *page, slide_row *row);
void slide_order_list(slide *page);
// MOST_COLUMNS for a slot that is no node.
size_t slide_list_column(const slide *page, const trace_array *array, size_t slot);
bool slide_list_changes(const slide *page, const slide_row *row);
void slide_describe_nodes(const slide *page, slide_row *row);
// What stands above a column of a list: the number of its node or its sublist.
size_t slide_list_heading(const slide *page, size_t column);

// Whether the columns are threads, in their warps and groups. Otherwise they are slots or nodes.
static inline bool slide_has_threads(const trace *run) {
    return run->request.on_sim && !run->ranks;
}

// Counters, flags and the like.
bool slide_is_bookkeeping(const trace *run, const trace_array *array);
bool slide_same_memory(const trace_array *one, const trace_array *other);
// The latest row above that shows this memory as it is now; NULL if none does.
const slide_row *slide_row_showing(const slide *page, const slide_row *row,
                                   const trace_array *array);
const slide_row *slide_row_above(const slide_row *row);

double slide_column_middle(const slide *page, size_t column);
// On the simulated GPU a slot stands under the threads that it serves.
double slide_slot_middle(const slide *page, const slide_row *row, unsigned owner, size_t slot);
// Where a thread's column starts. It may be the one past its group's last.
double slide_thread_left(const slide *page, unsigned launch, unsigned group, double thread);

// In units of the type's size.
double slide_text_width(const char *text);
// Shrinks the type to fit the width, and leaves out what nobody could read.
void slide_text(const slide *page, const char *style, double across, double down, double size,
                double width, const char *text);
void slide_line(const slide *page, const char *style, double from_x, double from_y, double to_x,
                double to_y);

// The parts of the drawing that have files of their own.
void slide_draw_arrows(const slide *page, const slide_row *row);
void slide_draw_warps(const slide *page);
void slide_draw_listing(const slide *page);
// It explains the styles that occur in `drawing`.
void slide_draw_legend(const slide *page, const char *drawing);

// Where things stand on a slide: which array each row shows, how high it is, and its columns.
#pragma once

#include "harness/kernel/trace/trace.h"

// These fit the frame in harness/base/pages/slide.svg.
enum { SLIDE_MARGIN = 24, SLIDE_RIGHT = 1350, SLIDE_TOP = 138, SLIDE_EDGE = 1590 };

typedef struct {
    const trace_step *step;
    const trace_array *shown; // NULL if the row is folded, as its step has nothing to show
    double top;
    double cell_height;
    double pitch;     // the room for a cell
    double zoom;      // by which a warp's few cells stand apart
    GPtrArray *cells; // from left to right, the access that gives each its value
} slide_row;

typedef struct {
    FILE *out;
    const trace *run;
    slide_row *rows; // row 0 is the input, and row 1 the first step
    size_t row_count;
    size_t columns;
    double left;
    double column_width;
    double row_height;
} slide;

slide slide_lay_out(FILE *out, const trace *run);
void slide_release(slide *page);

// Whether the columns are threads, in their warps and groups. Otherwise they are slots or nodes.
static inline bool slide_has_threads(const trace *run) {
    return run->request.on_sim && !run->ranks;
}

// The latest row above that shows this memory; NULL if none does.
const slide_row *slide_row_showing(const slide *page, const slide_row *row,
                                   const trace_array *array);

// The middle of a slot in a row. On the simulated GPU it stands under the threads that it serves.
double slide_slot_middle(const slide *page, const slide_row *row, unsigned owner, size_t slot);
// Where a thread's column starts. It may be the one past its group's last.
double slide_thread_left(const slide *page, unsigned launch, unsigned group, double thread);

// Shrinks the type to fit the width, and leaves out what nobody could read.
void slide_text(const slide *page, const char *style, double across, double down, double size,
                double width, const char *text);
void slide_line(const slide *page, const char *style, double from_x, double from_y, double to_x,
                double to_y);

// One line that explains a slide's colours and strokes.
#include "harness/kernel/trace/layout.h"

#include <math.h>
#include <string.h>

enum { SAMPLE_WIDTH = 44, SPACING = 18, LARGEST_TYPE = 22, DOWN = 852 };

#define BOX "M6 -11h30v22h-30z"
#define STROKE "M0 0h36"
#define UPRIGHT "M34 -13v26"

static const struct {
    const char *style, *sample, *meaning;
} entries[] = {
    {"written", BOX, "written"},
    {"divergent", BOX, "in a divergent warp"},
    {"offered", BOX, "in a register"},
    {"out", BOX, "dropped out"},
    {"flow", STROKE, "read"},
    {"shuffle", STROKE, "shuffle"},
    {"atomic", STROKE, "atomic"},
    {"hand-over", STROKE, "hand-over"},
    {"conflict", STROKE, "bank conflict"},
    {"early", STROKE, "too early"},
    {"link", "M0 8q18 -26 36 0", "pointer"},
    {"warp-sync", STROKE, "warp sync"},
    {"barrier", STROKE, "barrier"},
    {"grid-barrier", STROKE, "barrier across groups"},
    {"divergent-barrier", STROKE, "divergent barrier"},
    {"fence", STROKE, "fence"},
    {"launch", STROKE, "launch ends"},
    {"warp-border", UPRIGHT, "next warp"},
    {"group-border", UPRIGHT, "next group"},
};

// A user's text cannot pass for a style, as its quotes are escaped.
static bool occurs(const char *style, const char *drawing) {
    return strstr(drawing, intern_format("class=\"%s\"", style));
}

void slide_draw_legend(const slide *page, const char *drawing) {
    double words = 0, room = SLIDE_EDGE - SLIDE_MARGIN, across = SLIDE_MARGIN;
    for (size_t i = 0; i < SF_COUNT(entries); i++) {
        if (occurs(entries[i].style, drawing)) {
            words += slide_text_width(entries[i].meaning);
            room -= SAMPLE_WIDTH + SPACING;
        }
    }
    double type = fmax(SMALLEST_TYPE, fmin(LARGEST_TYPE, room / words));
    for (size_t i = 0; i < SF_COUNT(entries); i++) {
        if (!occurs(entries[i].style, drawing))
            continue;
        fprintf(page->out, "<path class=\"%s\" transform=\"translate(%.0f %d)\" d=\"%s\"/>",
                entries[i].style, across, DOWN, entries[i].sample);
        slide_text(page, "", across + SAMPLE_WIDTH, DOWN, type, SLIDE_EDGE, entries[i].meaning);
        across += SAMPLE_WIDTH + type * slide_text_width(entries[i].meaning) + SPACING;
    }
}

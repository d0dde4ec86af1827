#include "harness/report/formats/palette.h"

#include "kernels/runtime/files.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

// Okabe and Ito's colours and three of Paul Tol's, which colour-blind readers can tell apart. Black
// is the roof's.
enum { BLUE, ORANGE, GREEN, PINK, RED, GREY, SKY, WINE, OLIVE, INDIGO, COLOUR_COUNT };
static const char *const colours[COLOUR_COUNT] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                                  "#d55e00", "#777777", "#56b4e9", "#882255",
                                                  "#999933", "#332288"};

// gnuplot's numbers. Each filled shape follows its outline.
enum { CROSS = 2, BOX = 4, RING = 6, UP = 8, DOWN = 10, DIAMOND = 12, FILLED = 1 };

typedef struct {
    const char *name;
    int colour, point;
} look;

// Variants that share a figure and a colour differ in their points.
static const look looks[] = {
    {"auto", RED, RING + FILLED},
    {"serial", GREY, BOX + FILLED},
    {"threads", SKY, DIAMOND + FILLED},
    {"barrier", BLUE, BOX + FILLED},
    {"simd", ORANGE, UP + FILLED},
    {"hybrid", GREEN, DOWN + FILLED},
    {"jump", BLUE, BOX},
    {"jump-simd", ORANGE, UP},
    {"jump-hybrid", GREEN, DOWN},
    {"multipass", PINK, UP + FILLED},
    {"exact", WINE, DIAMOND + FILLED},
    {"compensated", OLIVE, UP + FILLED},
    {"one+barrier+cas", PINK, CROSS},
    {"openmp", INDIGO, DIAMOND},
    {"openblas", GREY, CROSS},
    {"clblast", WINE, RING},
    {"boost", OLIVE, CROSS},
    {"cub", WINE, CROSS},
    {"cub-graph", BLUE, CROSS},
    {"cub-atomic", ORANGE, CROSS},
    {"cub-reproducible", GREEN, CROSS},
    {"wyllie", BLUE, DIAMOND + FILLED},
    {"wyllie-async", ORANGE, DIAMOND},
    {"wyllie-grid", GREEN, BOX},
    {"wyllie-local", PINK, DOWN},
    {"sublists", INDIGO, UP},
    {"random-mate", OLIVE, DOWN + FILLED},
    {"claims", SKY, RING},
    {"splitters", RED, UP},
    {"chase", WINE, BOX},
    {"walk", GREY, RING},
    {"euler", BLUE, RING},
    {"rake-compress", OLIVE, DOWN + FILLED},
    {"counters", ORANGE, BOX + FILLED},
    {"kernel", BLUE, RING + FILLED},
    {"upload", INDIGO, RING},
    {"fused", RED, UP + FILLED},
    {"*-then-sum", BLUE, DOWN},
    {"blocked", RED, BOX + FILLED},
    {"per-pivot", BLUE, UP},
    {"private", GREEN, RING + FILLED},
    {"atomic", ORANGE, BOX + FILLED},
    {"unsafe-racy", PINK, RING},
};

static look look_of(const char *label) {
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(label, "@"), label);
    for (size_t i = 0; i < SF_COUNT(looks); i++)
        if (fnmatch(looks[i].name, name, 0) == 0)
            return looks[i];
    uint64_t hash = sf_hash(SF_HASH_START, name, strlen(name)) >> 8;
    return (look){NULL, (int)(hash % COLOUR_COUNT), BOX + (int)(hash / COLOUR_COUNT % 12)};
}

const char *colour_of(const char *label) { return colours[look_of(label).colour]; }

short_text style_of(const char *label) {
    const char *device = strchr(label, '@');
    int dashes = 1;
    if (device && strcmp(device, "@host") == 0)
        dashes = 2;
    else if (device && strcmp(device, "@cuda:0") != 0)
        dashes = 3 + (unsigned char)device[strlen(device) - 1] % 3;
    short_text style;
    snprintf(style.text, sizeof style.text, "pt %d ps 0.7 lw 1.5 dt %d lc '%s'",
             look_of(label).point % 16, dashes, colour_of(label));
    return style;
}

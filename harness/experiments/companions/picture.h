// A cell's picture. Only a row that is `ok` gets it.
#pragma once

#include "harness/measure/cell.h"

typedef enum {
    PALETTE_GLOW,   // from black through red to pale yellow, for counts
    PALETTE_SIGNED, // from blue through white, at 128, to red
} palette;

typedef struct {
    unsigned width;
    unsigned height;
    const uint8_t *shades; // 0 to 255, a row after another from the top
    palette colours;
} picture;

// For `verify`, once it has found the real input's result right. One picture per cell is enough.
sf_status attach_picture(cell *self, const picture *drawn);

// A cell's picture. It travels in the cell's metrics, so only a row that is `ok` has one.
#pragma once

#include "harness/measure/cell.h"

// The field of `metrics` that holds the PNG, in Base64, until the supervisor makes it a file.
#define PACKED_PICTURE "packed_picture"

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
bool has_picture(const cell *self);
sf_status attach_picture(cell *self, const picture *drawn);

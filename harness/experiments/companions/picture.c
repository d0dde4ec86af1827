#include "harness/experiments/companions/picture.h"

#include "harness/base/support.h"

#include <glib.h>
#include <png.h>
#include <stdlib.h>

enum { SHADES = 256, STOPS = 5, CHANNELS = 3 };

static const uint8_t stops[][STOPS][CHANNELS] = {
    [PALETTE_GLOW] = {{0, 0, 0}, {80, 20, 110}, {200, 50, 70}, {250, 160, 30}, {255, 255, 210}},
    [PALETTE_SIGNED] =
        {{10, 40, 110}, {80, 150, 210}, {250, 250, 250}, {230, 120, 80}, {120, 0, 20}},
};

static void blend(palette colours, uint8_t map[SHADES][CHANNELS]) {
    enum { SPAN = SHADES / (STOPS - 1) };
    for (int shade = 0; shade < SHADES; shade++) {
        const uint8_t *from = stops[colours][shade / SPAN];
        const uint8_t *to = stops[colours][shade / SPAN + 1];
        for (int channel = 0; channel < CHANNELS; channel++)
            map[shade][channel] =
                (uint8_t)(from[channel] + (to[channel] - from[channel]) * (shade % SPAN) / SPAN);
    }
}

sf_status attach_picture(cell *self, const picture *drawn) {
    uint8_t map[SHADES][CHANNELS];
    blend(drawn->colours, map);
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = drawn->width,
                       .height = drawn->height,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = SHADES};
    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree uint8_t *file = allocate(bytes, 1);
    if (!png_image_write_to_memory(&image, file, &bytes, 0, drawn->shades, 0, map))
        return sf_fail(SF_INVALID, "cannot encode a picture: %s", image.message);
    self->png = g_bytes_new(file, bytes);
    return SF_OK;
}

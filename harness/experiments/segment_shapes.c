#include "harness/experiments/segment_shapes.h"

#include "harness/base/numbers.h"

#include <glib.h>

bool shape_has_offsets(const char *name) {
    return !g_str_has_prefix(name, "rows") && !g_str_has_prefix(name, "columns");
}

// A skewed length has a tail like 1/x, so each power of two holds about as many elements.
static uint64_t next_length(const char *name, uint64_t length, GRand *random) {
    if (g_str_has_prefix(name, "skewed"))
        return (uint64_t)(1 / g_rand_double_range(random, 0x1p-30, 1)) - 1;
    if (g_str_has_prefix(name, "ragged"))
        return (uint64_t)g_rand_double_range(random, 1, 2 * (double)length);
    return length;
}

sf_segment_layout cut_in_shape(const char *name, uint64_t elements, uint64_t seed,
                               uint64_t *offsets) {
    uint64_t length = 1;
    if (strchr(name, '-'))
        parse_size(strchr(name, '-') + 1, &length);
    length = CLAMP(elements, 1, length);
    uint64_t segments = elements / length;
    if (!shape_has_offsets(name))
        return (sf_segment_layout){segments * length, segments, false, length,
                                   g_str_has_prefix(name, "rows") ? 1 : MAX(segments, 1)};
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)(seed ^ seed >> 32));
    uint64_t end = 0;
    for (segments = 0;; segments++) {
        if (offsets)
            offsets[segments] = end;
        if (end == elements)
            return sf_layout_of_offsets(elements, segments);
        bool is_giant = segments == 1 && g_str_has_prefix(name, "skewed");
        end =
            sf_least(elements, end + (is_giant ? elements / 4 : next_length(name, length, random)));
    }
}

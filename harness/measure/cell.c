#include "harness/measure/cell.h"

#include <math.h>

bool is_within_bound(cell *self, const char *what, double error, double bound) {
    if (!(fabs(error) <= bound && isfinite(bound))) {
        sf_set_error("%s is off by %g, and its bound is %g", what, error, bound);
        return false;
    }
    row_metrics *kept = &self->metrics;
    if (kept->error_bound.value == 0 ||
        fabs(error) * kept->error_bound.value > kept->error.value * bound) {
        kept->error = some_real(fabs(error));
        kept->error_bound = some_real(bound);
    }
    return true;
}

void record_count(cell *self, const char *name, uint64_t count) {
    self->metrics.counts = with_count(self->metrics.counts, name, (int64_t)count);
}

void record_part(cell *self, const char *name, double nanoseconds) {
    size_t part = 0;
    while (part < MOST_PARTS && self->parts[part].name && !text_is(self->parts[part].name, name))
        part++;
    g_assert(part < MOST_PARTS);
    if (!self->parts[part].name) {
        self->parts[part].name = name;
        self->parts[part].ns = g_array_new(false, false, sizeof nanoseconds);
    }
    g_array_append_val(self->parts[part].ns, nanoseconds);
}

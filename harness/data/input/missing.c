#include "harness/data/input/missing.h"

#include <string.h>

static void move_value(number_batch *batch, size_t bytes, size_t from, size_t to) {
    memmove((char *)batch->elements + to * bytes, (char *)batch->elements + from * bytes, bytes);
    if (batch->undecided)
        batch->as_f64[to] = batch->as_f64[from];
}

void drop_missing(number_batch *batches, unsigned inputs) {
    for (unsigned input = 0; input < inputs; input++) {
        number_batch *batch = &batches[input];
        size_t bytes = sf_type_bytes(batch->type);
        size_t kept = 0;
        for (size_t i = 0; i < batch->count; i++)
            if (!batches[0].missing[i] && !batches[inputs - 1].missing[i])
                move_value(batch, bytes, i, kept++);
        batch->count = kept;
    }
}

size_t fill_missing(gap_filler *filler, number_batch *batch) {
    size_t bytes = sf_type_bytes(batch->type);
    size_t kept = 0;
    size_t present = 0;
    if (batch->type == SF_F64) // it may have been an i64 until now
        filler->latest.f64 = filler->latest_as_f64;
    for (size_t i = 0; i < batch->count; i++) {
        if (!batch->missing[i]) {
            memcpy(&filler->latest, (char *)batch->elements + i * bytes, bytes);
            filler->latest_as_f64 = batch->undecided ? batch->as_f64[i] : filler->latest.f64;
            filler->has_value = true;
            present++;
        }
        filler->leading += !filler->has_value;
        if (!filler->has_value)
            continue;
        if (batch->undecided)
            batch->as_f64[kept] = filler->latest_as_f64;
        memcpy((char *)batch->elements + kept++ * bytes, &filler->latest, bytes);
    }
    batch->count = kept;
    return present;
}

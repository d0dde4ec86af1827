// Turns the templates included before this into the plain loop of an sf_scan_form.
#pragma once

#include "reduce/scan/form.h"

FUNCTION accumulator_t scan_singly(const sf_stretch *stretch, index_t begin, index_t end,
                                   accumulator_t running) {
    const element_t *elements = stretch->elements;
    result_t *results = stretch->results;
    bool is_exclusive = stretch->is_exclusive;
    for (index_t index = begin; index < end; index++) {
        accumulator_t after = combine(running, lift(elements[index], index));
        results[index] = result_of(is_exclusive ? running : after);
        running = after;
    }
    return running;
}

static void scan_serial(const sf_stretch *stretch, void *running) {
    *(accumulator_t *)running = scan_singly(stretch, 0, stretch->count, *(accumulator_t *)running);
}

// How the host's loops go through a range: a step of LANES elements at a time. Steps begin where
// cache lines do, since a load that straddles two lines costs up to a third of the speed, even from
// memory. The first and the last step are then only partly inside the range.
//
// So the address decides which lane takes the first element. That only rotates the lanes, and a
// tree that combines each lane with the one half-way round gives the same bits regardless.
#pragma once

#include "sync/catalogue.h"
#include "sync/operator.h"

// With as many lanes as all the streams of load/chunk.cl have, its depth holds here too. Where no
// depth matters, an operator may take fewer, to leave AVX2 enough registers.
#ifndef STEP_BYTES
#define STEP_BYTES ((size_t)SF_CHUNK_STREAMS * SF_CHUNK_STEP_BYTES)
#endif

// Lanes reorder the elements, and need each part of their totals in an array of its own.
#if defined(EACH_PART) || defined(FOLD_RANGE)
#define HAS_LANES COMMUTATIVE
#else
#define HAS_LANES (COMMUTATIVE && sizeof(accumulator_t) <= sizeof(u64))
#endif
#define LANES (HAS_LANES ? STEP_BYTES / sizeof(element_t) : 1)
#define EACH_LANE                                                                                  \
    ACROSS_LANES                                                                                   \
    for (u32 lane = 0; lane < LANES; lane++)
// A tree that ends in lane 0. The other of a pair is `lane + half`.
#define EACH_PAIR_OF_LANES                                                                         \
    UNROLL                                                                                         \
    for (int level = __builtin_ctz(LANES) - 1, half = LANES / 2; level >= 0; level--, half /= 2)   \
        ACROSS_LANES                                                                               \
    for (int lane = 0; lane < half; lane++)

// Vectors compare most cheaply at the width of their elements.
#if ELEMENT_BITS == 32
typedef i32 lane_t;
#else
typedef i64 lane_t;
#endif

// A step may begin before the array does, and what is prefetched may lie beyond it.
FUNCTION const element_t *step_at(const element_t *elements, index_t step) {
    return (const element_t *)((uintptr_t)elements + step * sizeof *elements); // NOLINT
}

// The hardware's own prefetcher starts anew in every page.
FUNCTION void prefetch_beyond(const element_t *elements, index_t step) {
    enum {
        AHEAD = 4096 / sizeof(element_t),
        LINE = (64 + sizeof(element_t) - 1) / sizeof(element_t)
    };
    UNROLL
    for (size_t line = LINE; line <= LANES; line += LINE)
        prefetch_line(step_at(elements, step + AHEAD + line));
}

// `VISIT(is_inside, value, partner)` sees `step` and `lane`. Outside, both values are zeros.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define VISIT_RANGE(VISIT, elements, partners, begin, end)                                         \
    do {                                                                                           \
        index_t skew = (uintptr_t)step_at(elements, begin) / sizeof(element_t) % LANES;            \
        index_t step = (begin)-skew;                                                               \
        if (skew) {                                                                                \
            VISIT_PART_OF_STEP(VISIT, elements, partners, skew, sf_least((end)-step, LANES));      \
            step += LANES;                                                                         \
        }                                                                                          \
        for (; step + LANES <= (end); step += LANES) {                                             \
            prefetch_beyond(elements, step);                                                       \
            if (INPUT_COUNT == 2)                                                                  \
                prefetch_beyond(partners, step);                                                   \
            EACH_LANE {                                                                            \
                VISIT(true, (elements)[step + lane], (partners)[step + lane]);                     \
            }                                                                                      \
        }                                                                                          \
        if (step < (end))                                                                          \
            VISIT_PART_OF_STEP(VISIT, elements, partners, 0, (end)-step);                          \
    } while (0)

#define VISIT_PART_OF_STEP(VISIT, elements, partners, from, to)                                    \
    do {                                                                                           \
        lane_t first = (lane_t)(from), beyond = (lane_t)(to);                                      \
        const element_t *values = step_at(elements, step), *others = step_at(partners, step);      \
        EACH_LANE {                                                                                \
            bool is_inside = ((lane_t)lane >= first) & ((lane_t)lane < beyond);                    \
            element_t value = is_inside ? values[lane] : (element_t){0};                           \
            element_t partner = is_inside ? others[lane] : (element_t){0};                         \
            (void)value, (void)partner;                                                            \
            VISIT(is_inside, value, partner);                                                      \
        }                                                                                          \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

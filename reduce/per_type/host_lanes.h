// How the host's loops go through a range: in a few streams, each a step of LANES elements at a
// time. Steps begin where cache lines do, since a load that straddles two lines costs up to a third
// of the speed, even from memory. A stream's first and last steps are then only partly inside it.
//
// So the address decides which lane takes a stream's first element. That only rotates the lanes,
// and a tree that combines each lane with the one half-way round gives the same bits regardless.
#pragma once

#include "sync/catalogue.h"
#include "sync/operator.h"

#define STREAMS SF_CHUNK_STREAMS
// Lanes reorder the elements, and need each part of their totals in an array of its own.
#if defined(EACH_PART) || defined(FOLD_RANGE)
#define HAS_LANES COMMUTATIVE
#else
#define HAS_LANES (COMMUTATIVE && sizeof(accumulator_t) <= sizeof(u64))
#endif
#define LANES (HAS_LANES ? SF_CHUNK_STEP_BYTES / sizeof(element_t) : 1)

#define EACH_LANE                                                                                  \
    ACROSS_LANES                                                                                   \
    for (u32 lane = 0; lane < LANES; lane++)
#define EACH_STREAM                                                                                \
    UNROLL                                                                                         \
    for (u32 stream = 0; stream < STREAMS; stream++)

// The hardware's own prefetcher is a fifth slower from the last cache.
FUNCTION void prefetch_step(const element_t *step) {
    enum { AHEAD_BYTES = 1024, LINE_BYTES = 64 };
    for (size_t at = LINE_BYTES; at <= LANES * sizeof *step; at += LINE_BYTES)
        prefetch_line((const void *)((uintptr_t)step + AHEAD_BYTES + at));
}

// `VISIT(is_inside, value, partner, index)` sees `stream` and `lane`. Outside, both values are
// zeros. NOLINTBEGIN(bugprone-macro-parentheses)
#define VISIT_PART_OF_STEP(VISIT, elements, partners, step, from, to)                              \
    do {                                                                                           \
        lane_t first = (lane_t)((from) - (step)), beyond = (lane_t)sf_least((to) - (step), LANES); \
        const element_t *values = STEP_AT(elements, step), *others = STEP_AT(partners, step);      \
        EACH_LANE {                                                                                \
            bool is_inside = ((lane_t)lane >= first) & ((lane_t)lane < beyond);                    \
            element_t value = is_inside ? values[lane] : 0;                                        \
            element_t partner = is_inside ? others[lane] : 0;                                      \
            (void)value, (void)partner;                                                            \
            VISIT(is_inside, value, partner, (step) + lane);                                       \
        }                                                                                          \
    } while (0)

#define VISIT_RANGE(VISIT, elements, partners, begin, end)                                         \
    do {                                                                                           \
        index_t length = ((end) - (begin)) / (STREAMS * LANES) * LANES;                            \
        index_t skew = (uintptr_t)((elements) + (begin)) / sizeof(element_t) % LANES;              \
        index_t done = skew ? LANES : 0;                                                           \
        EACH_STREAM {                                                                              \
            index_t from = (begin) + stream * length;                                              \
            index_t to = stream + 1 < STREAMS ? from + length : (end);                             \
            if (skew)                                                                              \
                VISIT_PART_OF_STEP(VISIT, elements, partners, from - skew, from, to);              \
        }                                                                                          \
        for (; done < length; done += LANES) {                                                     \
            EACH_STREAM {                                                                          \
                index_t step = (begin) + stream * length + done - skew;                            \
                prefetch_step((elements) + step);                                                  \
                if (INPUT_COUNT == 2)                                                              \
                    prefetch_step((partners) + step);                                              \
                EACH_LANE {                                                                        \
                    VISIT(true, (elements)[step + lane], (partners)[step + lane], step + lane);    \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
        EACH_STREAM {                                                                              \
            index_t from = (begin) + stream * length;                                              \
            index_t to = stream + 1 < STREAMS ? from + length : (end);                             \
            for (index_t step = from + done - skew; step < to; step += LANES)                      \
                VISIT_PART_OF_STEP(VISIT, elements, partners, step, step, to);                     \
        }                                                                                          \
    } while (0)
// NOLINTEND(bugprone-macro-parentheses)

// A step may begin before the array does.
#define STEP_AT(elements, step)                                                                    \
    ((const element_t *)((uintptr_t)(elements) + (step) * sizeof(element_t)))

// Vectors compare most cheaply at the width of their elements.
#if ELEMENT_BITS == 32
typedef i32 lane_t;
#else
typedef i64 lane_t;
#endif

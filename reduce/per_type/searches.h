// The host's searches for the best element, or with FINDS_PLACE for where it is. Vectors compare
// elements more quickly than keys. That passes over NaN, so each lane also adds its elements up:
// only a sum of NaN calls for a closer look.
#pragma once

enum { BLOCK = (128 << 10) / sizeof(element_t), NOWHERE = BLOCK };

#define BEATS(one, other) (DESCENDING ? (one) > (other) : (one) < (other))
#if ELEMENT_IS_FLOAT
#define WORST (DESCENDING ? -INFINITY : INFINITY)
#define IS_NAN(value) __builtin_isunordered(value, value)
#else
#define WORST (DESCENDING ? LOWEST_KEY : HIGHEST_KEY)
#define IS_NAN(value) ((value)&0)
#endif

// Where two choices hang on one condition, GCC would keep the lanes in memory.
FUNCTION lane_t blend(lane_t mask, lane_t chosen, lane_t other) {
    return (chosen & mask) | (other & ~mask);
}

// A lane's note is the step that brought its best element. Or else its sign is the one that wins
// if the best element is a zero.
#ifdef FINDS_PLACE
#define FIRST_NOTE 0
#define NOTE(value) blend(-(lane_t)is_better, (lane_t)(step - begin), notes[lane])
#else
#define FIRST_NOTE (-DESCENDING)
#define JOIN_SIGNS(one, other) (DESCENDING ? (one) & (other) : (one) | (other))
#define NOTE(value) JOIN_SIGNS(notes[lane], (element_bits_t){value}.bits)
#endif

#define KEEP_BETTER(is_inside, value, partner)                                                     \
    element_t next = (is_inside) ? (value) : WORST, so_far = best[lane];                           \
    bool is_better = BEATS(next, so_far);                                                          \
    best[lane] = is_better ? next : so_far;                                                        \
    notes[lane] = NOTE(next);                                                                      \
    sums[lane] += ELEMENT_IS_FLOAT ? (value) : 0

FUNCTION KEY lowest_key(const element_t *elements, index_t begin, index_t end) {
    KEY lowest = HIGHEST_KEY;
    for (index_t index = begin; index < end; index++)
        lowest = lower(lowest, key_of(elements[index]));
    return lowest;
}

FUNCTION lane_t first_nan(const element_t *block, lane_t count) {
    lane_t first = NOWHERE;
    for (lane_t item = 0; item < count; item++)
        first = lower(first, IS_NAN(block[item]) ? item : NOWHERE);
    return first;
}

FUNCTION accumulator_t search_block(const element_t *elements, index_t begin, index_t end) {
    element_t best[LANES], sums[LANES];
    lane_t notes[LANES];
    EACH_LANE {
        best[lane] = WORST;
        sums[lane] = 0;
        notes[lane] = FIRST_NOTE;
    }
    VISIT_RANGE(KEEP_BETTER, elements, elements, begin, end);
    element_t winners[LANES];
    EACH_LANE {
        winners[lane] = best[lane];
    }
    EACH_PAIR_OF_LANES {
        winners[lane] =
            BEATS(winners[lane + half], winners[lane]) ? winners[lane + half] : winners[lane];
        sums[lane] += sums[lane + half];
#ifndef FINDS_PLACE
        notes[lane] = JOIN_SIGNS(notes[lane], notes[lane + half]);
#endif
    }
    element_t winner = winners[0], sum = sums[0];
#ifdef FINDS_PLACE
    lane_t place = IS_NAN(sum) ? first_nan(elements + begin, (lane_t)(end - begin)) : NOWHERE;
    if (place == NOWHERE) {
#pragma omp simd reduction(min : place)
        for (u32 lane = 0; lane < LANES; lane++) {
            lane_t own = notes[lane] + (lane_t)lane;
            place = lower(place, best[lane] == winner ? own : NOWHERE);
        }
    }
    return lift(elements[begin + place], begin + place);
#else
    if (IS_NAN(sum))
        return lowest_key(elements, begin, end);
    if (ELEMENT_IS_FLOAT && winner == 0)
        winner = notes[0] < 0 ? -(element_t)0 : 0;
    return key_of(winner);
#endif
}

FUNCTION accumulator_t search(inputs_t inputs, index_t begin, index_t end) {
    accumulator_t best = identity();
    for (index_t at = begin; at < end; at += BLOCK) {
        best = combine(best, search_block(inputs.elements, at, sf_least(at + BLOCK, end)));
#ifdef FINDS_PLACE
        if (best.key == LOWEST_KEY) // as for NaN: nothing can beat it
            break;
#endif
    }
    return best;
}

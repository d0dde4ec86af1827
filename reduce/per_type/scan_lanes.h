// A scan of a stretch in vectors of VECTOR_BYTES: Kogge-Stone within each, and a running total from
// one to the next. A lane holds an accumulator, or with SPLITS one part of a careful sum.
#define LANE_COUNT (VECTOR_BYTES / sizeof(lane_t))
#define EACH_LANE(lane)                                                                            \
    ACROSS_LANES                                                                                   \
    for (u32 lane = 0; lane < LANE_COUNT; lane++)
#define vector_t FOR_WIDTH(vector_t)
#define places_t FOR_WIDTH(places_t)
#define all_of FOR_WIDTH(all_of)
#define shifted FOR_WIDTH(shifted)
#define joined FOR_WIDTH(joined)
#define scan_lanes FOR_WIDTH(scan_lanes)
#define put FOR_WIDTH(put)
#define scan_block FOR_WIDTH(scan_block)

#ifndef BLOCK_LENGTH
#define BLOCK_LENGTH 512
#ifdef SPLITS
typedef element_t lane_t;
#define LANE_IDENTITY 0
#define COMBINE_LANES(left, right) ((left) + (right))
#else
typedef accumulator_t lane_t;
#define LANE_IDENTITY identity()
#define COMBINE_LANES combine
#endif
typedef __typeof__(__builtin_choose_expr(sizeof(lane_t) == 4, (i32)0, (i64)0)) place_t;
#endif

typedef lane_t vector_t __attribute__((vector_size(VECTOR_BYTES)));
typedef place_t places_t __attribute__((vector_size(VECTOR_BYTES)));

VECTOR_UNIT FUNCTION vector_t all_of(lane_t value) { return value - (vector_t){0}; }

// Lane i gets lane i - distance, and the first lanes get the identity.
VECTOR_UNIT FUNCTION vector_t shifted(vector_t values, place_t distance) {
    vector_t moved = all_of(LANE_IDENTITY);
#ifdef __clang__
    for (u32 lane = distance; lane < LANE_COUNT; lane++)
        moved[lane] = values[lane - distance];
    return moved;
#else
    static const place_t counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    places_t places;
    memcpy(&places, counting, sizeof places);
    return __builtin_shuffle(moved, values, places + ((place_t)LANE_COUNT - distance));
#endif
}

VECTOR_UNIT FUNCTION vector_t joined(vector_t left, vector_t right) {
    vector_t both = {0};
    EACH_LANE (lane)
        both[lane] = COMBINE_LANES(left[lane], right[lane]);
    return both;
}

// Every lane of `running` holds the same total.
VECTOR_UNIT FUNCTION vector_t scan_lanes(vector_t values, vector_t *running, bool is_exclusive) {
    UNROLL
    for (u32 distance = 1; distance < LANE_COUNT; distance *= 2)
        values = joined(shifted(values, distance), values);
    vector_t scanned = joined(*running, is_exclusive ? shifted(values, 1) : values);
    *running = joined(*running, all_of(values[LANE_COUNT - 1]));
    return scanned;
}

VECTOR_UNIT FUNCTION void put(const sf_stretch *stretch, index_t at, const void *results) {
    char *target = (char *)((result_t *)stretch->results + at);
    size_t bytes = LANE_COUNT * sizeof(result_t);
    __builtin_prefetch((const element_t *)stretch->ahead + at, 0, 2);
#ifdef __x86_64__
    if (stretch->bypasses_cache && bytes >= 16) {
        UNROLL
        for (size_t done = 0; done < bytes; done += sizeof(__m128i)) {
            __m128i packet;
            memcpy(&packet, (const char *)results + done, sizeof packet);
            _mm_stream_si128((__m128i *)(target + done), packet);
        }
        return;
    }
#endif
    memcpy(target, results, bytes);
}

#ifdef SPLITS
// Adding and subtracting a large enough number rounds each element to a grid, on which all sums of
// the block are exact. What that leaves is so small that its own errors hardly count.
VECTOR_UNIT FUNCTION accumulator_t scan_block(const sf_stretch *stretch, index_t begin, index_t end,
                                              accumulator_t before) {
    const element_t *elements = stretch->elements;
    vector_t sizes = {0};
    for (index_t at = begin; at < end; at += LANE_COUNT)
        EACH_LANE (lane)
            sizes[lane] += absolute(elements[at + lane]);
    element_t size = absolute(before.sum) + absolute(before.lost);
    for (u32 lane = 0; lane < LANE_COUNT; lane++)
        size += sizes[lane];
    if (!(size < HUGE_TERM) || before.huge != 0)
        return scan_singly(stretch, begin, end, before);
    element_t grid = 4 * size, start = (before.sum + grid) - grid;
    vector_t coarse = all_of(start), fine = all_of((before.sum - start) + before.lost);
    for (index_t at = begin; at < end; at += LANE_COUNT) {
        vector_t values;
        memcpy(&values, elements + at, sizeof values);
        vector_t on_grid = (values + grid) - grid;
        values = scan_lanes(values - on_grid, &fine, stretch->is_exclusive) +
                 scan_lanes(on_grid, &coarse, stretch->is_exclusive);
        put(stretch, at, &values);
    }
    return (accumulator_t){coarse[0] + fine[0], rounded_away(coarse[0], fine[0]), 0};
}
#else
VECTOR_UNIT FUNCTION accumulator_t scan_block(const sf_stretch *stretch, index_t begin, index_t end,
                                              accumulator_t before) {
    const element_t *elements = stretch->elements;
    vector_t running = all_of(before);
    for (index_t at = begin; at < end; at += LANE_COUNT) {
        element_t __attribute__((vector_size(LANE_COUNT * sizeof(element_t)))) read;
        result_t __attribute__((vector_size(LANE_COUNT * sizeof(result_t)))) results = {0};
        vector_t values = {0};
        memcpy(&read, elements + at, sizeof read);
#ifdef ONLY_CONVERTS // in `lift` and `result_of`, which a loop would do in half vectors
        values = __builtin_convertvector(read, vector_t);
        values = scan_lanes(values, &running, stretch->is_exclusive);
        results = __builtin_convertvector(values, __typeof__(results));
#else
        EACH_LANE (lane)
            values[lane] = lift(read[lane], 0);
        values = scan_lanes(values, &running, stretch->is_exclusive);
        EACH_LANE (lane)
            results[lane] = result_of(values[lane]);
#endif
        put(stretch, at, &results);
    }
    return running[0];
}
#endif

VECTOR_UNIT static void FOR_WIDTH(scan_vector)(const sf_stretch *given, accumulator_t *running) {
    const sf_stretch stretch = *given; // so that no store can change it
    index_t whole = stretch.count / LANE_COUNT * LANE_COUNT;
    for (index_t begin = 0; begin < whole; begin += BLOCK_LENGTH)
        *running = scan_block(&stretch, begin, sf_least(begin + BLOCK_LENGTH, whole), *running);
    *running = scan_singly(&stretch, whole, stretch.count, *running);
#ifdef __x86_64__
    if (stretch.bypasses_cache)
        _mm_sfence();
#endif
}

#undef VECTOR_BYTES
#undef VECTOR_UNIT

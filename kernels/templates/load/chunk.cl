// A contiguous chunk per thread, which is what a CPU wants. The chunk is read as several streams
// to keep more cache misses in flight. A compiler vectorizes a loop over integers by itself, but
// may not regroup floats, so those get a total per lane of a few vectors.
#define STEP ((STEP_BYTES + sizeof(element_t) - 1) / sizeof(element_t))
#define LANES (ROUNDS && COMMUTATIVE ? STEP : 1)

FUNCTION accumulator_t fold_range(inputs_t inputs, index_t begin, index_t end) {
#ifdef SIFTS // the operator knows a quicker way through elements
    if (inputs.first_pass)
        return sift(inputs.elements, begin, end);
#elif defined(FOLDS_PAIRS)
    return fold_pairs(inputs, begin, end);
#endif
    index_t stream_length = (end - begin) / (STREAMS * STEP) * STEP;
    DECLARE_LANE_TOTALS;
    for (u32 stream = 0; stream < STREAMS; stream++)
        for (u32 lane = 0; lane < LANES; lane++)
            SET_LANE_TOTAL(identity());

#if !ROUNDS && defined(SCALAR)
    WIDEST_VECTORS
#endif
    for (index_t step = begin; step < begin + stream_length; step += LANES) {
        UNROLL
        for (u32 stream = 0; stream < STREAMS; stream++) {
            ACROSS_LANES
            for (u32 lane = 0; lane < LANES; lane++) {
                accumulator_t so_far = LANE_TOTAL;
                accumulator_t next = fetch(inputs, step + stream * stream_length + lane);
                SET_LANE_TOTAL(combine(so_far, next));
            }
        }
    }

    accumulator_t total = identity();
    for (u32 stream = 0; stream < STREAMS; stream++) {
        for (u32 lane = 0; lane < LANES; lane++) {
            accumulator_t of_lane = LANE_TOTAL;
            total = combine(total, of_lane);
        }
    }
    for (index_t index = begin + STREAMS * stream_length; index < end; index++)
        total = combine(total, fetch(inputs, index));
    return total;
}

FUNCTION accumulator_t load(inputs_t inputs, index_t thread, index_t threads) {
    index_t chunk = (inputs.count + threads * STEP - 1) / (threads * STEP) * STEP;
    index_t begin = smaller(thread * chunk, inputs.count);
    return fold_range(inputs, begin, smaller(begin + chunk, inputs.count));
}

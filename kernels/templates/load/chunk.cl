// A contiguous chunk per thread, which is what a CPU wants. The chunk is read as several streams
// to keep more cache misses in flight, and each stream in steps that fill a few vectors.
#define STEP (COMMUTATIVE ? STEP_BYTES / sizeof(element_t) : 1)

FUNCTION accumulator_t fold_range(inputs_t inputs, index_t begin, index_t end) {
    index_t stream_length = (end - begin) / (STREAMS * STEP) * STEP;
    accumulator_t totals[STREAMS * STEP];
    for (u32 slot = 0; slot < STREAMS * STEP; slot++)
        totals[slot] = identity();

    for (index_t step = begin; step < begin + stream_length; step += STEP) {
        UNROLL
        for (u32 stream = 0; stream < STREAMS; stream++) {
            UNROLL
            for (u32 lane = 0; lane < STEP; lane++) {
                accumulator_t next = fetch(inputs, step + stream * stream_length + lane);
                totals[stream * STEP + lane] = combine(totals[stream * STEP + lane], next);
            }
        }
    }

    accumulator_t total = identity();
    for (u32 slot = 0; slot < STREAMS * STEP; slot++)
        total = combine(total, totals[slot]);
    for (index_t index = begin + STREAMS * stream_length; index < end; index++)
        total = combine(total, fetch(inputs, index));
    return total;
}

FUNCTION accumulator_t load(inputs_t inputs, index_t thread, index_t threads) {
    index_t chunk = (inputs.count + threads * STEP - 1) / (threads * STEP) * STEP;
    index_t begin = smaller(thread * chunk, inputs.count);
    return fold_range(inputs, begin, smaller(begin + chunk, inputs.count));
}

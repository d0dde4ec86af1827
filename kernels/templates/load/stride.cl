// A grid stride: many inputs per thread, and neighbouring threads read neighbouring inputs, which
// a GPU merges into one transaction. A CPU runs one thread at a time and wastes its cache lines.
FUNCTION accumulator_t load(inputs_t inputs, index_t thread, index_t threads) {
    accumulator_t total = identity();
    for (index_t index = thread; index < inputs.count; index += threads)
        total = combine(total, fetch(inputs, index));
    return total;
}

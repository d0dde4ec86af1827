// One input per thread: the most parallelism, and the most synchronization per input.
FUNCTION accumulator_t load(inputs_t inputs, index_t thread, index_t threads) {
    if (thread >= inputs.count)
        return identity();
    return fetch(inputs, thread);
}

// Two inputs per thread, a group apart. The first addition happens during the load, where `one`
// leaves half of its threads idle from the start.
FUNCTION accumulator_t load(inputs_t inputs, index_t thread, index_t threads) {
    index_t first = thread + thread / GROUP_SIZE * GROUP_SIZE;
    index_t second = first + GROUP_SIZE;
    return combine(first < inputs.count ? fetch(inputs, first) : identity(),
                   second < inputs.count ? fetch(inputs, second) : identity());
}

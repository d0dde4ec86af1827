// What a pass reads: elements the first time, and the groups' results after that.
typedef struct {
    GLOBAL const element_t *elements;
    GLOBAL const accumulator_t *partials;
    index_t count;
    bool first_pass; // a constant in each kernel, so testing it costs nothing
} inputs_t;

FUNCTION inputs_t from_elements(GLOBAL const element_t *elements, index_t count) {
    inputs_t inputs = {elements, 0, count, true};
    return inputs;
}

FUNCTION inputs_t from_partials(GLOBAL const accumulator_t *partials, index_t count) {
    inputs_t inputs = {0, partials, count, false};
    return inputs;
}

FUNCTION accumulator_t fetch(inputs_t inputs, index_t index) {
    if (inputs.first_pass)
        return lift(inputs.elements[index], index);
    return inputs.partials[index];
}

FUNCTION index_t smaller(index_t one, index_t other) { return one < other ? one : other; }

// What a pass reads: elements the first time, and the groups' results after that.
typedef struct {
    GLOBAL const element_t *elements;
    GLOBAL const element_t *partners; // the second input; the first again if there is only one
    GLOBAL const accumulator_t *partials;
    index_t count;
    bool first_pass; // a constant in each kernel, so testing it costs nothing
    bool carefully;  // likewise
} inputs_t;

FUNCTION inputs_t from_elements(GLOBAL const element_t *elements, GLOBAL const element_t *partners,
                                index_t count) {
    inputs_t inputs = {elements, partners, 0, count, true, false};
    return inputs;
}

FUNCTION inputs_t from_partials(GLOBAL const accumulator_t *partials, index_t count) {
    inputs_t inputs = {0, 0, partials, count, false, false};
    return inputs;
}

// The first parameters of a kernel that reads the elements, and what they amount to.
#define INPUT_PARAMETERS                                                                           \
    GLOBAL const element_t *elements, index_t offset, GLOBAL const element_t *partners,            \
        index_t partner_offset, index_t count
#define INPUTS from_elements(elements + offset, partners + partner_offset, count)

#ifdef TWO_INPUTS
#define LIFT_BY(function, value, partner, index) function(value, partner)
#else
#define LIFT_BY(function, value, partner, index) function(value, index)
#endif

#ifdef RECOVERS // from an overflow, by folding the same elements again
FUNCTION inputs_t with_care(inputs_t inputs) {
    inputs.carefully = true;
    return inputs;
}
#define LIFT(inputs, value, partner, index)                                                        \
    ((inputs).carefully ? LIFT_BY(lift_carefully, value, partner, index)                           \
                        : LIFT_BY(lift, value, partner, index))
#define RETURN_FOLDED(fold, inputs, first, second)                                                 \
    accumulator_t quick = fold(inputs, first, second);                                             \
    if (!(inputs).first_pass)                                                                      \
        return quick;                                                                              \
    return is_small(true_size(quick)) ? as_small(true_size(quick))                                 \
                                      : fold(with_care(inputs), first, second)
#else
#define LIFT(inputs, value, partner, index) LIFT_BY(lift, value, partner, index)
#define RETURN_FOLDED(fold, inputs, first, second) return fold(inputs, first, second)
#endif

FUNCTION accumulator_t fetch(inputs_t inputs, index_t index) {
    if (inputs.first_pass)
        return LIFT(inputs, inputs.elements[index], inputs.partners[index], index);
    return inputs.partials[index];
}

FUNCTION index_t smaller(index_t one, index_t other) { return one < other ? one : other; }

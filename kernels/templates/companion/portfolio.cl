// Put before a load stage, this makes it price each option where it would have read an element. The
// prices never reach memory, and the group and grid stages are those of any sum.
FUNCTION accumulator_t fetch_price(inputs_t inputs, index_t index) {
    if (inputs.first_pass)
        return put_price(inputs.elements, inputs.count, index);
    return fetch(inputs, index);
}
#define fetch fetch_price

// A price is too long for its unrolled copies to be joined into vectors again.
#undef ACROSS_LANES
#define ACROSS_LANES WIDEST_VECTORS

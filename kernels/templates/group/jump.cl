// A sum by pointer jumping, with a barrier between rounds. It does a tree's additions in the
// operands' order, and pays for following pointers where a tree computes its addresses.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    group_jump(mine, slots, GROUP_SIZE);
    return slots[0];
}

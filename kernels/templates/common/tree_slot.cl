// Where a thread's value enters a halving tree. The tree joins slots that lie far apart, which
// reorders the operands; in bit-reversed slots, neighbours meet first and the order survives.
FUNCTION u32 tree_slot(u32 thread, u32 width) {
    if (COMMUTATIVE)
        return thread;
    u32 reversed = 0;
    for (u32 bit = 1; bit < width; bit *= 2)
        reversed = 2 * reversed + ((thread & bit) != 0);
    return reversed;
}

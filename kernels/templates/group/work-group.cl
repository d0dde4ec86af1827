// OpenCL's own reduction of a whole group. The driver brings the local memory and the barriers.
FUNCTION accumulator_t group_reduce(accumulator_t mine, LOCAL accumulator_t *slots) {
    scalars_t total = {mine};
    group_barrier(); // against no race: Intel's CPU runtime gets some maxima wrong without it
    UNROLL
    for (u32 scalar = 0; scalar < SCALARS; scalar++)
        total.of[scalar] = SCALAR_OP(work_group_reduce_)(total.of[scalar]);
    return total.whole;
}

// OpenCL's own reduction of a sub-group, in whatever way and order the driver likes.
FUNCTION accumulator_t warp_total(accumulator_t mine) {
    scalars_t total = {mine};
    UNROLL
    for (u32 scalar = 0; scalar < SCALARS; scalar++)
        total.of[scalar] = SCALAR_OP(sub_group_reduce_)(total.of[scalar]);
    return total.whole;
}

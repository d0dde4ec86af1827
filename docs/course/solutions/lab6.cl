// Sklansky's scan: the upper half of each block of slots adds the last slot of the lower half.
kernel void scan(global const T *in, global T *out, local T *slots, int n) {
    int me = get_local_id(0);
    int at = get_global_id(0);
    slots[me] = at < n ? in[at] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int span = 1; span < GROUP_SIZE; span *= 2) {
        if (me & span)
            slots[me] += slots[me / span * span - 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (at < n)
        out[at] = slots[me];
}

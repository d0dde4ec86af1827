// Neighbours meet first, each pair in the work-item of its left slot.
kernel void sum(global const T *in, global T *out, local T *slots, int n) {
    int me = get_local_id(0);
    int at = get_global_id(0);
    slots[me] = at < n ? in[at] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int distance = 1; distance < GROUP_SIZE; distance *= 2) {
        if (me % (2 * distance) == 0)
            slots[me] += slots[me + distance];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (me == 0)
        out[get_group_id(0)] = slots[0];
}

// Each group is to write the sum of its elements.
kernel void sum(global const T *in, global T *out, local T *slots, int n) {
    int me = get_local_id(0);
    int at = get_global_id(0);
    slots[me] = at < n ? in[at] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Add up the slots here, so that slots[0] has their sum.

    if (me == 0)
        out[get_group_id(0)] = slots[0];
}

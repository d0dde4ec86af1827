// Each group is to leave the running sums of its own elements, by Kogge and Stone's steps.
kernel void scan(global const T *in, global T *out, local T *slots, int n) {
    int me = get_local_id(0);
    int at = get_global_id(0);
    slots[me] = at < n ? in[at] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int distance = 1; distance < GROUP_SIZE; distance *= 2) {
        if (me >= distance)
            slots[me] += slots[me - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (at < n)
        out[at] = slots[me];
}

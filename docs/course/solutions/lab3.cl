// One work-item takes the last 8 slots, so nobody has to wait for anybody. The group has at least 8.
kernel void sum(global const T *in, global T *out, local T *slots, int n) {
    int me = get_local_id(0);
    int at = get_global_id(0);
    slots[me] = at < n ? in[at] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int active = GROUP_SIZE / 2; active >= 8; active /= 2) {
        if (me < active)
            slots[me] += slots[me + active];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0)
        for (int slot = 1; slot < 8; slot++)
            slots[0] += slots[slot];

    if (me == 0)
        out[get_group_id(0)] = slots[0];
}

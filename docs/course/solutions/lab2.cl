// The first work-items do the work, on neighbouring slots: whole warps rest, and no bank is hit twice.
kernel void sum(global const T *in, global T *out, local T *slots, int n) {
    int me = get_local_id(0);
    int at = get_global_id(0);
    slots[me] = at < n ? in[at] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int active = GROUP_SIZE / 2; active > 0; active /= 2) {
        if (me < active)
            slots[me] += slots[me + active];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (me == 0)
        out[get_group_id(0)] = slots[0];
}

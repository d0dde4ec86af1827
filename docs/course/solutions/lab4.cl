// A grid stride covers the input with any number of groups. The next launch sums their totals.
kernel void sum(global const T *in, global T *out, local T *slots, int n) {
    int me = get_local_id(0);
    T mine = 0;
    for (int at = get_global_id(0); at < n; at += get_global_size(0))
        mine += in[at];
    slots[me] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int active = GROUP_SIZE / 2; active > 0; active /= 2) {
        if (me < active)
            slots[me] += slots[me + active];
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (me == 0)
        out[get_group_id(0)] = slots[0];
}

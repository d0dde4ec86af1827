// Each group adds the total of the one before it, in the hope that the last gets the whole sum.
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

    int group = get_group_id(0);
    if (me == 0) {
        T before = group > 0 ? out[group - 1] : 0;
        out[group] = before + slots[0];
    }
}

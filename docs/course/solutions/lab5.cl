// All work-items read their targets before any of them writes.
kernel void sum(global const T *in, global T *out, local T *slots, int n) {
    int me = get_local_id(0);
    int at = get_global_id(0);
    local int next[GROUP_SIZE]; // GROUP_SIZE ends the list
    slots[me] = at < n ? in[at] : 0;
    next[me] = me + 1;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int reach = 1; reach < GROUP_SIZE; reach *= 2) {
        int target = next[me];
        T value = target < GROUP_SIZE ? slots[target] : 0;
        int beyond = target < GROUP_SIZE ? next[target] : target;
        barrier(CLK_LOCAL_MEM_FENCE);
        slots[me] += value;
        next[me] = beyond;
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (me == 0)
        out[get_group_id(0)] = slots[0];
}

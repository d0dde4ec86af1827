// Pointer jumping: in the end each slot is to hold the sum from itself to the end of the list.
kernel void sum(global const T *in, global T *out, local T *slots, int n) {
    int me = get_local_id(0);
    int at = get_global_id(0);
    local int next[GROUP_SIZE]; // GROUP_SIZE ends the list
    slots[me] = at < n ? in[at] : 0;
    next[me] = me + 1;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int reach = 1; reach < GROUP_SIZE; reach *= 2) {
        int target = next[me];
        if (target < GROUP_SIZE) {
            slots[me] += slots[target];
            next[me] = next[target];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    if (me == 0)
        out[get_group_id(0)] = slots[0];
}

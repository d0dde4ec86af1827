// Jumps in local memory first, for as long as a link stays inside the group's tile of nodes. These
// rounds cost a barrier instead of a launch, but only help where neighbours in the list are
// neighbours in memory.
JOB_KERNEL(jump_in_tiles) {
    LOCAL_STORAGE node_t tile[GROUP_SIZE];
    u32 jumps = 0;
    for (u32 first = (u32)group_id() * GROUP_SIZE; first < settings.count;
         first += (u32)group_count() * GROUP_SIZE) {
        u32 index = first + local_id();
        node_t mine = make_node(END, 0);
        if (index < settings.count)
            mine = nodes[index];
        for (u32 reach = 1; reach < GROUP_SIZE; reach *= 2) {
            tile[local_id()] = mine;
            group_barrier();
            if (mine.link - first < GROUP_SIZE) {
                mine = joined(mine, tile[mine.link - first]);
                jumps++;
            }
            group_barrier();
        }
        if (index < settings.count)
            nodes[index] = mine;
    }
    tally_jumps(counters, jumps);
}

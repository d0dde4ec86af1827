// The groups of a cluster run at once and can reach each other's local memory, so they combine
// without global memory. The host combines the clusters' results.
#if __CUDA_ARCH__ >= 900
#define cluster_barrier() (__cluster_barrier_arrive(), __cluster_barrier_wait())
#define of_member(variable, member) (*(accumulator_t *)__cluster_map_shared_rank(&variable, member))
#else // compile with -arch=sm_90 or later
#define cluster_barrier() __trap()
#define of_member(variable, member) (variable)
#endif

KERNEL void reduce_in_clusters(INPUT_PARAMETERS, GLOBAL accumulator_t *results) {
    LOCAL_STORAGE accumulator_t slots[SLOTS];
    LOCAL_STORAGE accumulator_t group_total;
    accumulator_t total = fold_group(INPUTS, slots);
    if (thread_id() == 0)
        group_total = total;
    cluster_barrier();
    if (thread_id() == 0 && group_id() % CLUSTER_SIZE == 0) {
        for (u32 member = 1; member < CLUSTER_SIZE; member++)
            total = combine(total, of_member(group_total, member));
        results[group_id() / CLUSTER_SIZE] = total;
    }
    cluster_barrier(); // a group's local memory ends with it
}

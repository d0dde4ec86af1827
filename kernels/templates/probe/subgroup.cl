// Compiles only where sub-groups exist, and reports their width.
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#if FIXED_WIDTH
#define WIDTH_ATTRIBUTE __attribute__((intel_reqd_sub_group_size(FIXED_WIDTH)))
#else
#define WIDTH_ATTRIBUTE
#endif

__kernel WIDTH_ATTRIBUTE void probe(__global uint *width) {
    uint mine = get_sub_group_size();
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        *width = mine;
}

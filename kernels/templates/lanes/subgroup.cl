// A warp is an OpenCL sub-group.
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// The driver decides which local ids share a sub-group, so threads are numbered by sub-group.
#define thread_id() (get_sub_group_id() * WARP_WIDTH + get_sub_group_local_id())
#define warp_sync() sub_group_barrier(CLK_LOCAL_MEM_FENCE)

#ifdef EMULATED_SUB_GROUPS
// Their barrier is the work-group's in disguise: every sub-group has to reach it.
#define in_first_warp() true
#else
#define in_first_warp() (get_sub_group_id() == 0)
#endif

#ifdef cl_intel_subgroups
#define read_lane intel_sub_group_shuffle
#else
#define read_lane sub_group_shuffle
#endif
#define shuffle_word_up(word, distance)                                                            \
    read_lane(word, (get_sub_group_local_id() + WARP_WIDTH - (distance)) % WARP_WIDTH)
#define shuffle_word_down(word, distance)                                                          \
    read_lane(word, (get_sub_group_local_id() + (distance)) % WARP_WIDTH)
#define shuffle_word_xor(word, distance) read_lane(word, get_sub_group_local_id() ^ (distance))

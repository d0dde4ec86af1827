#define work_group_barrier(flags, ...) barrier(flags)

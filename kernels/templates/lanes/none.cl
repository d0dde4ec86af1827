// For group stages that know nothing of warps.
#define thread_id() local_id()

// A warp is 32 consecutive threads of an NVIDIA GPU. They do not run in lock-step, so the prelude's
// warp_sync and shuffles name the whole warp.
#define thread_id() local_id()
#define in_first_warp() (local_id() < WARP_WIDTH)

// Nodes, and the frame of a step. A step is one launch, or one parallel loop of the host.
#if ELEMENT_IS_FLOAT
typedef element_t value_t;
#elif ELEMENT_BITS == 32
typedef u32 value_t;
#else
typedef u64 value_t; // wraps on the way, and is right in the end if the result fits
#endif

typedef struct {
    u32 link;
#if ELEMENT_IS_FLOAT
    f32 drift; // 0 unless the value is large; see values.cl
#endif
    value_t value; // of the nodes from this one up to its link
} node_t;

typedef union {
    node_t node; // of 32-bit values
    u64 word;
} pair_t;

#define AS_FIELD(type, name) GLOBAL type *name;
typedef struct {
    JOB_BUFFERS(AS_FIELD)
    settings_t settings;
    u32 thread;
    u32 threads;
} job_t;

#ifdef KERNEL
#define AS_PARAMETER(type, name) GLOBAL type *name,
#define AS_VALUE(type, name) name,
#define JOB_KERNEL(name) KERNEL void name(JOB_BUFFERS(AS_PARAMETER) settings_t settings)
#define THIS_JOB                                                                                   \
    {                                                                                              \
        JOB_BUFFERS(AS_VALUE)                                                                      \
        settings, (u32)group_id() * GROUP_SIZE + local_id(), (u32)group_count() * GROUP_SIZE       \
    }
#define STEP(name)                                                                                 \
    FUNCTION void name##_step(job_t job);                                                          \
    JOB_KERNEL(name) {                                                                             \
        job_t job = THIS_JOB;                                                                      \
        name##_step(job);                                                                          \
    }                                                                                              \
    FUNCTION void name##_step(job_t job)
#else
#define STEP(name) FUNCTION void name##_step(job_t job)
#endif

// A thread's share of `count` items: a chunk on a CPU, a grid stride on a GPU.
#ifdef ON_CPU
#define share_begin(count) ((u32)((u64)(count)*job.thread / job.threads))
#define share_end(count) ((u32)((u64)(count) * (job.thread + 1) / job.threads))
#define SHARE_STRIDE 1
#else
#define share_begin(count) job.thread
#define share_end(count) (count)
#define SHARE_STRIDE job.threads
#endif
#define EACH_OWN(item, count)                                                                      \
    for (u32 item = share_begin(count), own_end = share_end(count); (item) < own_end;              \
         (item) += SHARE_STRIDE)
#define EACH_OWN_NODE(node) EACH_OWN (node, job.settings.count)

FUNCTION void tally(GLOBAL u32 *counter, u32 amount) {
    if (amount)
        atomic_add_u32(counter, amount);
}

// The first sum may wrap, and the coarse one tells the host how often. A carry would need the old
// value, and a GPU then no longer merges a warp's additions into one.
FUNCTION void tally_jumps(GLOBAL u32 *counters, u32 jumps) {
    tally(counters + JUMPS, jumps);
    tally(counters + COARSE_JUMPS, jumps / JUMPS_PER_COARSE);
}

// A node that a CPU's thread will soon come to, so that it can ask for its memory ahead.
FUNCTION u32 later_node(job_t job, u32 node) {
    return node + 32 < job.settings.count ? node + 32 : node;
}

FUNCTION bool is_not_needed(job_t job) { return job.settings.is_fallback && !job.counters[UNFIT]; }

FUNCTION bool is_stray(u32 link, settings_t settings) {
    return link >= settings.count && link != END;
}

// A stray link passes for END, so that nothing reads out of bounds before the host has refused it.
FUNCTION u32 link_of(u32 node, u32 link, settings_t settings) {
    return link >= settings.count || (link == node && settings.mode != ADD_ALL_WEIGHTS) ? END
                                                                                        : link;
}

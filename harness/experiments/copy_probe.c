#include "harness/experiments/copy_probe.h"

#include "harness/experiments/tools.h"
#include "kernels/runtime/team.h"

#include <string.h>
#ifdef __x86_64__
#include <emmintrin.h>
#endif

enum { LINE = 64, PAGE = 4096 };

static const struct {
    unsigned tasks_per_thread; // 0 for one thread alone
    bool bypasses_cache;       // or else it is the C library's copy
    unsigned prefetched_bytes;
} settings[COPY_SETTINGS] = {{0, false, 0}, {1, false, 0},   {16, false, 0},
                             {1, true, 0},  {1, true, PAGE}, {16, true, PAGE}};

typedef struct {
    const char *source;
    char *target;
    size_t setting;
} copying;

// Returns where it has stopped.
static uint64_t stream_lines(const copying *job, uint64_t at, uint64_t end) {
#ifdef __x86_64__
    uint64_t head = sf_least(end - at, -(uintptr_t)(job->target + at) % LINE);
    const char *source = job->source, *ahead = source + settings[job->setting].prefetched_bytes;
    char *target = job->target;
    memcpy(target + at, source + at, head);
    for (at += head; at + LINE <= end; at += LINE) {
        __builtin_prefetch(ahead + at, 0, 2);
#pragma GCC unroll 4
        for (uint64_t part = 0; part < LINE; part += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(target + at + part),
                             _mm_loadu_si128((const __m128i *)(source + at + part)));
    }
    _mm_sfence();
#else
    (void)job, (void)end;
#endif
    return at;
}

static void copy_range(void *context, uint64_t begin, uint64_t end) {
    const copying *job = context;
    if (settings[job->setting].bypasses_cache)
        begin = stream_lines(job, begin, end);
    memcpy(job->target + begin, job->source + begin, end - begin);
}

void copy_in_setting(size_t setting, const void *source, void *target, uint64_t bytes) {
    uint64_t tasks = MAX((uint64_t)settings[setting].tasks_per_thread * sf_team_size(), 1);
    in_threads(copy_range, &(copying){source, target, setting}, bytes,
               (bytes / tasks / PAGE + 1) * PAGE, 2 * bytes);
}

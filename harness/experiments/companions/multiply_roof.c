// The probe writes the exclusive or of two arrays' words, which shows that it read each of them.
#include "harness/experiments/companions/multiply.h"
#include "harness/experiments/tools.h"
#include "kernels/runtime/team.h"

#include <stdlib.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

enum { LINE_WORDS = 16, GROUP_SIZE = 256, CHECKED_AT_ONCE = 1 << 16, MOST_SETTINGS = 16 };

typedef struct {
    const sf_kernel *kernel;
    const sf_buffer *buffers[ARRAYS];
    uint32_t *words[ARRAYS]; // the host's
    uint64_t count;
    struct {
        uint64_t groups, streams;
    } settings[MOST_SETTINGS];
    uint64_t groups, streams; // of the one in use
    uint64_t mistakes;
} probe;

SF_FOR_EACH_VECTOR_UNIT
static void xor_plainly(void *context, uint64_t begin, uint64_t end) {
    uint32_t *const *words = ((const probe *)context)->words;
    for (uint64_t i = begin; i < end; i++)
        words[PRODUCTS][i] = words[X][i] ^ words[Y][i];
}

// A plain store first reads the line that it overwrites, and a non-temporal one does not.
#ifdef __x86_64__
#define DEFINE_XOR_PAST_CACHE(name, instructions, vector, store)                                   \
    __attribute__((target(instructions))) static void name(void *context, uint64_t begin,          \
                                                           uint64_t end) {                         \
        const probe state = *(probe *)context;                                                     \
        uint64_t length = (end - begin) / (state.streams * LINE_WORDS) * LINE_WORDS;               \
        for (uint64_t step = begin; step < begin + length; step += LINE_WORDS)                     \
            for (uint64_t at = step; at < begin + state.streams * length; at += length)            \
                for (size_t part = 0; part < 64 / sizeof(vector); part++)                          \
                    store((vector *)&state.words[PRODUCTS][at] + part,                             \
                          ((vector *)&state.words[X][at])[part] ^                                  \
                              ((vector *)&state.words[Y][at])[part]);                              \
        _mm_sfence();                                                                              \
        xor_plainly(context, begin + state.streams * length, end);                                 \
    }
DEFINE_XOR_PAST_CACHE(xor_past_cache_512, "avx512f", __m512i, _mm512_stream_si512)
DEFINE_XOR_PAST_CACHE(xor_past_cache_128, "sse2", __m128i, _mm_stream_si128)

static range_work *xor_past_cache(void) {
    return __builtin_cpu_supports("avx512f") ? xor_past_cache_512 : xor_past_cache_128;
}
#else
static range_work *xor_past_cache(void) { return NULL; }
#endif

static probe *create(cell *self) {
    probe *state = self->state;
    const shared_array *arrays = self->shared;
    state->count = arrays->bytes / sizeof(uint32_t);
    for (size_t i = 0; i < ARRAYS; i++)
        state->words[i] = arrays[i].on_host.handle;
    self->setting_count = 0;
    return state;
}

static void add_setting(cell *self, uint64_t groups, uint64_t streams) {
    probe *state = self->state;
    state->settings[self->setting_count].groups = groups;
    state->settings[self->setting_count++].streams = streams;
}

static sf_status prepare_on_host(cell *self) {
    static const struct {
        unsigned tasks_per_thread; // 0 for one thread alone
        unsigned streams;          // past the cache; 0 for plain stores
        bool is_for_the_cache;
    } settings[] = {{0, 0, true},  {1, 0, true},   {16, 0, false},
                    {1, 1, false}, {16, 1, false}, {16, 2, false}};
    uint64_t bytes = ARRAYS * create(self)->count * sizeof(uint32_t);
    bool is_near_cache = bytes < 8 * sf_host_topology()->cache_bytes;
    for (size_t i = 0; i < SF_COUNT(settings); i++) {
        unsigned tasks = settings[i].tasks_per_thread * sf_team_size();
        if ((is_near_cache || !settings[i].is_for_the_cache) &&
            (!settings[i].streams || xor_past_cache()))
            add_setting(self, tasks ? tasks : 1, settings[i].streams);
    }
    return SF_OK;
}

static sf_status prepare_on_device(cell *self) {
    probe *state = create(self);
    sf_tool tool = {SF_I32, GROUP_SIZE, .templates = {"probe/stream.cl"}};
    SF_TRY(get_kernel(self, &tool, "xor_words", &state->kernel));
    // From what the device runs at once, up to a thread for each 16 bytes.
    uint64_t most = state->count / 4 / GROUP_SIZE + 1;
    for (uint64_t groups = state->kernel->resident_groups; groups && groups < most; groups *= 8)
        add_setting(self, groups, 0);
    add_setting(self, most, 0);
    return SF_OK;
}

static sf_status reset(cell *self, input_kind kind) {
    (void)kind;
    probe *state = self->state;
    state->groups = state->settings[self->setting].groups;
    state->streams = state->settings[self->setting].streams;
    self->ran.groups = some_count(state->groups);
    if (is_on_host(self->key))
        self->ran.other = with_count(NULL, "streams_past_cache", (int64_t)state->streams);
    return reset_arrays(self, state->buffers);
}

static sf_status run_on_host(cell *self) {
    probe *state = self->state;
    uint64_t grain = (state->count / state->groups / LINE_WORDS + 1) * LINE_WORDS;
    in_threads(state->streams ? xor_past_cache() : xor_plainly, state, state->count, grain,
               ARRAYS * state->count * sizeof(uint32_t));
    return SF_OK;
}

static sf_status run_on_device(cell *self) {
    const probe *state = self->state;
    SF_TRY(LAUNCH(self->device, state->kernel, state->groups, GROUP_SIZE,
                  SF_BUFFER_ARGUMENT(state->buffers[X]), SF_BUFFER_ARGUMENT(state->buffers[Y]),
                  SF_BUFFER_ARGUMENT(state->buffers[PRODUCTS]), SF_VALUE_ARGUMENT(state->count)));
    return sf_device_finish(self->device);
}

SF_FOR_EACH_VECTOR_UNIT
static void count_mistakes(void *context, uint64_t begin, uint64_t end) {
    probe *state = context;
    uint32_t mistakes = 0;
    for (uint64_t i = begin; i < end; i++)
        mistakes += (state->words[PRODUCTS][i] ^ state->words[X][i]) != state->words[Y][i];
    __atomic_fetch_add(&state->mistakes, mistakes, __ATOMIC_RELAXED);
}

static bool verify(cell *self, input_kind kind) {
    (void)kind;
    probe *state = self->state;
    if (!array_fetch((shared_array *)self->shared + PRODUCTS, self->device))
        return false;
    in_threads(count_mistakes, state, state->count, CHECKED_AT_ONCE,
               ARRAYS * state->count * sizeof(uint32_t));
    if (state->mistakes)
        sf_set_error("%llu words are wrong", (unsigned long long)state->mistakes);
    return !state->mistakes;
}

const cell_functions host_stream_roof = {prepare_on_host, reset, run_on_host, verify,
                                         .state_bytes = sizeof(probe)};
const cell_functions device_stream_roof = {prepare_on_device, reset, run_on_device, verify,
                                           .state_bytes = sizeof(probe)};

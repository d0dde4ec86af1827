// The table of peers, and what makes a module a variant.
#include "harness/experiments/peers/peers.h"

#include "harness/base/support.h"
#include "harness/experiments/peers/module.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FLOATS = 1 << SF_F32 | 1 << SF_F64 };

typedef struct {
    const char *needs;
    unsigned types; // those that it sums in an accumulator like ours
    uint64_t most_elements;
    const char *module, *symbol; // of a further mode of another peer; else NULL
} peer_terms;

typedef struct {
    const peer_module *module;
    peer_call call;
    sf_buffer result;
    sf_accumulator host_result;
} peer_state;

// A reason ends up in a run, which names no path.
static char *without_folders(char *message) {
    char *word = message;
    char *kept = message;
    for (const char *letter = message; *letter; letter++) {
        *kept++ = *letter;
        if (*letter == '/')
            kept = word;
        else if (*letter == ' ')
            word = kept;
    }
    *kept = '\0';
    return message;
}

sf_status load_module(const char *name, const char *needs, const char *symbol,
                      const void **module) {
    char *folder = executable_folder();
    char *path = format_text("%s/peers/%s.so", folder, name);
    bool built = access(path, F_OK) == 0;
    // Never closed: the libraries keep threads and caches.
    void *library = built ? dlopen(path, RTLD_NOW) : NULL;
    free(folder);
    free(path);
    *module = library ? dlsym(library, symbol) : NULL;
    if (*module)
        return SF_OK;
    if (library)
        return sf_fail(SF_UNSUPPORTED, "%s was built without this mode, which needs %s", name,
                       needs);
    if (built)
        return sf_fail(SF_UNSUPPORTED, "%s does not load: %s", name, without_folders(dlerror()));
    return sf_fail(SF_UNSUPPORTED, "%s was not built: it needs %s", name, needs);
}

static sf_status load_peer(const reduction_variant *who, const peer_module **module) {
    const peer_terms *terms = who->detail;
    return load_module(terms->module ? terms->module : who->name, terms->needs,
                       terms->module ? terms->symbol : "syncfold_peer", (const void **)module);
}

static sf_status peer_check(const reduction_variant *who, const sf_device_info *device,
                            const sf_operator *op) {
    const peer_terms *terms = who->detail;
    if (strcmp(device->backend, who->backend) != 0)
        return sf_fail(SF_UNSUPPORTED, "%s runs on %s only", who->name, who->backend);
    if (device->is_simulated)
        return sf_fail(SF_UNSUPPORTED, "%s needs a real device, not a simulator", who->name);
    if (strcmp(op->name, "sum") != 0)
        return sf_fail(SF_UNSUPPORTED, "only the sum of %s is compared", who->name);
    if (!(terms->types & 1U << op->type))
        return sf_fail(SF_UNSUPPORTED, "%s offers no %s of %s with an accumulator like ours",
                       who->name, op->name, sf_type_name(op->type));
    if (op->type == SF_F64 && !(device->features & SF_FEATURE_F64))
        return sf_fail(SF_UNSUPPORTED, "%s has no f64 arithmetic", device->id);
    const peer_module *module;
    return load_peer(who, &module);
}

static sf_status as_status(const variant_instance *self, const char *failure) {
    return failure ? sf_fail(SF_DEVICE_ERROR, "%s: %s", self->who->name, failure) : SF_OK;
}

static sf_status peer_prepare(variant_instance *self, what_ran *ran) {
    const peer_terms *terms = self->who->detail;
    peer_state *state = self->state = allocate(1, sizeof *state);
    SF_TRY(peer_check(self->who, sf_device_describe(self->device), self->op));
    if (self->count == 0 || self->count > terms->most_elements)
        return sf_fail(SF_UNSUPPORTED, "%s takes 1 to %" PRIu64 " elements", self->who->name,
                       terms->most_elements);
    SF_TRY(load_peer(self->who, &state->module));
    ran->library = printable_line(state->module->version());
    self->depth = self->count; // its order of additions is its own business

    state->call = (peer_call){sf_device_native(self->device), self->op->type, self->count,
                              .result = &state->host_result};
    if (state->module->result != PEER_RESULT_ON_HOST) {
        bool is_near = state->module->result == PEER_RESULT_NEAR_HOST;
        SF_TRY(sf_buffer_allocate(self->device, self->op->accumulator_bytes,
                                  is_near ? SF_MEMORY_RESULT : SF_MEMORY_DEVICE, &state->result));
        state->call.result = state->result.handle;
    }
    return state->module->prepare ? as_status(self, state->module->prepare(&state->call)) : SF_OK;
}

static sf_status peer_poison(variant_instance *self) {
    peer_state *state = self->state;
    uint32_t poison = SF_POISON;
    for (size_t at = 0; at < sizeof state->host_result; at += sizeof poison)
        memcpy(state->host_result.bytes + at, &poison, sizeof poison);
    return sf_buffer_fill(&state->result, poison);
}

static sf_status peer_run(variant_instance *self, const sf_buffer *input, sf_accumulator *total) {
    peer_state *state = self->state;
    state->call.input = input->handle;
    SF_TRY(sf_device_timer_mark(self->device));
    SF_TRY(as_status(self, state->module->run(&state->call)));
    SF_TRY(sf_device_timer_mark(self->device));
    if (state->module->result != PEER_RESULT_ON_HOST)
        return sf_buffer_read(&state->result, total, self->op->accumulator_bytes);
    *total = state->host_result;
    return SF_OK;
}

static void peer_release(variant_instance *self) {
    peer_state *state = self->state;
    if (state->module && state->module->release)
        state->module->release(&state->call);
    sf_buffer_free(&state->result);
    free(state);
}

static const variant_functions peer_functions = {peer_check, peer_prepare, peer_poison, peer_run,
                                                 .release = peer_release};

#define PEER(name, lesson, backend, ...)                                                           \
    {                                                                                              \
        name, lesson, &peer_functions, backend, true, .detail = &(const peer_terms) {              \
            .needs = __VA_ARGS__                                                                   \
        }                                                                                          \
    }

static const reduction_variant peers[] = {
    PEER("openmp", "a plain `parallel for simd reduction`", "host", "a compiler with OpenMP",
         FLOATS | 1 << SF_I32, UINT64_MAX),
    PEER("openblas", "OpenBLAS's ?sum", "host", "libopenblas-dev", FLOATS, INT32_MAX),
    PEER("clblast", "CLBlast's ?sum, with its stock tuning", "opencl", "libclblast-dev", FLOATS,
         INT32_MAX),
    PEER("boost", "Boost.Compute's reduce", "opencl", "libboost-dev and g++", FLOATS, UINT32_MAX),
    PEER("cub", "CUB's DeviceReduce", "cuda", "the CUDA toolkit's nvcc",
         FLOATS | 1 << SF_I32 | 1 << SF_I64, INT32_MAX),
    PEER("cub-graph", "the same, replayed from a CUDA graph", "cuda", "the CUDA toolkit's nvcc",
         FLOATS | 1 << SF_I32 | 1 << SF_I64, INT32_MAX, "cub", "syncfold_peer_graph"),
    PEER("cub-atomic", "the same in one kernel with atomics, whose bits may vary", "cuda",
         "nvcc and CCCL 3.2", FLOATS, INT32_MAX, "cub", "syncfold_peer_atomic"),
    PEER("cub-reproducible", "the same with equal bits on every GPU", "cuda", "nvcc and CCCL 3.2",
         FLOATS, INT32_MAX, "cub", "syncfold_peer_reproducible"),
};

const reduction_variant *peer_at(size_t position) {
    return position < SF_COUNT(peers) ? &peers[position] : NULL;
}

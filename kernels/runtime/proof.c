#include "kernels/runtime/proof.h"

#include "kernels/runtime/backend.h"
#include "kernels/runtime/disk_cache.h"
#include "kernels/runtime/templates.h"
#include "kernels/templates/prelude/host.h"

#include "kernels/templates/probe/next_state.cl"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 1 << 23,        // a tenth of a second for one thread of a GPU
    FEWEST_ROUNDS = 1 << 15, // that our kernels can work within
    GROUPS = (1 << 17) + 1,
    PASSES = 12, // as many as a tree over the largest group has
    ANSWERS = 5,
};

typedef struct {
    uint64_t most_rounds;
    uint32_t lost_features;
    uint32_t largest_group;
    uint64_t miscompiles;
} findings;

typedef struct {
    sf_device *device;
    char *source;
    sf_buffer buffer;
    union {
        u32 narrow[2 * ANSWERS];
        u64 wide[ANSWERS];
    } answers;
    findings *found;
} proof;

static sf_status expect(const proof *test, bool holds, const char *what) {
    const sf_device_info *info = &test->device->info;
    return holds ? SF_OK
                 : sf_fail(SF_DEVICE_ERROR, "the driver of %s (%s) is faulty: it gets %s wrong",
                           info->name, info->driver, what);
}

static sf_status find(const proof *test, const char *name, const sf_kernel **kernel) {
    return sf_kernel_get(test->device, test->source, name, 1, kernel);
}

static sf_status ask(proof *test, const char *name, sf_launch launch) {
    launch.arguments[0] = SF_BUFFER_ARGUMENT(&test->buffer);
    SF_TRY(find(test, name, &launch.kernel));
    SF_TRY(sf_buffer_fill(&test->buffer, 0));
    SF_TRY(sf_device_launch(test->device, &launch));
    return sf_buffer_read(&test->buffer, &test->answers, sizeof test->answers);
}

#define LAUNCH(count, size, ...)                                                                   \
    ((sf_launch){.groups = {count, 1}, .group_size = {size, 1}, .arguments = {{0}, __VA_ARGS__}})

static sf_status prove_loops(proof *test) {
    u32 rounds = ROUNDS;
    SF_TRY(ask(test, "count_rounds", LAUNCH(1, 1, SF_VALUE_ARGUMENT(rounds))));
    u64 done = test->answers.wide[0];
    SF_TRY(expect(test, done >= FEWEST_ROUNDS && done <= rounds, "a long loop"));
    u32 state = 1;
    for (u32 round = 0; round < done; round++)
        state = next_state(state);
    test->found->most_rounds = done < rounds ? done : 0;
    return expect(test, test->answers.wide[1] == state, "a long loop");
}

static sf_status prove_grids(proof *test) {
    u32 first = 1;
    u32 total = 0;
    SF_TRY(ask(test, "count_groups", LAUNCH(GROUPS, 1, SF_VALUE_ARGUMENT(first))));
    for (u32 group = 0; group < GROUPS; group++)
        total += next_state(first + group);
    return expect(test, test->answers.narrow[0] == GROUPS && test->answers.narrow[1] == total,
                  "a large grid");
}

static sf_status prove_groups(proof *test) {
    const sf_kernel *kernel;
    SF_TRY(find(test, "pass_round", &kernel));
    u32 size = kernel->max_group_size;
    u32 passes = PASSES;
    test->found->largest_group = size;
    SF_TRY(ask(test, "pass_round", LAUNCH(1, size, SF_VALUE_ARGUMENT(passes))));
    // A word goes back and forth between a thread and its mirror image.
    u32 total = 0;
    for (u32 start = 0; start < size; start++) {
        u32 word = start;
        for (u32 pass = 0; pass < passes; pass++)
            word = next_state(word) + (pass % 2 ? start : size - 1 - start);
        total += word;
    }
    return expect(test, test->answers.narrow[0] == total, "the barriers of a large group");
}

static sf_status prove_arithmetic(proof *test) {
    i64 value = -0x1234567f89abcdef;
    u32 shift = 32;
    SF_TRY(
        ask(test, "calculate", LAUNCH(1, 1, SF_VALUE_ARGUMENT(value), SF_VALUE_ARGUMENT(shift))));
    const u64 *answers = test->answers.wide;
    test->found->lost_features =
        (answers[3] ? 0 : SF_FEATURE_F32_SUBNORMALS) | (answers[4] ? 0 : SF_FEATURE_F64);
    SF_TRY(expect(test,
                  answers[0] == (u64)multiply_high(value, value >> shift) &&
                      answers[1] == (u64)value * ((u64)value << shift) / ((u64)value >> shift),
                  "arithmetic in 64 bits"));
    return expect(test, answers[2], "the rounding of f32");
}

static sf_status prove_structs(proof *test) {
    u32 first = 1;
    SF_TRY(ask(test, "move_structs", LAUNCH(1, 1, SF_VALUE_ARGUMENT(first))));
    for (u32 word = 0; word < 4; word++)
        test->found->miscompiles |= test->answers.narrow[4 + word] != first + word;
    return SF_OK;
}

static sf_status run_proof(void *context, void *found) {
    static sf_status (*const parts[])(proof * test) = {prove_loops, prove_grids, prove_groups,
                                                       prove_arithmetic, prove_structs};
    proof *test = context;
    test->found = found;
    sf_status status =
        sf_buffer_allocate(test->device, sizeof test->answers, SF_MEMORY_DEVICE, &test->buffer);
    for (size_t i = 0; i < SF_COUNT(parts) && status == SF_OK; i++)
        status = parts[i](test);
    sf_buffer_free(&test->buffer);
    return status;
}

sf_status sf_prove_once(const sf_device_info *device, const char *source, sf_proof *prove,
                        void *context, void *found, size_t bytes) {
    char *key;
    if (asprintf(&key, "proof\n%s\n%s\n%s\n%s", device->backend, device->name, device->driver,
                 source) < 0)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    sf_image image = {0};
    sf_status status = SF_OK;
    if (sf_disk_cache_load(key, &image) && image.size == bytes)
        memcpy(found, image.bytes, bytes);
    else if ((status = prove(context, found)) == SF_OK)
        sf_disk_cache_store(key, &(sf_image){found, bytes});
    free(image.bytes);
    free(key);
    return status;
}

static sf_status prove(sf_device *device, bool may_recall) {
    sf_device_info *info = &device->info;
    proof test = {.device = device};
    findings found = {0};
    if (asprintf(&test.source, "#define WORK_ITEMS %u\n%s%s%s%s", info->max_group_size,
                 info->features & SF_FEATURE_F64 ? "#define HAS_F64 1\n" : "",
                 sf_template_text(info->prelude), sf_template_text("probe/next_state.cl"),
                 sf_template_text("probe/proof.cl")) < 0)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    sf_status status =
        may_recall ? sf_prove_once(info, test.source, run_proof, &test, &found, sizeof found)
                   : run_proof(&test, &found);
    free(test.source);
    SF_TRY(status);
    info->most_rounds = found.most_rounds;
    info->features &= ~found.lost_features;
    info->is_faulty = found.most_rounds || found.miscompiles;
    if (info->is_faulty)
        info->max_group_size = found.largest_group;
    return SF_OK;
}

sf_status sf_device_prove(sf_device *device) { return prove(device, false); }

sf_status sf_device_prove_once(sf_device *device) { return prove(device, true); }

// The simulated GPU under launches that `check` does not make.
#include "kernels/runtime/sim/sim.h"
#include "tests/support/suite.h"

#include <pthread.h>

static const char kernels[] =
    "__global__ void traps(unsigned *word) { if (threadIdx.x == 63 && atomicAdd(word, 1) == 7) "
    "__trap(); cooperative_groups::this_grid().sync(); }\n"
    "__global__ void spins(unsigned *word) { while (atomicAdd(word, 0) != 99) {} }\n"
    "__global__ void ranks(unsigned *word) {\n"
    "    unsigned rank = threadIdx.y * blockDim.x + threadIdx.x;\n"
    "    unsigned total = __reduce_add_sync(~0U, rank);\n"
    "    if (rank % 32 == 0) atomicAdd(word, total * (blockIdx.y + 1));\n"
    "}\n";

// The kernel gets a word that starts as 0.
static sf_status run(sf_device *device, const char *name, sf_launch launch, uint32_t *result) {
    sf_buffer word;
    SF_TRY(sf_kernel_get(device, kernels, name, launch.group_size[0], &launch.kernel));
    SF_TRY(sf_buffer_allocate(device, sizeof *result, SF_MEMORY_DEVICE, &word));
    launch.arguments[0] = SF_BUFFER_ARGUMENT(&word);
    sf_status status = sf_buffer_fill(&word, 0);
    if (status == SF_OK)
        status = sf_device_launch(device, &launch);
    if (status == SF_OK)
        status = sf_buffer_read(&word, result, sizeof *result);
    sf_buffer_free(&word);
    return status;
}

// Its blocks have 45 threads, so the second warp is partial.
static const sf_launch flat = {.groups = {2, 3}, .group_size = {9, 5}};
enum { FLAT_TOTAL = 44 * 45 / 2 * 2 * (1 + 2 + 3) };

TEST("kernels", a_failed_launch_on_sim_leaves_nothing_behind) {
    sf_device *device;
    uint32_t result;
    assert_ok(sf_device_open("sim", &device));
    assert_fails(
        run(device, "traps", (sf_launch){.groups = {8, 1}, .group_size = {64, 1}}, &result),
        SF_DEVICE_ERROR, "trapped");
    assert_fails(run(device, "spins", (sf_launch){.groups = {1, 1}, .group_size = {1, 1}}, &result),
                 SF_DEVICE_ERROR, "deadlock");
    assert_ok(run(device, "ranks", flat, &result));
    ck_assert_uint_eq(result, FLAT_TOTAL);
    sf_device_close(device);
}

static void *count_right_runs(void *count) {
    sf_device *device;
    if (sf_device_open("sim", &device) != SF_OK)
        return NULL;
    uint32_t result;
    for (int i = 0; i < 50; i++)
        *(int *)count += run(device, "ranks", flat, &result) == SF_OK && result == FLAT_TOTAL &&
                         !sf_sim_first_fault(device);
    sf_device_close(device);
    return NULL;
}

TEST("kernels", two_threads_run_a_simulated_gpu_each) {
    pthread_t other;
    int counts[2] = {0};
    ck_assert_int_eq(pthread_create(&other, NULL, count_right_runs, &counts[1]), 0);
    count_right_runs(&counts[0]);
    pthread_join(other, NULL);
    ck_assert(counts[0] == 50 && counts[1] == 50);
}

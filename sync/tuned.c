#include "sync/tuned.h"

#include <stdio.h>

// One round of loads in load/wide.cl: until the GPU is full, no thread waits for memory twice.
enum { GPU_BYTES_IN_FLIGHT = 64 };

// Less than this is read sooner than a second core wakes up.
enum { CPU_BYTES_WORTH_A_CORE = 512 << 10 };

sf_choice sf_choose_auto(const sf_device_info *device, const sf_operator *op) {
    // A CPU runs a group's threads one after another, so a group of one loses nothing and needs no
    // synchronization. Its few results are cheaper to add on the host than to launch for.
    if (device->is_cpu)
        return (sf_choice){"chunk+barrier+host", 1,
                           CPU_BYTES_WORTH_A_CORE / sf_type_bytes(op->type)};

    // A launch costs a GPU more than a small input does, so there is one if the device allows it.
    sf_choice choice = {.least_items = GPU_BYTES_IN_FLIGHT / sf_type_bytes(op->type)};
    snprintf(choice.stages, sizeof choice.stages, "%s+%s+%s", op->commutative ? "wide" : "chunk",
             device->features & SF_FEATURE_SHUFFLE ? "shuffle" : "barrier",
             device->features & SF_FEATURE_DEVICE_FENCE ? "last" : "recursive");
    return choice;
}

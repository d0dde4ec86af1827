#include "sync/tuned.h"

// Less than this is read sooner than a second core wakes up.
enum { CPU_BYTES_WORTH_A_CORE = 512 << 10 };

sf_choice sf_choose_auto(const sf_device_info *device, const sf_operator *op) {
    // A CPU runs a group's threads one after another, so a group of one loses nothing and needs no
    // synchronization. Its few results are cheaper to add on the host than to launch for.
    if (device->is_cpu)
        return (sf_choice){"chunk+barrier+host", 1,
                           CPU_BYTES_WORTH_A_CORE / sf_type_bytes(op->type)};
    return (sf_choice){.stages = op->commutative ? "stride+barrier+recursive"
                                                 : "chunk+barrier+recursive"};
}

#include "harness/experiments/roof.h"

#include "harness/experiments/workload.h"

bool roof_checksum_is_right(const cell *self, input_kind kind, const uint32_t *parts,
                            size_t count) {
    uint32_t expected = ((const workload *)self->shared)->checksums[kind];
    uint32_t checksum = 0;
    for (size_t i = 0; i < count; i++)
        checksum += parts[i];
    if (checksum != expected)
        sf_set_error("the words add up to %u, not %u", checksum, expected);
    return checksum == expected;
}

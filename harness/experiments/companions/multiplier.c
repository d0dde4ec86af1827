#include "harness/experiments/companions/multiply.h"
#include "harness/experiments/tools.h"
#include "kernels/runtime/team.h"

#include <stdlib.h>

#ifdef __x86_64__ // as in prelude/opencl-lines.cl
enum { CAN_BYPASS_CACHE = true };
#else
enum { CAN_BYPASS_CACHE = false };
#endif

sf_status multiplier_in_blocks(cell *self, unsigned block, unsigned items, uint64_t most_groups,
                               const char *definitions, multiplier *made) {
    uint64_t count = self->key->n;
    uint64_t groups = sf_least(sf_divide_up(count, (uint64_t)block * items), most_groups);
    *made = (multiplier){.group_size = block, groups, count, sf_type_bytes(type_of(self->key))};
    sf_tool tool = {type_of(self->key), block, .templates = {"companion/multiply.cl"},
                    .definitions = definitions};
    return get_kernel(self, &tool, "multiply", &made->kernel);
}

sf_status multiplier_in_chunks(cell *self, const char *definitions, multiplier *made) {
    enum { CHUNKS_PER_UNIT = 16, BYTES_WORTH_A_CORE = 512 << 10 };
    uint64_t count = self->key->n;
    uint64_t bytes = ARRAYS * count * sf_type_bytes(type_of(self->key));
    uint64_t most = CHUNKS_PER_UNIT * (uint64_t)sf_device_describe(self->device)->compute_units;
    *made =
        (multiplier){.group_size = 1,
                     sf_least(bytes / BYTES_WORTH_A_CORE + 1, most),
                     count,
                     sf_type_bytes(type_of(self->key)),
                     .bypasses_cache = CAN_BYPASS_CACHE && bytes > sf_host_topology()->cache_bytes};
    char *text = format_text("#define BYPASS_CACHE %d\n%s", made->bypasses_cache,
                             definitions ? definitions : "");
    sf_tool tool = {type_of(self->key), 1,
                    .templates = {"prelude/opencl-lines.cl", "companion/multiply-chunks.cl"},
                    .definitions = text};
    sf_status status = get_kernel(self, &tool, "multiply", &made->kernel);
    free(text);
    return status;
}

sf_status multiplier_launch(const multiplier *launch, const sf_buffer *const buffers[ARRAYS]) {
    uint64_t y_offset = buffers[Y]->offset / launch->element_bytes;
    return LAUNCH(buffers[X]->device, launch->kernel, launch->groups, launch->group_size,
                  SF_BUFFER_ARGUMENT(buffers[X]), SF_BUFFER_ARGUMENT(buffers[Y]),
                  SF_VALUE_ARGUMENT(y_offset), SF_BUFFER_ARGUMENT(buffers[PRODUCTS]),
                  SF_VALUE_ARGUMENT(launch->count));
}

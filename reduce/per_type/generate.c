#include "sync/element.h"

#include "kernels/templates/common/generate.cl"

void FOR_TYPE(sf_generate)(void *elements, u32 pattern, u64 seed, index_t begin, index_t end) {
    for (index_t index = begin; index < end; index++)
        ((element_t *)elements)[index] = generate(pattern, seed, index);
}

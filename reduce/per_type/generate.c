#include "sync/element.h"

#include "kernels/templates/common/generate.cl"
#include "reduce/generate.h"

void FOR_TYPE(sf_generate)(void *elements, sf_recipe recipe, index_t begin, index_t end) {
    for (index_t index = begin; index < end; index++)
        ((element_t *)elements)[index] =
            generate(recipe.pattern, recipe.seed, recipe.first + index, recipe.count, recipe.shift);
}

#include "reduce/custom.h"

#include "kernels/runtime/templates.h"

#include <stdio.h>
#include <stdlib.h>

sf_status sf_custom_create(const sf_custom_op *texts, sf_operator *op) {
    *op = (sf_operator){0};
    if (!texts || !texts->type || !texts->identity || !texts->combine)
        return sf_fail(SF_INVALID, "a custom operator needs a type, an identity and a combine");
    if (texts->bytes == 0 || texts->bytes % 4 || texts->bytes > sizeof(sf_accumulator))
        return sf_fail(SF_INVALID,
                       "a custom type's size must be a multiple of 4, up to %zu bytes, not %zu",
                       sizeof(sf_accumulator), texts->bytes);
    char *text;
    if (asprintf(&text, sf_template_text("op/custom.txt"), texts->commutative, texts->type,
                 (unsigned)texts->bytes, texts->identity, texts->combine) < 0)
        return sf_fail(SF_NO_MEMORY, "out of host memory");
    *op = (sf_operator){"the custom operator",
                        text,
                        .type = SF_I32,
                        .finish_template = "finish/custom.cl",
                        .inputs = 1,
                        .element_bytes = texts->bytes,
                        .accumulator_bytes = texts->bytes,
                        .commutative = texts->commutative,
                        .rounds = true};
    return SF_OK;
}

void sf_custom_release(sf_operator *op) {
    free((void *)op->template_text);
    *op = (sf_operator){0};
}

// The product as a CPU wants it: each group is one thread, with a contiguous chunk of cache lines.
// A plain store first reads the line that it overwrites, which is a third more traffic. So arrays
// that are too large for the cache anyway are written past it.
#define LINE (512 / ELEMENT_BITS)

FUNCTION void multiply_chunk(GLOBAL const element_t *x, GLOBAL const element_t *y,
                             GLOBAL element_t *products, index_t count, bool bypasses_cache) {
    index_t lines = count / LINE;
    index_t begin = lines * group_id() / group_count();
    index_t end = lines * (group_id() + 1) / group_count();
    for (index_t line = begin; line < end; line++) {
        line_t product = ((GLOBAL const line_t *)x)[line] * ((GLOBAL const line_t *)y)[line];
        if (bypasses_cache)
            store_past_cache(product, (GLOBAL line_t *)products + line);
        else
            ((GLOBAL line_t *)products)[line] = product;
    }
    finish_stores_past_cache();
    for (index_t index = lines * LINE; group_id() == 0 && index < count; index++)
        products[index] = x[index] * y[index];
}

KERNEL void multiply(GLOBAL const element_t *x, GLOBAL const element_t *y, index_t y_offset,
                     GLOBAL element_t *products, index_t count) {
    multiply_chunk(x, y + y_offset, products, count, false);
}

KERNEL void multiply_past_cache(GLOBAL const element_t *x, GLOBAL const element_t *y,
                                index_t y_offset, GLOBAL element_t *products, index_t count) {
    multiply_chunk(x, y + y_offset, products, count, true);
}

// An element-wise product. No thread waits for another, so only the launch's shape is left to vary.

// A grid stride: neighbouring threads take neighbouring elements, and any grid covers the array.
KERNEL void multiply(GLOBAL const element_t *x, GLOBAL const element_t *y, index_t y_offset,
                     GLOBAL element_t *products, index_t count) {
    y += y_offset;
    index_t threads = group_count() * GROUP_SIZE;
    for (index_t index = group_id() * GROUP_SIZE + local_id(); index < count; index += threads)
        products[index] = x[index] * y[index];
}

// An element-wise product. No thread waits for another, so only the launch's shape is left to vary.

// A grid stride: neighbouring threads take neighbouring elements, and any grid covers the array.
KERNEL void multiply(GLOBAL const element_t *x, GLOBAL const element_t *y,
                     GLOBAL element_t *products, index_t count) {
    index_t threads = group_count() * GROUP_SIZE;
    for (index_t index = group_id() * GROUP_SIZE + local_id(); index < count; index += threads)
        products[index] = x[index] * y[index];
}

// A contiguous chunk for each group of one thread, which is what a CPU wants.
KERNEL void multiply_chunks(GLOBAL const element_t *x, GLOBAL const element_t *y,
                            GLOBAL element_t *products, index_t count) {
    index_t end = count * (group_id() + 1) / group_count();
    for (index_t index = count * group_id() / group_count(); index < end; index++)
        products[index] = x[index] * y[index];
}
